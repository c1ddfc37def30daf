//! What a check may say in the narrow view, where a side is told no more than its game shows it.

use super::Facts;
use crate::geometry::Hex;
use crate::hexgame::model::{FrozenLines, Unit, first_digit};
use crate::hexgame::rules::Shift;
use crate::ruling::Side;

impl<'a> Facts<'a> {
    /// For a message that `reader` reads in the narrow view.
    pub fn worded_for(self, reader: Side) -> Self {
        Self { reader: Some(reader), ..self }
    }

    /// Counts enemies beyond sure sight too. Outside the narrow view it changes nothing.
    pub fn with_every_enemy(self) -> Self {
        self.context.every_enemy.map_or(self, |threats| Self { threats, counts_every_enemy: true, ..self })
    }

    /// If enemies that the sender's game shows may be missing here: how far he sees beyond doubt.
    pub fn sure_range(self) -> Option<u32> {
        let is_narrow = self.context.every_enemy.is_some() && !self.counts_every_enemy;
        is_narrow.then(|| self.scenario.sure_visibility(self.time).range)
    }

    /// Whether the reader may not be told the unit's name or id.
    pub fn is_nameless(self, unit: &Unit) -> bool {
        self.reader == Some(unit.side.enemy())
    }

    /// Every message names a unit by this.
    pub fn name(self, unit: &Unit) -> &str {
        if self.is_nameless(unit) { unit.description() } else { unit.label() }
    }

    /// As the sender knows it.
    pub fn strength(self, unit: &Unit) -> u32 {
        let is_rounded = unit.side != self.side && self.sure_range().is_some();
        if is_rounded { first_digit(unit.strength) } else { unit.strength }
    }

    /// The enemy's line at nightfall, as far as these facts count it.
    pub fn enemy_line(self, lines: &'a FrozenLines) -> &'a [Hex] {
        if self.counts_every_enemy { &lines.enemy_in_sight } else { &lines.enemy }
    }

    pub fn was_assailable(self, shift: &Shift) -> bool {
        self.doubt_unless_seen(shift.is_assailant_seen);
        shift.was_assailable
    }

    pub fn was_in_range(self, shift: &Shift) -> bool {
        self.doubt_unless_seen(shift.is_firer_seen);
        shift.was_in_range
    }

    /// Whether any of the sender's units came near would tell the opponent where hidden ones are.
    fn doubt_unless_seen(self, is_seen: bool) {
        if !is_seen && self.sure_range().is_some() {
            self.doubt();
        }
    }
}
