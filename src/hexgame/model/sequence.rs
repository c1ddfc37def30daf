//! Whose file comes next, and what it may hold.

use serde::{Deserialize, Serialize};

use super::{Phase, Play, Scenario};
use crate::ruling::Side;

/// One file's place in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub turn: u32,
    /// Whose half of the turn it is. The other side sends the defensive fire.
    pub phasing: Side,
    pub first_phase: Phase,
    /// Who moves first in each turn: the scenario's first side, unless a save has shown that the import guessed
    /// wrong.
    pub turn_opener: Side,
    /// Whether play is by turns or by phases. It is the scenario's, until a save shows otherwise.
    pub play: Play,
}

impl Move {
    pub fn opening(scenario: &Scenario) -> Self {
        Self {
            turn: scenario.clock.first_turn,
            phasing: scenario.opener,
            first_phase: Phase::Movement,
            turn_opener: Side::First,
            play: scenario.play,
        }
    }

    pub fn sender(self) -> Side {
        match self.first_phase {
            Phase::DefensiveFire => self.phasing.enemy(),
            _ => self.phasing,
        }
    }

    pub fn phases(self) -> &'static [Phase] {
        use Phase::*;
        match (self.play, self.first_phase) {
            (Play::Turns, _) => &[Movement, OffensiveFire, Charge, Melee],
            (Play::Phases, Movement) => &[Movement],
            (Play::Phases, DefensiveFire) => &[DefensiveFire],
            (Play::Phases, _) => &[OffensiveFire, Charge, Melee],
        }
    }

    pub fn next(self) -> Self {
        match (self.play, self.first_phase) {
            (Play::Phases, Phase::Movement) => Self { first_phase: Phase::DefensiveFire, ..self },
            (Play::Phases, Phase::DefensiveFire) => Self { first_phase: Phase::OffensiveFire, ..self },
            _ => self.next_half(),
        }
    }

    /// The first file of the other side's half of the turn, or of the next turn.
    pub fn next_half(self) -> Self {
        Self {
            turn: self.turn + u32::from(self.phasing != self.turn_opener),
            phasing: self.phasing.enemy(),
            first_phase: Phase::Movement,
            ..self
        }
    }

    /// A number that goes up by one for each side's half of a turn. What is remembered of a unit is dated by it.
    pub fn half_turn(self) -> u32 {
        2 * self.turn + u32::from(self.phasing != self.turn_opener)
    }
}
