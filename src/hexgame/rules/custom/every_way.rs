//! Proves that a rule is broken whichever way a unit went.
//!
//! The ways are too many to try. But a rule that asks whether a path holds a step of some kind, or how many, or what
//! it cost, is broken by all of them if it is broken by the way with the fewest. Anything else is not proved.

use cel::common::ast::operators::*;

use super::compile::Expression;
use super::evaluate::{Scope, operate};
use super::readings::{Guesses, Reading};
use super::value::{Type, Value};
use crate::hexgame::rules::prelude::*;

/// Steps for one proof, which tries a few hundred hexes.
const BUDGET: usize = 100_000;

/// A step counts if the expression gives this value for it.
type Test<'e> = (&'e Expression, Value);

impl<'a> Scope<'a> {
    pub(super) fn holds_on_every_way(&self, when: &Expression) -> bool {
        // Any other action may have come before the unit had gone all the way.
        let is_way_over = matches!(self.deed, None | Some(Deed::Move(_) | Deed::Melee { .. }));
        let mut scope = self.again(Reading::Likeliest);
        scope.budget = BUDGET;
        is_way_over && scope.proves(when, true)
    }

    /// `None` if it turns on the way, or cannot be worked out.
    fn certain(&mut self, expression: &Expression) -> Option<Value> {
        self.guesses = Guesses::default();
        let value = self.value(expression).ok()?;
        if self.guesses.way { None } else { Some(value) }
    }

    /// Whether a condition is `wanted` on every way.
    fn proves(&mut self, condition: &Expression, wanted: bool) -> bool {
        if let Some(value) = self.certain(condition) {
            return value == Value::Bool(wanted);
        }
        match (condition, wanted) {
            (Expression::Operation(LOGICAL_NOT, inner, _), _) => self.proves(&inner[0], !wanted),
            (Expression::Operation(LOGICAL_AND, both, _), true)
            | (Expression::Operation(LOGICAL_OR, both, _), false) => {
                both.iter().all(|part| self.proves(part, wanted))
            }
            (Expression::Operation(LOGICAL_AND | LOGICAL_OR, both, _), _) => {
                both.iter().any(|part| self.proves(part, wanted))
            }
            (Expression::Operation(CONDITIONAL, parts, _), _) => match self.certain(&parts[0]) {
                Some(choice) => self.proves(&parts[if choice == Value::Bool(true) { 1 } else { 2 }], wanted),
                None => false,
            },
            (Expression::Loop("exists", parts), true) | (Expression::Loop("all", parts), false) => {
                self.fewest_steps(&parts[0], vec![(&parts[1], Value::Bool(wanted))]) > Some(0)
            }
            (Expression::Operation(IN, parts, _), true) => self.proves_among(&parts[0], &parts[1]),
            (Expression::Operation(operator, parts, _), _) if parts.len() == 2 => {
                self.proves_comparison(operator, &parts[0], &parts[1], wanted)
            }
            _ => false,
        }
    }

    /// For `hex(3, 4) in unit.path`, and `'woods' in unit.path.map(h, h.terrain)`.
    fn proves_among(&mut self, item: &Expression, list: &Expression) -> bool {
        let Some(item) = self.certain(item) else { return false };
        let fewest = match list {
            Expression::Loop("map", parts) => self.fewest_steps(&parts[0], vec![(&parts[1], item)]),
            _ => self.fewest_steps(list, vec![(&Expression::Item, item)]),
        };
        fewest > Some(0)
    }

    fn proves_comparison(
        &mut self,
        operator: &str,
        left: &Expression,
        right: &Expression,
        wanted: bool,
    ) -> bool {
        match (operator, wanted) {
            (GREATER, true) | (LESS_EQUALS, false) => self.is_always(left, GREATER, right),
            (GREATER_EQUALS, true) | (LESS, false) => self.is_always(left, GREATER_EQUALS, right),
            (LESS, true) | (GREATER_EQUALS, false) => self.is_always(right, GREATER, left),
            (LESS_EQUALS, true) | (GREATER, false) => self.is_always(right, GREATER_EQUALS, left),
            (NOT_EQUALS, true) | (EQUALS, false) => {
                self.is_always(left, GREATER, right) || self.is_always(right, GREATER, left)
            }
            _ => false,
        }
    }

    /// Whether even the least that a figure can be is over a limit that does not turn on the way.
    fn is_always(&mut self, figure: &Expression, over: &str, limit: &Expression) -> bool {
        let Some(limit) = self.certain(limit) else { return false };
        let Some(least) = self.least(figure) else { return false };
        operate(over, &[least, limit], Type::Bool).is_ok_and(|is_over| is_over == Value::Bool(true))
    }

    /// The least that a number is on any way.
    fn least(&mut self, figure: &Expression) -> Option<Value> {
        if let Some(value) = self.certain(figure) {
            return Some(value);
        }
        let is_positive = |value: &Value| value.number() >= Some(0.0);
        match figure {
            Expression::Name(name, owner) if ["spent", "spent_this_turn"].contains(&name.name) => {
                let unit = self.own_way(&owner[0])?;
                self.facts.lightest_way(unit, |step| Some(step.cost)).map(Value::count)
            }
            Expression::Operation("size", list, _) => {
                self.fewest_steps(&list[0], Vec::new()).map(Value::count)
            }
            Expression::Operation("double", inner, _) => {
                Some(Value::Double(self.least(&inner[0])?.number()?))
            }
            Expression::Operation(operator, parts, _) if parts.len() == 2 => {
                let left = self.least(&parts[0])?;
                let right = match *operator {
                    ADD => self.least(&parts[1])?,
                    SUBSTRACT => self.certain(&parts[1])?,
                    MULTIPLY if is_positive(&left) => self.least(&parts[1]).filter(is_positive)?,
                    DIVIDE => self.certain(&parts[1]).filter(is_positive)?,
                    _ => return None,
                };
                operate(operator, &[left, right], Type::Number).ok()
            }
            _ => None,
        }
    }

    /// The fewest steps that pass every test on any way. `None` unless `list` is the judged unit's path, or is filtered from it.
    fn fewest_steps<'e>(&mut self, list: &'e Expression, mut tests: Vec<Test<'e>>) -> Option<u32> {
        let unit = match list {
            Expression::Loop("filter", parts) => {
                tests.push((&parts[1], Value::Bool(true)));
                return self.fewest_steps(&parts[0], tests);
            }
            Expression::Name(name, _) if name.name == "path" && name.owner() == Some(Type::Action) => {
                self.judged()?
            }
            Expression::Name(name, owner) if name.name == "path" => self.own_way(&owner[0])?,
            _ => return None,
        };
        let facts = self.facts;
        facts.lightest_way(unit, |step| {
            for (test, wanted) in &tests {
                self.item = Value::Hex(step.to, Some(step.from));
                if !self.certain(test)?.equals(wanted) {
                    return Some(0);
                }
            }
            Some(1)
        })
    }

    /// The judged unit, if that is what `owner` names.
    fn own_way(&mut self, owner: &Expression) -> Option<&'a Counter> {
        let unit = self.judged()?;
        if self.certain(owner)? == Value::Unit(unit.key) { Some(unit) } else { None }
    }
}
