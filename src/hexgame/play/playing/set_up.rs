//! The designer's set-up is nobody's fault.
//!
//! In an imported scenario, a breach that the opening position holds is one note. That lasts until the
//! unit moves or attacks.

use super::Playing;
use crate::hexgame::model::{Action, GameState, Move, Scenario, SetUpBreach, TurnFile, UnitKey};
use crate::hexgame::rules::{Facts, HexBook, HexRule, UnseenEnemies, Verdict};
use crate::ruling::{Evidence, Side};

/// Finds the breaches of the opening position, once, before the first move that is judged.
pub fn note_set_up(scenario: &Scenario, book: &HexBook, state: &mut GameState) {
    if scenario.source.is_none() || std::mem::replace(&mut state.is_set_up_noted, true) {
        return;
    }
    let no_orders = TurnFile::default();
    for side in Side::BOTH {
        let mut opening = state.clone();
        opening.in_hand = Move::opening(side);
        let army = opening.position.keys_of(side);
        // A fixed unit is excused today, and must be once it is released.
        army.iter().for_each(|key| opening.position.edit(*key).unit.fixed = false);
        let playing = Playing::new(scenario, book, &mut opening, &no_orders, Evidence::Actions, true);
        for (key, breaches) in army.iter().zip(playing.standing_breaches(&army)) {
            state.position.edit(*key).memory.set_up = breaches;
        }
    }
}

impl Playing<'_> {
    fn standing_breaches(mut self, army: &[UnitKey]) -> Vec<Vec<SetUpBreach>> {
        self.every_enemy = Some(self.state.position.keys_of(self.side.enemy()).into_iter().collect());
        // A rule that waits for a second turn counts the set-up as the first.
        self.record_marks(army);
        self.with_judge(|judge, _| {
            let breach = |key: UnitKey, entry: &HexRule| {
                let check = judge.check_of(entry)?;
                let facts = Facts::new(judge.context).in_terms(&entry.terms);
                let is_found = |facts| {
                    matches!(check.after_movement(facts, judge.context.unit(key)), Some(Verdict::Flag(_)))
                };
                let was_known = match check.unseen_enemies() {
                    UnseenEnemies::Decide => is_found(facts.with_every_enemy()) || is_found(facts),
                    UnseenEnemies::Ignored | UnseenEnemies::AlsoCount => is_found(facts),
                };
                (was_known || entry.turns_on_enemy_distance && is_found(facts.with_every_enemy()))
                    .then(|| SetUpBreach { rule: entry.id.clone(), was_known, is_noted: false })
            };
            let breaches_of =
                |key: &UnitKey| judge.book.rules.iter().filter_map(|entry| breach(*key, entry)).collect();
            army.iter().map(breaches_of).collect()
        })
    }

    /// A unit that attacks in this file answers for where it stands, though that is judged first.
    pub(super) fn end_set_up_of_attackers(&mut self) {
        for order in self.turn.phases.iter().flat_map(|(_, orders)| orders) {
            let ids = match &order.action {
                Action::Fire { units, .. } | Action::Melee { units, .. } => &units[..],
                Action::Charge { unit, .. } => std::slice::from_ref(unit),
                _ => &[],
            };
            for id in ids {
                let key = self.state.position.find(self.side, id).map(|unit| unit.key);
                key.into_iter().for_each(|key| self.state.position.edit(key).memory.set_up.clear());
            }
        }
    }

    /// Each breach is noted once. One that has ended is forgotten, unless only the enemy's absence hides it.
    pub(super) fn record_set_up(&mut self, army: &[UnitKey]) {
        let standing = std::mem::take(&mut self.judgement.set_up_breaches);
        for key in army {
            let unit = self.state.position.edit(*key);
            let is_fixed = unit.fixed;
            unit.memory.set_up.retain_mut(|breach| {
                let is_standing = standing.iter().any(|(other, rule)| other == key && *rule == breach.rule);
                breach.is_noted |= is_standing;
                let mut rules = self.book.rules.iter();
                is_standing
                    || is_fixed
                    || rules.any(|entry| entry.id == breach.rule && entry.turns_on_enemy_distance)
            });
        }
    }
}
