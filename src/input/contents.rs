//! A player's file once it has been looked into, and zips.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use super::{Extension, Program, Refusal, StandIn, limits, listed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    TurnFile,
    Orders,
    /// Orders in a word processor's format, which is not read.
    TypesetOrders,
    /// A `.btl` or `.scn` in plain text, even a damaged one.
    Save,
    /// A `.bte`, `.btc` or `.btt` in plain text, even a damaged one. The opponent plays from it.
    MailedSave,
    /// One of those in which no counter can be read. Its heading may still be.
    EncryptedSave,
    Other,
}

impl Kind {
    /// Such a file tells the opponent all that the sender did.
    pub fn holds_orders(self) -> bool {
        matches!(self, Self::TurnFile | Self::Orders | Self::TypesetOrders)
    }

    /// Anyone who opens such a file can read both armies.
    pub fn shows_armies(self) -> bool {
        matches!(self, Self::Save | Self::MailedSave)
    }

    /// One of the game's own saves, readable or not.
    pub fn is_save(self) -> bool {
        self.shows_armies() || self == Self::EncryptedSave
    }
}

/// A file, or the one that matters in a zip.
pub struct Contents<'a> {
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
    pub kind: Kind,
    /// It shows both armies, or another file in the same zip does.
    pub holds_readable_save: bool,
    /// It is a zip of pictures and the like, from which nobody could play.
    pub holds_only_documents: bool,
    /// The other turns and saves in the same zip.
    pub beside: Vec<String>,
    /// The other program whose file it is.
    pub program: Option<Program>,
    /// Of a zip, if it holds one and nothing to play from.
    pub stand_in: Option<StandIn>,
}

impl<'a> Contents<'a> {
    /// Before anything is known of it.
    pub fn unopened(name: &str, bytes: Cow<'a, [u8]>) -> Self {
        Self {
            name: name.into(),
            bytes,
            kind: Kind::Other,
            holds_readable_save: false,
            holds_only_documents: false,
            beside: Vec::new(),
            program: None,
            stand_in: None,
        }
    }

    /// A save or a log, from which an opponent plays on.
    pub fn is_game_state(&self) -> bool {
        self.kind.is_save() || self.program.is_some()
    }

    /// A zip that is judged must leave no doubt which file is meant, and nothing in it undelivered.
    pub fn check_alone(&self) -> Result<(), Refusal> {
        if self.beside.is_empty() {
            return Ok(());
        }
        let cause = format!(
            "the same zip also holds {}; unpack it, and send this move's files together, unzipped",
            listed(&self.beside)
        );
        Err(Refusal::of(&self.name, "", cause))
    }

    pub fn extension(&self) -> Extension {
        Extension::of(&self.name)
    }
}

/// The AppleDouble file that a Mac sends beside a real one, often under the same name.
pub fn is_mac_metadata(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\0\x05\x16\x07")
}

/// How many bytes zips may still unpack to.
pub struct Room {
    limit: usize,
    left: usize,
}

impl Room {
    pub fn of(limit: usize) -> Self {
        Self { limit, left: limit }
    }
}

impl Default for Room {
    fn default() -> Self {
        Self::of(limits::UNPACKED_BYTES)
    }
}

/// What is damaged or has a password is left packed, and never worked at.
pub fn unpack(name: &str, bytes: &[u8], room: &mut Room) -> Result<Vec<(String, Vec<u8>)>, Refusal> {
    let over = |limit: String| Refusal::of(name, "", format!("this zip is over the limit of {limit}"));
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(Vec::new()) };
    if archive.len() > limits::ZIP_ENTRIES {
        return Err(over(format!("{} files", limits::ZIP_ENTRIES)));
    }
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let Ok(entry) = archive.by_index(index) else { continue };
        let inner = entry.name().map(String::from).unwrap_or_default();
        let mut bytes = Vec::new();
        // The size that a zip declares may be false.
        let read = entry.take(room.left as u64 + 1).read_to_end(&mut bytes);
        room.left = room
            .left
            .checked_sub(bytes.len())
            .ok_or_else(|| over(format!("{} MiB unpacked", room.limit >> 20)))?;
        if read.is_ok() && !bytes.is_empty() && !inner.starts_with("__MACOSX/") && !is_mac_metadata(&bytes) {
            bytes.shrink_to_fit();
            files.push((super::printable(&format!("{inner:.200}")), bytes));
        }
    }
    Ok(files)
}
