//! A unit in play: whether it is on the map, and what is remembered of it.

use serde::{Deserialize, Serialize};

use super::{Memory, Unit, UnitKey};
use crate::geometry::Hex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    /// A reinforcement that has not come on yet.
    Expected,
    OnMap,
    /// It has surrendered. It stays in sight of both sides, and counts for nothing.
    Prisoner,
    Gone,
}

/// A unit, and what the arbiter remembers about it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counter {
    pub key: UnitKey,
    pub unit: Unit,
    pub(super) presence: Presence,
    /// Lower is nearer the top of the hex.
    pub(super) depth: i64,
    /// A result that nothing explains moved the unit, so it sees nothing new until the next file.
    pub blind: bool,
    pub memory: Memory,
}

impl std::ops::Deref for Counter {
    type Target = Unit;

    fn deref(&self) -> &Unit {
        &self.unit
    }
}

impl Counter {
    pub fn presence(&self) -> Presence {
        self.presence
    }

    /// A copy in another hex, for asking what would hold if it stood there.
    pub fn standing_at(&self, hex: Hex) -> Self {
        let mut copy = self.clone();
        copy.unit.at = hex;
        copy
    }

    pub fn on_map(&self) -> bool {
        self.presence == Presence::OnMap
    }
}
