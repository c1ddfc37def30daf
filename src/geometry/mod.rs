//! Hexes, and shapes on a measured table. All is in integers, so that every machine rules alike.

mod hex;
mod index;
mod line;
mod point;
mod shape;
pub mod table;

pub use hex::{Facing, Hex, Hexside};
pub use index::HexIndex;
pub use line::{between, exits};
