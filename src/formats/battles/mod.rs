//! The files of Napoleonic Battles (John Tiller, Wargame Design Studio). `docs/import.md` says
//! which parts of their layout are confirmed and which are inferred.

mod convert;
mod counters;
mod flags;
mod gather;
mod heading;
mod inspect;
mod lines;
mod map;
mod oob;
mod pdt;
mod scn;

pub use convert::{ALLIED, FRENCH, Import, Options, convert};
pub use gather::{Shelf, import};
pub use heading::{Clocked, MAIL_MARKER, read_heading, shows_armies};
pub use inspect::{Inspection, inspect};
pub use map::{Ground, MapFile, read_map};
pub use oob::read_oob;
pub use pdt::read_pdt;
pub use scn::{CounterLine, Scn, read_scn};
