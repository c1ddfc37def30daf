//! Asks the rules about where a unit stands, with no ruling made.

use super::Judging;
use crate::hexgame::model::UnitKey;
use crate::hexgame::rules::Verdict;

impl Judging<'_> {
    /// The places in the book of the rules that the unit breaks by standing where it is. If a limit on work has been
    /// passed, every rule is taken to be broken.
    pub fn rules_broken(&mut self, key: UnitKey) -> Vec<usize> {
        let mut places = self.findings.asked.clone();
        let unit = self.unit(key);
        if self.journal.budget.left() == 0 || self.state.position.is_past_stack_limit(unit) {
            return places;
        }
        places.retain(|place| self.breaks(key, *place));
        places
    }

    pub fn breaks(&mut self, key: UnitKey, place: usize) -> bool {
        self.with_judge(|judge, _| {
            let entry = &judge.book.rules[place];
            let Some(check) = entry.check.as_deref() else { return false };
            let verdict = check.after_movement(judge.facts_for(entry, check), judge.context.unit(key));
            matches!(verdict, Some(Verdict::Breach(_)))
        })
    }
}
