//! Asks a rule of a save, which does not show all that the rule may ask.
//!
//! A rule is first asked with what the save makes likeliest. If that turned on anything unproved, it is asked again
//! under the other readings, to find out whether the breach is certain, only likely, or no more than want of evidence.

use super::compile::Expression;
use super::evaluate::{Scope, Trouble};
use super::value::{Type, Value};
use super::vocabulary::{Name, Unproved};
use crate::hexgame::rules::prelude::*;

/// What is taken to have happened, where a save does not prove it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Likeliest,
    /// Other units acted later, wherever they can have.
    FewestActions,
    /// There were attacks besides, which left no trace.
    MostActions,
    FewestAttackers,
    MostAttackers,
}

/// What an answer has turned on so far.
#[derive(Clone, Copy, Default)]
pub struct Guesses {
    pub way: bool,
    pub actions: bool,
    pub attackers: bool,
}

impl Scope<'_> {
    /// Notes that a name was read from a save, and gives its value under the scope's reading.
    pub(super) fn as_read(&mut self, name: &Name, value: Value) -> Value {
        match name.unproved() {
            // Where nothing moved, there is no way to guess.
            Some(Unproved::Way) => self.guesses.way |= value != Value::blank(name.of),
            Some(Unproved::StartOfCharge) => {
                self.guesses.way |= matches!(self.deed, Some(Deed::Charge { .. }))
            }
            Some(Unproved::Attackers) => self.guesses.attackers = true,
            // A change that the save shows is certain, and one that was undone leaves no trace.
            Some(Unproved::Change) => self.guesses.actions |= value == Value::Bool(false),
            Some(unproved @ (Unproved::Attacks | Unproved::LastAttack)) => {
                self.guesses.actions = true;
                if self.reading == Reading::MostActions {
                    return self.with_one_more_attack(name, unproved, value);
                }
            }
            Some(Unproved::Order) | None => {}
        }
        value
    }

    fn with_one_more_attack(&self, name: &Name, unproved: Unproved, value: Value) -> Value {
        match value {
            Value::Int(turns) if unproved == Unproved::LastAttack => Value::Int(turns.min(1)),
            Value::Int(count) => Value::Int(count + 1),
            Value::List(mut hexes) if name.of == Type::List(&Type::Hex) => {
                hexes.extend(self.judged().map(|unit| Value::Hex(unit.at, None)));
                Value::List(hexes)
            }
            Value::List(mut kinds) => {
                kinds.extend(["fire", "charge", "melee"].map(|kind| Value::Text(kind.into())));
                Value::List(kinds)
            }
            other => other,
        }
    }

    /// For a condition that this scope has found to hold: what that takes for granted. `None` if it holds only
    /// because the save lacks what no save would show, as with "no melee without firing first".
    pub(super) fn basis(&self, when: &Expression) -> Result<Option<Basis>, Trouble> {
        let holds_under = |readings: [Reading; 2]| -> Result<bool, Trouble> {
            Ok(self.again(readings[0]).holds(when)? && self.again(readings[1]).holds(when)?)
        };
        if self.guesses.actions && !holds_under([Reading::FewestActions, Reading::MostActions])? {
            return Ok(None);
        }
        // Grading asks only whether there is a breach at all.
        if self.facts.is_supposed() {
            return Ok(Some(Basis::Move));
        }
        let are_attackers_in_doubt =
            self.guesses.attackers && !holds_under([Reading::FewestAttackers, Reading::MostAttackers])?;
        Ok(Some(if self.turns_on_unseen.get() {
            Basis::SureSight
        } else if self.guesses.actions || are_attackers_in_doubt {
            Basis::LikeliestActions
        } else if self.guesses.way && !self.holds_on_every_way(when) {
            Basis::LikeliestWay
        } else {
            Basis::Move
        }))
    }
}
