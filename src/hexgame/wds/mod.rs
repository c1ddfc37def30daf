//! The files of Napoleonic Battles (John Tiller, Wargame Design Studio). `docs/reference/import.md` says
//! which parts of their layout are confirmed and which are inferred.

mod convert;
mod counters;

mod fingerprint;
mod gather;
mod header;
mod heading;
mod inspect;
mod layout;
mod lines;
mod mailed;
mod map;
mod oob;
mod opening;
mod pdt;
mod scn;

pub use convert::{ALLIED, FRENCH, Import, Options, convert};
pub use fingerprint::{Fingerprint, Marks};
pub use gather::{FileSource, import, named_files};
pub use inspect::{Inspection, inspect};
pub use mailed::{counter_lines, has_mail_marker, heading_of, read_heading, read_save, read_snapshots};
pub use map::{Ground, MapFile, read_map};
pub use oob::read_oob;
pub use pdt::read_pdt;
pub use scn::Scn;
