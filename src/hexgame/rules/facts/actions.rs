//! What the sender has done so far in this file, and in what order.

use super::{Facts, Known};
use crate::geometry::Hex;
use crate::hexgame::model::Counter;
use crate::hexgame::rules::{Assault, Melee};

impl<'a> Facts<'a> {
    /// The kind and the number of each, without the one being judged.
    pub fn actions_of(self, unit: &Counter) -> &'a [(&'static str, usize)] {
        self.done().by_unit.get(&unit.key).map_or(&[], Vec::as_slice)
    }

    /// The one being judged included.
    pub fn melees(self) -> &'a [Melee] {
        &self.context.journal.melees
    }

    /// The melee on a hex, as a save shows it.
    pub fn assault_on(self, target: Hex) -> Option<&'a Assault> {
        self.context.journal.assault.as_ref().filter(|assault| assault.target == target)
    }

    /// The enemies that count, less those that a save shows driven off. `None` if it shows none.
    pub fn enemies_left_standing(self) -> Option<Known> {
        let driven_off = &self.context.journal.driven_off;
        if driven_off.is_empty() { None } else { Some(self.enemies_but(driven_off)) }
    }

    /// The enemies that count, less these.
    pub fn enemies_but(self, others: &Known) -> Known {
        self.threats - others
    }

    /// Whether the fighting has put an enemy where he now stands, so that nobody chose to stand near him.
    pub fn was_thrown_back(self, enemy: &Counter) -> bool {
        self.context.phase_start.position.get(enemy.key).is_some_and(|began| began.at != enemy.at)
    }

    /// Whether a save shows an enemy gone from the hex in which the rules see him.
    pub fn is_driven_off(self, enemy: &Counter) -> bool {
        self.context.journal.driven_off.contains(&enemy.key)
    }
}
