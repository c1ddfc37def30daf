//! The three kinds of attack, and how a report words them.

use serde::{Deserialize, Serialize};
use strum::EnumString;

use crate::geometry::Hex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Attack {
    Fire,
    Charge,
    Melee,
}

impl Attack {
    /// The words that follow the attacker's name: "fired on (3, 4)". Only a charge may have no target.
    pub fn in_words(self, target: Option<Hex>) -> String {
        target.map_or("charged".into(), |target| self.on_someone(&target.to_string()))
    }

    pub fn on_someone(self, target: &str) -> String {
        match self {
            Self::Fire => format!("fired on {target}"),
            Self::Charge => format!("charged {target}"),
            Self::Melee => format!("attacked {target} in melee"),
        }
    }
}
