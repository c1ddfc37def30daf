//! What an imported scenario keeps of the game's own file, to tell that a save is of the same battle.

use serde::{Deserialize, Serialize};

/// The game's own file that a scenario was imported from. Its saves must agree with this.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Source {
    pub title: String,
    pub map: String,
    pub oob: String,
    /// The game's number for the scenario's first turn.
    pub first_turn: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<SaveHeader>,
}

/// The lines of a save's header that should stay the same through a battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct SaveHeader {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    pub pdt: String,
    pub options: Vec<String>,
}
