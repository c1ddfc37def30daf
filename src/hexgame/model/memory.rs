//! What the arbiter remembers of a unit from turn to turn. Times are those of [`super::Move::half_turn`].

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Attack, Unit, UnitKey};
use crate::geometry::Hex;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// The strength that the unit added to its army at the start. Zero for a detachment made in play or a captured
    /// wagon.
    pub mustered: u32,
    /// Where the present night found it. `None` if it has come on since.
    pub dusk_hex: Option<Hex>,
    pub attacked: Option<Attacked>,
    pub shaken_by_fire: Option<u32>,
    pub lost_melee: Option<u32>,
    /// When a save showed it driven from its hex. Only a club's own rules count that as a lost melee.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driven_back: Option<u32>,
    pub moved: Option<u32>,
    /// The points that it spent in the movement phase in which it last moved.
    pub points_spent: u32,
    pub arrived: Option<u32>,
    pub charged: Option<u32>,
    pub changed_formation: Option<u32>,
    pub fired_offensively: Option<u32>,
    pub phases_fired_since_unlimbering: u32,
    /// The points that roads saved it beyond its allowance, and when.
    pub road_bonus: Option<(u32, u32)>,
    /// For each level of fatigue, the highest that the unit has had since it was last at or below that level. So
    /// `fatigue_peaks[3] >= 7` means that it reached 7 and has not yet recovered to 3.
    pub fatigue_peaks: [u8; 10],
    /// The rules that it violated in its last movement phase.
    pub offences: Vec<String>,
    /// What each rule chose to remember, by its id.
    pub marks: BTreeMap<String, u32>,
    pub surrendered: Option<u32>,
    /// Where its captor has ordered it to go.
    pub ordered_to: Option<Hex>,
    /// Saves show it running from a fight under a flag that has not been decoded.
    pub seems_routed: bool,
    /// The rules that it broke where an imported scenario put it.
    pub set_up: Vec<SetUpBreach>,
    /// Its latest attacks on known enemies, for a club's own rules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub encounters: Vec<Encounter>,
    /// It marched off the map, so its men are not lost.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_exited: bool,
}

/// One attack that a unit made on a known enemy.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Encounter {
    pub enemy: UnitKey,
    pub attack: Attack,
    pub half_turn: u32,
    /// Whether the enemy's side saw the attacker.
    pub was_seen: bool,
    /// Where the enemy stood.
    #[serde(default)]
    pub at: Option<Hex>,
}

/// A rule that a unit broke where an imported scenario put it, which is no fault of its player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetUpBreach {
    pub rule: String,
    /// Whether the breach held by what the unit's side saw at the start.
    pub was_known: bool,
    pub is_noted: bool,
}

/// The last fight that a unit was in. It explains the results recorded for it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Attacked {
    pub half_turn: u32,
    pub at: Hex,
    /// Whether the unit's own side knows of the fight: it saw the attacker, or a result was claimed.
    pub felt: bool,
    pub in_melee: bool,
}

impl Memory {
    pub fn of(unit: &Unit) -> Self {
        Self { mustered: unit.strength, fatigue_peaks: [unit.fatigue; 10], ..Self::default() }
    }

    pub fn note_encounter(&mut self, encounter: Encounter) {
        const REMEMBERED: usize = 40;
        if self.encounters.len() == REMEMBERED {
            self.encounters.remove(0);
        }
        self.encounters.push(encounter);
    }

    pub fn note_fatigue(&mut self, fatigue: u8) {
        for (level, peak) in (0..).zip(&mut self.fatigue_peaks) {
            *peak = if fatigue <= level { fatigue } else { fatigue.max(*peak) };
        }
    }
}
