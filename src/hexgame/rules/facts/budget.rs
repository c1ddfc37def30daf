//! Charges a rule's work to the file's budget.

use super::Facts;
use crate::hexgame::rules::Share;

impl Facts<'_> {
    pub(super) fn charge(self, steps: usize) {
        self.context.journal.budget.spend(steps);
    }

    /// Only the first asking of a club's rule counts against its share, so that grading a breach never runs out.
    pub fn spend_steps(self, steps: usize) {
        if self.supposition.is_none() {
            self.context.journal.budget.spend_from(Share::ClubRules, steps);
        } else {
            self.charge(steps);
        }
    }

    pub fn is_out_of_steps(self) -> bool {
        self.supposition.is_none() && self.context.journal.budget.left_in(Share::ClubRules) == 0
    }
}
