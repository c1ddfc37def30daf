//! Finds what a breach of a club's rule takes for granted.
//!
//! A rule is first asked with what a save makes likeliest. If that turned on anything unproved, it is asked again
//! under the other readings, to find out whether the breach is certain, only likely, or no more than want of evidence.

use super::every_way::holds_on_every_way;
use super::expression::Expression;
use super::operations::RunError;
use super::scope::{Reading, Scope};
use crate::hexgame::rules::Basis;

/// For a condition that `scope` has found to hold. `None` if it holds only because the save lacks what no save
/// would show, as with "no melee without firing first".
pub fn basis(scope: &Scope, when: &Expression) -> Result<Option<Basis>, RunError> {
    let holds_under = |fewest: Reading, most: Reading| -> Result<bool, RunError> {
        Ok(scope.again(fewest).holds(when)? && scope.again(most).holds(when)?)
    };
    if scope.guesses.actions && !holds_under(Reading::FewestActions, Reading::MostActions)? {
        return Ok(None);
    }
    // Grading asks only whether there is a breach at all.
    if scope.facts.is_supposed() {
        return Ok(Some(Basis::Move));
    }
    let are_attackers_in_doubt =
        scope.guesses.attackers && !holds_under(Reading::FewestAttackers, Reading::MostAttackers)?;
    let basis = if scope.turns_on_unseen.get() {
        Basis::SureSight
    } else if scope.guesses.actions || are_attackers_in_doubt {
        Basis::LikeliestActions
    } else if scope.guesses.way && !holds_on_every_way(scope, when) {
        Basis::LikeliestWay
    } else {
        Basis::Move
    };
    Ok(Some(basis))
}
