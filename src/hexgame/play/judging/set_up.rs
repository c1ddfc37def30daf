//! The designer's set-up is nobody's fault.
//!
//! In an imported scenario, a breach that the opening position holds is one note. That lasts until the
//! unit moves or attacks.

use super::{Enemies, Judging};
use crate::hexgame::model::{GameState, Move, Scenario, SetUpBreach, UnitKey};
use crate::hexgame::rules::HexBook;
use crate::ruling::{Evidence, Side};

/// Finds the breaches of the opening position, once, before the first move that is judged.
pub fn note_set_up(scenario: &Scenario, book: &HexBook, state: &mut GameState) {
    if scenario.source.is_none() || state.is_set_up_noted {
        return;
    }
    state.is_set_up_noted = true;
    for side in Side::BOTH {
        let mut opening = state.clone();
        opening.in_hand = Move { phasing: side, ..Move::opening(scenario) };
        let army = opening.position.keys_of(side);
        // No rule blames a fixed unit. Its breach is looked for all the same, to excuse it once it is released.
        for key in &army {
            opening.position.edit(*key).unit.fixed = false;
        }
        let judging = Judging::new(scenario, book, &mut opening, Evidence::Actions, Enemies::All);
        for (key, breaches) in army.iter().zip(judging.standing_breaches(&army)) {
            state.position.edit(*key).memory.set_up = breaches;
        }
    }
}

impl Judging<'_> {
    /// For each unit, the rules that it breaks where it stands: against the known enemy, and then against all of them.
    fn standing_breaches(mut self, army: &[UnitKey]) -> Vec<Vec<SetUpBreach>> {
        // A rule that waits for a second turn counts the set-up as the first.
        self.record_marks(army);
        let known: Vec<_> = army.iter().map(|key| self.rules_broken(*key)).collect();
        self.start.known = self.state.position.keys_of(self.side.enemy()).into_iter().collect();
        self.lookout.known.clone_from(&self.start.known);
        self.forget_regions();
        let with_hidden: Vec<_> = army.iter().map(|key| self.rules_broken(*key)).collect();

        let breaches = |(known, with_hidden): (Vec<usize>, Vec<usize>)| {
            let is_hidden =
                |place: &&usize| !known.contains(place) && self.book.rules[**place].turns_on_enemy_distance;
            let breach = |place: &usize| SetUpBreach {
                rule: self.book.rules[*place].id.clone(),
                was_known: known.contains(place),
                is_noted: false,
            };
            known.iter().chain(with_hidden.iter().filter(is_hidden)).map(breach).collect()
        };
        known.into_iter().zip(with_hidden).map(breaches).collect()
    }

    /// Each breach is noted once. One that has ended is forgotten, unless only the enemy's absence hides it.
    pub(super) fn record_set_up(&mut self, army: &[UnitKey]) {
        let standing = std::mem::take(&mut self.findings.set_up);
        for key in army {
            let unit = self.state.position.edit(*key);
            let is_fixed = unit.fixed;
            unit.memory.set_up.retain_mut(|breach| {
                let Some(place) = self.book.rules.iter().position(|entry| entry.id == breach.rule) else {
                    return false;
                };
                let is_standing = standing.contains(&(*key, place));
                breach.is_noted |= is_standing;
                is_standing || is_fixed || self.book.rules[place].turns_on_enemy_distance
            });
        }
    }
}
