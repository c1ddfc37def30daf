//! The files of Napoleonic Battles (John Tiller, Wargame Design Studio). `docs/import.md` says
//! which parts of their layout are confirmed and which are inferred.

mod convert;
mod counters;
mod lines;
mod map;
mod oob;
mod pdt;
mod scn;

pub use convert::{Import, Options, convert};
pub use map::{Ground, MapFile, read_map};
pub use oob::read_oob;
pub use pdt::read_pdt;
pub use scn::{looks_like_save, read_scn};
