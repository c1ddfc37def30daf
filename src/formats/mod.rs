//! Bytes in, typed values or a list of faults out. Nothing here touches a disk.

pub mod battles;
mod cases;
mod contents;
mod document;
mod fault;
pub mod limits;
mod node;
pub mod orders;
pub mod roster;
mod scenario;
pub mod schemas;
mod text;
mod turn;

pub use cases::{Case, read_cases};
pub use contents::{Contents, Kind, unpack};
pub use document::{Document, check_toml_size, has_too_many_values};
pub use fault::{Fault, Refusal, listed, nearest, one_of};
pub use node::{Fields, Node, Word};
pub use scenario::{check_side_names, read_flags, read_scenario};
pub use text::{decode, printable};
pub use turn::read_turn;

/// In lower-case hex, as `sha256sum` prints it.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes))
}
