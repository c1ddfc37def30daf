//! What the sender has done so far in this file, and in what order.

use super::Facts;
use crate::geometry::Hex;
use crate::hexgame::model::{Attack, Change, Counter};
use crate::hexgame::rules::{Assault, Deed, Done, Fight, Melee, NumberedAction};

impl<'a> Facts<'a> {
    /// The side's actions so far in this file.
    pub fn done(self) -> &'a Done {
        &self.context.journal.done
    }

    /// The unit's earlier actions in this file. The one being judged is not among them.
    pub fn actions_of(self, unit: &Counter) -> &'a [NumberedAction] {
        self.done().by_unit.get(&unit.key).map_or(&[], Vec::as_slice)
    }

    /// The results already recorded for the unit in this file.
    pub fn results_so_far(self, unit: &Counter) -> impl Iterator<Item = &'a Change> + Clone {
        self.context.journal.results.get(&unit.key).into_iter().flatten()
    }

    /// The unit's attacks of one kind in this file, the one being judged included.
    pub fn fights(self, unit: &Counter, attack: Attack) -> impl DoubleEndedIterator<Item = &'a Fight> {
        let fights = self.context.journal.fights.get(&unit.key);
        fights.into_iter().flatten().filter(move |fight| fight.attack == attack)
    }

    /// Whether the unit has made such an attack in this file, the one being judged included.
    pub fn has_made(self, unit: &Counter, attack: Attack) -> bool {
        self.context.journal.has_made(unit.key, attack)
    }

    /// The attacks of one kind that units now in `hex` made from it in this file, with their makers.
    pub fn fights_from(self, hex: Hex, attack: Attack) -> Vec<(&'a Counter, &'a Fight)> {
        let fights = |unit: &'a Counter| {
            self.fights(unit, attack).filter(move |fight| fight.from == hex).map(move |fight| (unit, fight))
        };
        self.stack(hex).into_iter().flat_map(fights).collect()
    }

    /// Whether this deed is the melee that the unit's charge obliges it to fight, and it began that charge below
    /// `fatigue`.
    pub fn presses_home(self, unit: &Counter, deed: &Deed, fatigue: u8) -> bool {
        deed.attack() == Some(Attack::Melee)
            && self.fights(unit, Attack::Melee).count() == 1
            && self.fights(unit, Attack::Charge).any(|charge| charge.fatigue < fatigue)
    }

    /// The unit's strength as it made its first charge of this file, or as it is now if it has made none.
    pub fn strength_before_losses(self, unit: &Counter) -> u32 {
        self.fights(unit, Attack::Charge).next().map_or(unit.strength, |charge| charge.strength)
    }

    /// This file's melees, the one being judged included.
    pub fn melees(self) -> &'a [Melee] {
        &self.context.journal.melees
    }

    /// The melee on a hex, as a save shows it.
    pub fn assault_on(self, target: Hex) -> Option<&'a Assault> {
        self.context.journal.assault.as_ref().filter(|assault| assault.target == target)
    }
}
