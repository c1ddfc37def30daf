//! One budget of work for all of a club's own rules in one file. It counts steps and not time, so that replays agree.

use super::Facts;
use crate::input::limits::STEPS_A_FILE;

impl Facts<'_> {
    /// Only the first asking of a rule counts. The others may turn on hidden units, and running out would tell of them.
    fn is_budgeted(self) -> bool {
        self.witness.is_none()
            && self.supposition.is_none()
            && self.reader.is_none()
            && !self.counts_every_enemy
    }

    pub fn spend_steps(self, steps: usize) {
        if self.is_budgeted() {
            self.context.journal.steps_spent.update(|spent| spent + steps);
        }
    }

    pub fn is_out_of_steps(self) -> bool {
        self.is_budgeted() && self.context.journal.steps_spent.get() > STEPS_A_FILE
    }
}
