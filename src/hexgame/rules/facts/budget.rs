//! Charges a rule's work to the file's budget.

use super::Facts;
use crate::hexgame::rules::Share;

impl Facts<'_> {
    pub(super) fn spend(self, steps: usize) {
        self.context.journal.budget.spend(steps);
    }

    /// For a club's rule. Only its first asking counts against the clubs' share, so that grading a breach never runs
    /// out.
    pub fn spend_for_club_rule(self, steps: usize) {
        if self.supposition.is_none() {
            self.context.journal.budget.spend_from(Share::ClubRules, steps);
        } else {
            self.spend(steps);
        }
    }

    pub fn is_out_of_steps(self) -> bool {
        self.supposition.is_none() && self.context.journal.budget.left_in(Share::ClubRules) == 0
    }
}
