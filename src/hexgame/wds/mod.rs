//! The files of Napoleonic Battles (John Tiller, Wargame Design Studio). `docs/reference/import.md` says
//! which parts of their layout are confirmed and which are inferred.
//!
//! `scn.rs`, `oob.rs`, `map.rs` and `pdt.rs` each read the file with that ending, and `mailed.rs` reads a save,
//! which may hold two positions. [`import`] gathers a battle's files and makes a scenario of them.

mod convert;
mod counter_line;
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
mod sides;

pub use convert::{Import, Options, convert};
pub use fingerprint::{Fingerprint, Marks};
pub use gather::{FileSource, import, named_files};
pub use inspect::{Inspection, inspect};
pub use mailed::{counter_lines, has_mail_marker, heading_of, read_heading, read_save, read_snapshots};
pub use map::{MapFile, WholeMap, read_map};
pub use oob::read_oob;
pub use pdt::read_pdt;
pub use scn::Scn;
pub use sides::{ALLIED, FRENCH};
