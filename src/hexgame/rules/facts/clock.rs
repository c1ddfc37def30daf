//! Which turn it is.

use super::Facts;
use crate::hexgame::model::Play;

impl Facts<'_> {
    pub fn turn(self) -> u32 {
        self.context.state.in_hand.turn
    }

    pub fn half_turn(self) -> u32 {
        self.context.state.in_hand.half_turn()
    }

    /// When the turn starts, as "04:30".
    pub fn hour(self) -> impl std::fmt::Display {
        self.time.format("%H:%M")
    }

    pub fn enemy_has_had_a_turn(self) -> bool {
        let in_hand = self.context.state.in_hand;
        in_hand.turn > self.scenario.clock.first_turn || in_hand.phasing != self.scenario.opener
    }

    /// Whether play is by turns, and not by phases.
    pub fn is_turn_in_one_piece(self) -> bool {
        self.context.state.in_hand.play == Play::Turns
    }
}
