//! Whose file comes next, and what it may hold.

use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};

use super::Phase;
use crate::ruling::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, EnumString, VariantNames, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Play {
    /// One file a side a turn.
    Turns,
    /// Three files a side a turn, the second being the other side's defensive fire.
    Phases,
}

/// One file's place in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub turn: u32,
    /// Whose half of the turn it is. The other side sends the defensive fire.
    pub phasing: Side,
    first_phase: Phase,
    /// The scenario's first side, unless a save has shown that the import guessed wrong.
    #[serde(default = "first_side")]
    pub turn_opener: Side,
}

fn first_side() -> Side {
    Side::First
}

impl Move {
    pub fn opening(phasing: Side) -> Self {
        Self { turn: 1, phasing, first_phase: Phase::Movement, turn_opener: Side::First }
    }

    pub fn sender(self) -> Side {
        match self.first_phase {
            Phase::DefensiveFire => self.phasing.enemy(),
            _ => self.phasing,
        }
    }

    pub fn phases(self, play: Play) -> &'static [Phase] {
        use Phase::*;
        match (play, self.first_phase) {
            (Play::Turns, _) => &[Movement, OffensiveFire, Charge, Melee],
            (Play::Phases, Movement) => &[Movement],
            (Play::Phases, DefensiveFire) => &[DefensiveFire],
            (Play::Phases, _) => &[OffensiveFire, Charge, Melee],
        }
    }

    pub fn next(self, play: Play) -> Self {
        match (play, self.first_phase) {
            (Play::Phases, Phase::Movement) => Self { first_phase: Phase::DefensiveFire, ..self },
            (Play::Phases, Phase::DefensiveFire) => Self { first_phase: Phase::OffensiveFire, ..self },
            _ => Self {
                turn: self.turn + u32::from(self.phasing != self.turn_opener),
                phasing: self.phasing.enemy(),
                first_phase: Phase::Movement,
                ..self
            },
        }
    }

    /// Counts the sides' halves of the turns.
    pub fn half_turn(self) -> u32 {
        2 * self.turn + u32::from(self.phasing != self.turn_opener)
    }
}
