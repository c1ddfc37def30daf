//! Bytes in, typed values or a list of faults out. Nothing here touches a disk.

mod abandonment;
mod contents;
mod document;
pub mod envelope;
mod extensions;
mod fault;
pub mod limits;
mod node;
mod programs;
pub mod slips;
pub mod sorting;
pub mod spreadsheet;
mod stand_ins;
mod text;
pub mod words;

pub use self::abandonment::{stop_if_abandoned, unless_abandoned};
pub use self::contents::{Contents, Kind, Room, is_mac_metadata, unpack};
pub use self::document::{Document, has_too_many_values};
pub use self::extensions::Extension;
pub use self::fault::{Fault, Place, Refusal, capital, listed, nearest, one_of};
pub use self::node::{Fields, HexArea, Node, Word, check_side_names, on_map};
pub use self::programs::{Module, Program};
pub use self::stand_ins::StandIn;
pub use self::text::{check_size, decode, is_address, is_same_address, is_same_name, printable, text_of};
pub use self::words::{FAREWELLS, key, lines, plain, same_words, without_accents};

/// In lower-case hex, as `sha256sum` prints it.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes))
}
