//! What the players have settled about how their game is played and read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};
use utoipa::ToSchema;

use super::FlagMeaning;

/// The way of playing. It is one of a game's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, VariantArray, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PlayedBy {
    /// The game's own saves, with its encryption off. They are judged and passed on.
    Saves,
    /// The game's own saves, with its encryption on. They are passed on unjudged.
    EncryptedSaves,
    /// Turn files or written orders. The arbiter is the only map.
    Orders,
}

/// Something that takes effect in mid-game, once it is agreed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "about", rename_all = "snake_case")]
pub enum Agreement {
    /// What a bit of the counters' flags means.
    Flag { bit: u8, means: FlagMeaning },
    /// Each side is to be shown all that the arbiter reckons it sees.
    FullView,
    /// The position that the arbiter holds is the true one, though a move went unread.
    Position,
}

/// The way of playing, and the agreements in force. An undo does not take them back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Agreed {
    pub played_by: Option<PlayedBy>,
    pub flags: BTreeMap<u8, FlagMeaning>,
    pub full_view: bool,
}
