//! What the arbiter knows of a player's file once it has looked into it.

use std::borrow::Cow;

use super::{Extension, Program, StandIn};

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
    /// A mailed save in which no counter can be read. Its heading may still be readable.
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
    /// Whether this file, or another in the same zip, shows both armies.
    pub holds_readable_save: bool,
    /// Whether this is a zip of pictures and the like, from which nobody could play.
    pub holds_only_documents: bool,
    /// The other turns and saves in the same zip.
    pub beside: Vec<String>,
    /// Set for a file of VASSAL or CyberBoard.
    pub program: Option<Program>,
    /// Set for a zip that holds a shortcut or an archive, and nothing to play from.
    pub stand_in: Option<StandIn>,
}

impl<'a> Contents<'a> {
    /// A file of which nothing is known yet.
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

    pub fn extension(&self) -> Extension {
        Extension::of(&self.name)
    }
}
