//! Which enemies a side knows of, and how much it knows of them.

use super::Facts;
use crate::hexgame::model::{Counter, Unit, first_digit};

impl Facts<'_> {
    /// Whether these facts count an enemy.
    pub(super) fn counts(self, enemy: &Counter) -> bool {
        self.threats.contains(&enemy.key) || self.possible_sight.is_some_and(|watch| watch.sees(enemy.at))
    }

    /// If the side's game may show it enemies that are missing here: how far it sees beyond doubt.
    pub fn sure_range(self) -> Option<u32> {
        if self.context.knows_only_sure_sight && self.possible_sight.is_none() {
            Some(self.context.sure_range)
        } else {
            None
        }
    }

    /// Whether the side knows no more of the unit than the game's map shows: no name, and a rough strength.
    pub fn is_stranger(self, unit: &Unit) -> bool {
        unit.side != self.side && self.context.knows_only_sure_sight
    }

    /// The half-turn in which a unit last moved, as far as the side knows.
    pub fn last_move(self, unit: &Counter) -> Option<u32> {
        if unit.side == self.side {
            return unit.memory.moved;
        }
        self.context.state.knowledge[self.side].in_view(unit.key)?.moved
    }

    /// As the side knows it.
    pub fn strength(self, unit: &Unit) -> u32 {
        if self.is_stranger(unit) { first_digit(unit.strength) } else { unit.strength }
    }
}
