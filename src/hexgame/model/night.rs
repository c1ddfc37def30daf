use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};

use super::Move;
use crate::geometry::Hex;

/// Both sides' lines as they stood when the present night began.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Night {
    pub lines: [FrozenLines; 2],
    /// For each side, whether its last move before nightfall went unread. Then its line may have stood elsewhere.
    pub unread: [bool; 2],
    /// When the turn before nightfall began.
    pub dusk: NaiveDateTime,
    pub first_move: Move,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrozenLines {
    /// Where the side's formed units stood.
    pub own: Vec<Hex>,
    /// Where it had last seen the enemy's formed units. In the narrow view, those that it saw just then.
    pub enemy: Vec<Hex>,
    /// In the narrow view: all those that its game may have shown it. No side is told of these.
    pub enemy_in_sight: Vec<Hex>,
}
