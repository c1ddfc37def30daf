//! What is kept at nightfall, for judging moves in the dark.

use serde::{Deserialize, Serialize};

use super::{Move, Visibility};
use crate::geometry::Hex;

/// Both sides' lines as they stood when the present night began, or the turn that may prove to be its first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Night {
    pub lines: [FrozenLines; 2],
    /// For each side, whether its last move before nightfall went unread. Then its line may have stood elsewhere.
    pub unread: [bool; 2],
    /// How far the sides saw when they last looked round before nightfall.
    pub visibility: Visibility,
    pub first_move: Move,
}

/// The two lines as one side knew them. Each list is sorted, so that it does not show the order of battle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrozenLines {
    /// Where the side's formed units stood.
    pub own: Vec<Hex>,
    /// Where it had last seen the enemy's formed units. In the narrow view, those that it saw just then.
    pub enemy: Vec<Hex>,
}
