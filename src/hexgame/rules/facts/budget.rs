//! One budget of work for all of a club's own rules in one file. It counts steps and not time, so that replays agree.

use super::Facts;
use crate::input::limits::STEPS_A_FILE;

impl Facts<'_> {
    /// Only the first asking of a rule counts, so that grading a breach never runs out.
    fn is_budgeted(self) -> bool {
        self.supposition.is_none()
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
