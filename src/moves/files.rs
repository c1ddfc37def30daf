//! A move's files as they are sent and stored, and what their sender asks for them.

use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use super::Seq;
use crate::hexgame::model::Assumption;
use crate::input::{Digest, Extension, printable, sha256};

/// One file, as it was sent.
pub struct MoveFile {
    pub name: String,
    pub sha256: Digest,
    pub bytes: Vec<u8>,
    /// The role that the sender asked for, if he did.
    pub role: Option<Role>,
    pub earlier: Option<Earlier>,
}

impl MoveFile {
    /// A file that no dispatch lists. Its name may come with a folder, or not at all.
    pub fn unlisted(name: Option<&str>, bytes: Vec<u8>) -> Self {
        let name = name.and_then(|name| name.rsplit(['/', '\\']).next()).unwrap_or("file");
        Self {
            name: printable(&format!("{name:.200}")),
            sha256: sha256(&bytes),
            bytes,
            role: None,
            earlier: None,
        }
    }
}

/// Where the sender has met these very bytes before. A number is a part's `seq`.
pub enum Earlier {
    Sent(Seq),
    /// In a part of the move in hand that passed on no save.
    Kept(Seq),
    Received(Seq),
    OtherGame(String),
}

impl std::fmt::Display for Earlier {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Sent(seq) => {
                write!(f, "this is the same file as was played in move {seq}; send the new one")
            }
            Self::Kept(seq) => write!(
                f,
                "this is the same file as was kept in move {seq}; end the turn and send the new one or, if it is \
                 your whole move, send it for custody"
            ),
            Self::Received(seq) => write!(
                f,
                "this is the file that you received with move {seq}; play your turn, save it, and send that"
            ),
            Self::OtherGame(title) => {
                write!(f, "this is another game's file: it was played in your game \"{title}\"")
            }
        }
    }
}

/// A file that the last move, or the move in hand, has passed on.
pub struct PassedFile {
    pub name: String,
    pub bytes: Vec<u8>,
    /// How the sender of the new part met it.
    pub met: Earlier,
}

/// One file, as a turn's entry lists it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredFile {
    pub name: String,
    pub sha256: Digest,
    pub role: Role,
    /// It is a zip of pictures and the like, so nobody can play from it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub holds_only_documents: bool,
    /// It is a `.bte` under another ending.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_misnamed_save: bool,
}

impl StoredFile {
    /// Its name, with the ending that the game needs to open it.
    pub fn proper_name(&self) -> String {
        if !self.is_misnamed_save {
            return self.name.clone();
        }
        match Extension::mailed_save_within(&self.name) {
            Some(name) => name.into(),
            None => format!("{}.bte", self.name),
        }
    }
}

/// What is done with a file: it is judged, passed on to the opponent, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(EnumString, VariantNames, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Judge,
    /// To the opponent, unread.
    Forward,
    Both,
}

impl Role {
    pub fn is_judged(self) -> bool {
        self != Self::Forward
    }

    pub fn is_forwarded(self) -> bool {
        self != Self::Judge
    }
}

/// What the sender asks for the move as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Handling {
    /// Whose move follows, when no file says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    /// Keep a save unjudged if it would otherwise be refused. One that can be judged still is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub custody: bool,
    /// The scenario's guessed values that this side confirms.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub confirm: Vec<Assumption>,
}
