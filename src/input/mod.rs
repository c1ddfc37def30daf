//! Bytes in, typed values or a list of faults out. Nothing here touches a disk.

mod abandonment;
mod causes;
mod contents;
mod document;
pub mod envelope;
mod extensions;
mod fault;
pub mod limits;
mod names;
mod node;
mod programs;
pub mod slips;
pub mod sorting;
pub mod spreadsheet;
mod stand_ins;
mod stored;
mod text;
mod value;
mod wording;
pub mod words;
mod zips;

pub use self::abandonment::{stop_if_abandoned, unless_abandoned};
pub use self::contents::{Contents, Kind};
pub use self::document::{Document, has_too_many_values};
pub use self::extensions::Extension;
pub use self::fault::{Fault, Place, Refusal};
pub use self::names::{is_address, is_same_address, is_same_name};
pub use self::node::{Fields, HexArea, Node, Word, check_side_names, on_map};
pub use self::programs::{Module, Program};
pub use self::stand_ins::StandIn;
pub use self::stored::Wording;
pub use self::text::{check_size, decode, text_of};
pub use self::wording::{capital, listed, nearest, one_of, printable};
pub use self::words::{key, lines, same_words, without_accents};
pub use self::zips::{Room, is_mac_metadata, unpack};

/// In lower-case hex, as `sha256sum` prints it.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(bytes))
}
