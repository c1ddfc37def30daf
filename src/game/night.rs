use serde::{Deserialize, Serialize};

use super::Light;
use crate::geometry::Hex;

/// Both sides' lines as they stood when the present night began.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Night {
    /// Night itself, if the scenario began in it.
    pub light_before: Light,
    pub lines: [FrozenLines; 2],
    /// A move before nightfall went unread, so the lines may have stood elsewhere.
    #[serde(default)]
    pub is_stale: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrozenLines {
    /// Where the side's formed units stood.
    pub own: Vec<Hex>,
    /// Where it had last seen the enemy's formed units.
    pub enemy: Vec<Hex>,
    /// Every hex that it was looking from.
    pub posts: Vec<Hex>,
}
