//! Flat-topped hexes, in integers only, so that every machine rules alike.

mod hex;
mod index;
mod line;
mod shape;
pub mod table;

pub use hex::{Facing, Hex, Hexside};
pub use index::HexIndex;
pub use line::{between, exits};
