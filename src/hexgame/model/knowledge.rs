//! What a side knows and remembers of the enemy.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Arm, Class, Counter, Formation, Move, State, UnitKey};
use crate::geometry::{Facing, Hex};

/// An enemy unit as it was last seen. Its parent and command could betray others, so they are left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sighting {
    pub id: String,
    pub name: Option<String>,
    pub arm: Arm,
    pub class: Option<Class>,
    pub formation: Option<Formation>,
    pub strength: u32,
    pub at: Hex,
    pub facing: Facing,
    pub state: State,
    /// If not, `at` is only its last known position.
    pub in_view: bool,
    pub seen_turn: u32,
    /// The half-turn in which it was last seen to move, or turned up in another hex.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved: Option<u32>,
}

/// Each enemy unit that one side has seen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Knowledge(BTreeMap<UnitKey, Sighting>);

impl Knowledge {
    pub fn see(&mut self, counter: &Counter, now: Move) {
        let before = self.0.get(&counter.key);
        let is_moving = counter.memory.moved == Some(now.half_turn());
        let has_turned_up = before.is_some_and(|before| !before.in_view && before.at != counter.at);
        let moved = if is_moving || has_turned_up {
            Some(now.half_turn())
        } else {
            before.and_then(|before| before.moved)
        };
        let sighting = Sighting {
            id: counter.id.clone(),
            name: counter.name.clone(),
            arm: counter.arm,
            class: counter.class,
            formation: counter.formation,
            strength: counter.strength,
            at: counter.at,
            facing: counter.facing,
            state: counter.state,
            in_view: true,
            seen_turn: now.turn,
            moved,
        };
        self.0.insert(counter.key, sighting);
    }

    /// What is in view as a turn ends is in view as the next begins.
    pub fn carry_into(&mut self, turn: u32) {
        for sighting in self.0.values_mut().filter(|sighting| sighting.in_view) {
            sighting.seen_turn = turn;
        }
    }

    /// Keeps a sighting from a move that was undone, unless the unit is in view now.
    pub fn recall(&mut self, key: UnitKey, seen: &Sighting) {
        if self.in_view(key).is_none() {
            self.0.insert(key, Sighting { in_view: false, ..seen.clone() });
        }
    }

    pub fn lose_sight_of(&mut self, key: UnitKey) {
        if let Some(sighting) = self.0.get_mut(&key) {
            sighting.in_view = false;
        }
    }

    /// For a unit that was seen to leave the game.
    pub fn forget(&mut self, key: UnitKey) {
        self.0.remove(&key);
    }

    pub fn in_view(&self, key: UnitKey) -> Option<&Sighting> {
        self.0.get(&key).filter(|sighting| sighting.in_view)
    }

    pub fn sightings(&self) -> impl Iterator<Item = (UnitKey, &Sighting)> {
        self.0.iter().map(|(key, sighting)| (*key, sighting))
    }
}

/// A strength as the game shows it to the enemy: 621 is 600.
pub fn first_digit(strength: u32) -> u32 {
    strength - strength % 10_u32.pow(strength.max(1).ilog10())
}
