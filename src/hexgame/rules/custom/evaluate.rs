//! Runs a checked expression, on a budget.

use std::cell::Cell;
use std::cmp::Ordering;

use cel::common::ast::operators::*;

use super::compile::Expression;
use super::readings::{Guesses, Reading};
use super::value::{Type, Value};
use super::vocabulary::{FAR, Lookup, Name};
use crate::hexgame::rules::prelude::*;
use crate::hexgame::rules::{Mention, Part};

/// Steps for one unit. A loop over a whole real army takes a few thousand.
const BUDGET: usize = 20_000;
/// What a name that may search the army or the map is charged.
const SEARCH: usize = 40;
/// The move's budget is also charged for the size of the battle, since a search takes longer in a large one.
const UNITS_A_STEP: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error("ran too long")]
    OverBudget,
    #[error("divided by zero or overflowed")]
    Arithmetic,
}

pub struct Scope<'a> {
    pub facts: Facts<'a>,
    /// The unit being judged. It may be a copy, as the unit was at the time.
    subject: Option<&'a Counter>,
    pub deed: Option<&'a Deed>,
    pub item: Value,
    pub budget: usize,
    pub reading: Reading,
    pub guesses: Guesses,
    /// The answer may turn on what the side does not surely know: a distant enemy, or an exact strength.
    pub turns_on_unseen: Cell<bool>,
    /// A strength was read of which the side knows only the first digit.
    pub has_rough_figure: Cell<bool>,
}

impl<'a> Scope<'a> {
    pub fn new(facts: Facts<'a>, subject: Option<&'a Counter>, deed: Option<&'a Deed>) -> Self {
        Self {
            facts,
            subject,
            deed,
            item: Value::Nothing,
            budget: BUDGET,
            reading: Reading::Likeliest,
            guesses: Guesses::default(),
            turns_on_unseen: Cell::new(false),
            has_rough_figure: Cell::new(false),
        }
    }

    /// A fresh scope for the same question.
    pub fn again(&self, reading: Reading) -> Self {
        Self { reading, ..Self::new(self.facts, self.subject, self.deed) }
    }

    pub fn look_as_far_as(&self, hexes: u32) {
        if self.facts.sure_range().is_some_and(|range| range < hexes) {
            self.turns_on_unseen.set(true);
        }
    }

    pub fn judged(&self) -> Option<&'a Counter> {
        self.subject
    }

    pub fn unit(&self, value: &Value) -> Option<&'a Counter> {
        let Value::Unit(key) = *value else { return None };
        match self.subject {
            Some(subject) if subject.key == key => Some(subject),
            _ => Some(self.facts.unit(key)),
        }
    }

    pub fn hex(&self, value: &Value) -> Option<Hex> {
        if let Value::Hex(hex, _) = value { Some(*hex) } else { self.unit(value).map(|unit| unit.at) }
    }

    pub fn holds(&mut self, expression: &Expression) -> Result<bool, Trouble> {
        Ok(self.value(expression)? == Value::Bool(true))
    }

    /// Goes on with an expression's value.
    pub fn write(&mut self, message: Message, expression: &Expression) -> Result<Message, Trouble> {
        self.has_rough_figure.set(false);
        let value = self.value(expression)?;
        if !self.has_rough_figure.get() {
            return Ok(self.write_value(message, &value));
        }
        Ok(match (expression, &value) {
            // As the game's own map writes it: 6XX.
            (Expression::Name(name, _), Value::Int(men)) if name.name == "strength" => {
                let digits = men.to_string();
                message.then(format!("{}{}", &digits[..1], "X".repeat(digits.len() - 1)))
            }
            (_, Value::Int(_) | Value::Double(_)) => self.write_value(message.then("about "), &value),
            (_, Value::List(items)) if items.iter().any(|item| item.number().is_some()) => {
                self.write_value(message.then("about "), &value)
            }
            _ => self.write_value(message, &value),
        })
    }

    fn write_value(&self, mut message: Message, value: &Value) -> Message {
        match value {
            Value::Bool(value) => message.then(if *value { "yes" } else { "no" }),
            Value::Int(number) => message.then(number.to_string()),
            Value::Double(number) => message.then(format!("{number:.1}").trim_end_matches(".0")),
            Value::Text(text) => message.then(crate::input::printable(text)),
            Value::Hex(hex, _) => message.then(hex.to_string()),
            Value::Unit(_) => {
                message.0.extend(self.unit(value).map(|unit| Part::Unit(Mention::of(unit))));
                message
            }
            Value::List(items) if !items.is_empty() => {
                for (place, item) in items.iter().enumerate() {
                    let joint = match place {
                        0 => "",
                        _ if place + 1 == items.len() => " and ",
                        _ => ", ",
                    };
                    message = self.write_value(message.then(joint), item);
                }
                message
            }
            Value::List(_) | Value::Nothing => message.then("none"),
        }
    }

    fn spend(&mut self, steps: usize) -> Result<(), Trouble> {
        self.facts.spend_steps(steps);
        self.budget = self.budget.checked_sub(steps).ok_or(Trouble::OverBudget)?;
        Ok(())
    }

    fn values(&mut self, expressions: &[Expression]) -> Result<Vec<Value>, Trouble> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    pub fn value(&mut self, expression: &Expression) -> Result<Value, Trouble> {
        let value = match expression {
            Expression::Constant(value) => value.clone(),
            Expression::Item => self.item.clone(),
            Expression::List(items) => Value::List(self.values(items)?),
            Expression::Name(name, arguments) => {
                let arguments = self.values(arguments)?;
                let searches = matches!(name.read, Lookup::Function(..) | Lookup::Army(_))
                    || matches!(name.of, Type::List(_));
                if searches || name.is_dear() {
                    self.spend(SEARCH)?;
                    self.facts.spend_steps(self.facts.scenario.units.len() / UNITS_A_STEP);
                }
                let value = self.read(name, &arguments);
                if self.facts.is_save() { self.as_read(name, value) } else { value }
            }
            Expression::Operation(LOGICAL_AND, both, _) => {
                Value::Bool(self.holds(&both[0])? && self.holds(&both[1])?)
            }
            Expression::Operation(LOGICAL_OR, both, _) => {
                Value::Bool(self.holds(&both[0])? || self.holds(&both[1])?)
            }
            Expression::Operation(CONDITIONAL, parts, _) => {
                let branch = if self.holds(&parts[0])? { 1 } else { 2 };
                self.value(&parts[branch])?
            }
            Expression::Operation(operator, arguments, of) => {
                operate(operator, &self.values(arguments)?, *of)?
            }
            Expression::Loop(kind, parts) => self.repeat(kind, &parts[0], &parts[1])?,
        };
        self.spend(if let Value::List(items) = &value { 1 + items.len() } else { 1 })?;
        Ok(value)
    }

    fn read(&self, name: &Name, arguments: &[Value]) -> Value {
        let (owner, unit) = (arguments.first(), arguments.first().and_then(|owner| self.unit(owner)));
        let value = match (name.read, owner) {
            (Lookup::Global(read) | Lookup::Army(read), _) => Some(read(self)),
            (Lookup::Function(_, call), _) => Some(call(self, arguments)),
            (Lookup::Unit(read), _) => unit.map(|unit| read(self, unit)),
            (Lookup::OwnUnit(read), _) => {
                unit.filter(|unit| unit.side == self.facts.side).map(|unit| read(self, unit))
            }
            (Lookup::Action(read), _) => self.deed.map(|deed| read(self, deed)),
            (Lookup::Hex(read), Some(Value::Hex(hex, from))) => Some(read(self, *hex, *from)),
            (Lookup::Hex(_), _) => None,
        };
        value.unwrap_or_else(|| if name.name == "distance" { Value::Int(FAR) } else { Value::blank(name.of) })
    }

    fn repeat(&mut self, kind: &str, list: &Expression, body: &Expression) -> Result<Value, Trouble> {
        let Value::List(items) = self.value(list)? else { return Ok(Value::Nothing) };
        let mut kept = Vec::new();
        for item in items {
            self.item = item;
            match (kind, self.value(body)?) {
                ("map", value) => kept.push(value),
                ("exists", Value::Bool(true)) => return Ok(Value::Bool(true)),
                ("all", Value::Bool(false)) => return Ok(Value::Bool(false)),
                (_, Value::Bool(true)) => kept.push(self.item.clone()),
                _ => {}
            }
        }
        Ok(match kind {
            "map" | "filter" => Value::List(kept),
            "exists_one" => Value::Bool(kept.len() == 1),
            _ => Value::Bool(kind == "all"),
        })
    }
}

pub fn operate(operator: &str, arguments: &[Value], of: Type) -> Result<Value, Trouble> {
    use Value::{Bool, Int, List, Text};
    let order = |a: &Value, b: &Value| match (a, b) {
        (Text(a), Text(b)) => a.cmp(b),
        _ => a.number().partial_cmp(&b.number()).unwrap_or(Ordering::Equal),
    };
    let or_blank = |value: Option<&Value>| value.cloned().unwrap_or(Value::blank(of));
    Ok(match (operator, arguments) {
        (LOGICAL_NOT, [Bool(value)]) => Bool(!value),
        (EQUALS, [a, b]) => Bool(a.equals(b)),
        (NOT_EQUALS, [a, b]) => Bool(!a.equals(b)),
        (LESS, [a, b]) => Bool(order(a, b).is_lt()),
        (LESS_EQUALS, [a, b]) => Bool(order(a, b).is_le()),
        (GREATER, [a, b]) => Bool(order(a, b).is_gt()),
        (GREATER_EQUALS, [a, b]) => Bool(order(a, b).is_ge()),
        (IN, [item, List(items)]) => Bool(items.iter().any(|other| other.equals(item))),
        (INDEX, [List(items), index]) => {
            or_blank(index.number().filter(|index| *index >= 0.0).and_then(|index| items.get(index as usize)))
        }
        ("first", [List(items)]) => or_blank(items.first()),
        ("size", [List(items)]) => Value::count(items.len()),
        ("sum", [List(items)]) => items.iter().try_fold(Int(0), |sum, item| arithmetic(ADD, &sum, item))?,
        ("min", [List(items)]) => or_blank(items.iter().min_by(|a, b| order(a, b))),
        ("max", [List(items)]) => or_blank(items.iter().max_by(|a, b| order(a, b))),
        ("min" | "max", _) => operate(operator, &[List(arguments.into())], of)?,
        ("int", [number]) => Int(number.number().unwrap_or_default() as i64),
        ("double", [number]) => Value::Double(number.number().unwrap_or_default()),
        ("startsWith", [Text(text), Text(part)]) => Bool(text.starts_with(part)),
        ("endsWith", [Text(text), Text(part)]) => Bool(text.ends_with(part)),
        ("contains", [Text(text), Text(part)]) => Bool(text.contains(part)),
        (NEGATE, [number]) => arithmetic(SUBSTRACT, &Int(0), number)?,
        (_, [a, b]) => arithmetic(operator, a, b)?,
        _ => Value::blank(of),
    })
}

/// As in CEL, whole numbers divide to a whole number. Unlike CEL, they mix with fractions.
fn arithmetic(operator: &str, a: &Value, b: &Value) -> Result<Value, Trouble> {
    let result = if let (&Value::Int(a), &Value::Int(b)) = (a, b) {
        match operator {
            ADD => a.checked_add(b),
            SUBSTRACT => a.checked_sub(b),
            MULTIPLY => a.checked_mul(b),
            DIVIDE => a.checked_div(b),
            _ => a.checked_rem(b),
        }
        .map(Value::Int)
    } else {
        let result = a.number().zip(b.number()).map(|(a, b)| match operator {
            ADD => a + b,
            SUBSTRACT => a - b,
            MULTIPLY => a * b,
            DIVIDE => a / b,
            _ => a % b,
        });
        result.filter(|result| result.is_finite()).map(Value::Double)
    };
    result.ok_or(Trouble::Arithmetic)
}
