//! Proves that a rule is broken whichever way a unit went.
//!
//! The ways are too many to try. But a rule that asks whether a path holds a step of some kind, or how many, or what
//! it cost, is broken by all of them if it is broken by the way with the fewest. Anything else is not proved.

use super::expression::Operator::{self, *};
use super::expression::{Expression, LoopKind};
use super::operations::operate;
use super::scope::{Guesses, Reading, Scope};
use super::value::{Type, Value};
use crate::hexgame::rules::prelude::*;

/// Steps for one proof, which tries a few hundred hexes.
const BUDGET: usize = 100_000;

/// A test of one step of a path. The step passes if the expression gives this value for it.
type Test<'e> = (&'e Expression, Value);

pub fn holds_on_every_way(scope: &Scope, when: &Expression) -> bool {
    // Any other action may have come before the unit had gone all the way.
    let is_way_over = matches!(scope.deed, None | Some(Deed::Move(_) | Deed::Melee { .. }));
    let mut proof = Proof { scope: scope.again(Reading::Likeliest) };
    proof.scope.budget = BUDGET;
    is_way_over && proof.proves(when, true)
}

struct Proof<'a> {
    scope: Scope<'a>,
}

impl<'a> Proof<'a> {
    /// The value that the expression has on every way. `None` if it turns on the way, or cannot be worked out.
    fn certain(&mut self, expression: &Expression) -> Option<Value> {
        self.scope.guesses = Guesses::default();
        let value = self.scope.value(expression).ok()?;
        if self.scope.guesses.way { None } else { Some(value) }
    }

    /// Whether a condition is `wanted` on every way.
    fn proves(&mut self, condition: &Expression, wanted: bool) -> bool {
        if let Some(value) = self.certain(condition) {
            return value == Value::Bool(wanted);
        }
        match (condition, wanted) {
            (Expression::Operation(Not, inner, _), _) => self.proves(&inner[0], !wanted),
            (Expression::Operation(And, both, _), true) | (Expression::Operation(Or, both, _), false) => {
                both.iter().all(|part| self.proves(part, wanted))
            }
            (Expression::Operation(And | Or, both, _), _) => {
                both.iter().any(|part| self.proves(part, wanted))
            }
            (Expression::Operation(Conditional, parts, _), _) => match self.certain(&parts[0]) {
                Some(choice) => self.proves(&parts[if choice == Value::Bool(true) { 1 } else { 2 }], wanted),
                None => false,
            },
            (Expression::Loop(LoopKind::Exists, parts), true)
            | (Expression::Loop(LoopKind::All, parts), false) => self
                .fewest_steps(&parts.list, vec![(&parts.body, Value::Bool(wanted))])
                .is_some_and(|steps| steps > 0),
            (Expression::Operation(In, parts, _), true) => self.proves_among(&parts[0], &parts[1]),
            (Expression::Operation(operator, parts, _), _) if parts.len() == 2 => {
                self.proves_comparison(*operator, &parts[0], &parts[1], wanted)
            }
            _ => false,
        }
    }

    /// For `hex(3, 4) in unit.path`, and `'woods' in unit.path.map(h, h.terrain)`.
    fn proves_among(&mut self, item: &Expression, list: &Expression) -> bool {
        let Some(item) = self.certain(item) else { return false };
        let fewest = match list {
            Expression::Loop(LoopKind::Map, parts) => {
                self.fewest_steps(&parts.list, vec![(&parts.body, item)])
            }
            _ => self.fewest_steps(list, vec![(&Expression::Item, item)]),
        };
        fewest.is_some_and(|steps| steps > 0)
    }

    fn proves_comparison(
        &mut self,
        operator: Operator,
        left: &Expression,
        right: &Expression,
        wanted: bool,
    ) -> bool {
        match (operator, wanted) {
            (Greater, true) | (LessEquals, false) => self.is_always(left, Greater, right),
            (GreaterEquals, true) | (Less, false) => self.is_always(left, GreaterEquals, right),
            (Less, true) | (GreaterEquals, false) => self.is_always(right, Greater, left),
            (LessEquals, true) | (Greater, false) => self.is_always(right, GreaterEquals, left),
            (NotEquals, true) | (Equals, false) => {
                self.is_always(left, Greater, right) || self.is_always(right, Greater, left)
            }
            _ => false,
        }
    }

    /// Whether even the least that a figure can be is over a limit that does not turn on the way.
    fn is_always(&mut self, figure: &Expression, over: Operator, limit: &Expression) -> bool {
        let Some(limit) = self.certain(limit) else { return false };
        let Some(least) = self.least(figure) else { return false };
        operate(over, &[least, limit], Type::Bool).is_ok_and(|is_over| is_over == Value::Bool(true))
    }

    /// The least that a number is on any way.
    fn least(&mut self, figure: &Expression) -> Option<Value> {
        if let Some(value) = self.certain(figure) {
            return Some(value);
        }
        let is_not_negative = |value: &Value| value.number() >= Some(0.0);
        match figure {
            Expression::Name(name, owner) if ["spent", "spent_this_turn"].contains(&name.name) => {
                let unit = self.own_way(&owner[0])?;
                self.scope.facts.lightest_way(unit, |step| Some(step.cost)).map(Value::count)
            }
            Expression::Operation(Size, list, _) => self.fewest_steps(&list[0], Vec::new()).map(Value::count),
            Expression::Operation(ToDouble, inner, _) => {
                Some(Value::Double(self.least(&inner[0])?.number()?))
            }
            Expression::Operation(operator, parts, _) if parts.len() == 2 => {
                let left = self.least(&parts[0])?;
                let right = match *operator {
                    Add => self.least(&parts[1])?,
                    Subtract => self.certain(&parts[1])?,
                    Multiply if is_not_negative(&left) => self.least(&parts[1]).filter(is_not_negative)?,
                    Divide => self.certain(&parts[1]).filter(is_not_negative)?,
                    _ => return None,
                };
                operate(*operator, &[left, right], Type::Number).ok()
            }
            _ => None,
        }
    }

    /// The fewest steps that pass every test on any way. `None` unless `list` is the judged unit's path, or is
    /// filtered from it.
    fn fewest_steps<'e>(&mut self, list: &'e Expression, mut tests: Vec<Test<'e>>) -> Option<u32> {
        let unit = match list {
            Expression::Loop(LoopKind::Filter, parts) => {
                tests.push((&parts.body, Value::Bool(true)));
                return self.fewest_steps(&parts.list, tests);
            }
            Expression::Name(name, _) if name.name == "path" && name.owner() == Some(Type::Action) => {
                self.scope.judged()?
            }
            Expression::Name(name, owner) if name.name == "path" => self.own_way(&owner[0])?,
            _ => return None,
        };
        let facts = self.scope.facts;
        facts.lightest_way(unit, |step| {
            for (test, wanted) in &tests {
                self.scope.item = Value::Hex(step.to, Some(step.from));
                if !self.certain(test)?.equals(wanted) {
                    return Some(0);
                }
            }
            Some(1)
        })
    }

    /// The judged unit, if that is what `owner` names.
    fn own_way(&mut self, owner: &Expression) -> Option<&'a Counter> {
        let unit = self.scope.judged()?;
        if self.certain(owner)? == Value::Unit(unit.key) { Some(unit) } else { None }
    }
}
