//! Runs a checked expression, on a budget.

use super::expression::Operator::{And, Conditional, Or};
use super::expression::{Expression, Loop, LoopKind};
use super::operations::{RunError, operate};
use super::readings::as_read_from_save;
use super::scope::Scope;
use super::value::Value;
use super::vocabulary::{FAR, Lookup, Name};

/// The steps that a name costs if it may search the army or the map.
const SEARCH: usize = 40;
/// A search takes longer in a large battle, so it also costs the move's budget one step for so many units.
const UNITS_A_STEP: usize = 4;

impl Scope<'_> {
    pub fn holds(&mut self, expression: &Expression) -> Result<bool, RunError> {
        Ok(self.value(expression)? == Value::Bool(true))
    }

    fn spend(&mut self, steps: usize) -> Result<(), RunError> {
        self.facts.spend_for_club_rule(steps);
        self.budget = self.budget.checked_sub(steps).ok_or(RunError::OverBudget)?;
        Ok(())
    }

    fn values(&mut self, expressions: &[Expression]) -> Result<Vec<Value>, RunError> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    pub fn value(&mut self, expression: &Expression) -> Result<Value, RunError> {
        let value = match expression {
            Expression::Constant(value) => value.clone(),
            Expression::Item => self.item.clone(),
            Expression::List(items) => Value::List(self.values(items)?),
            Expression::Name(name, arguments) => {
                let arguments = self.values(arguments)?;
                if name.searches() {
                    self.spend(SEARCH)?;
                    self.facts.spend_for_club_rule(self.facts.scenario.units.len() / UNITS_A_STEP);
                }
                let value = self.read(name, &arguments);
                if self.facts.is_save() { as_read_from_save(self, name, value) } else { value }
            }
            Expression::Operation(And, both, _) => {
                Value::Bool(self.holds(&both[0])? && self.holds(&both[1])?)
            }
            Expression::Operation(Or, both, _) => Value::Bool(self.holds(&both[0])? || self.holds(&both[1])?),
            Expression::Operation(Conditional, parts, _) => {
                let branch = if self.holds(&parts[0])? { 1 } else { 2 };
                self.value(&parts[branch])?
            }
            Expression::Operation(operator, arguments, of) => {
                operate(*operator, &self.values(arguments)?, *of)?
            }
            Expression::Loop(kind, parts) => self.repeat(*kind, parts)?,
        };
        self.spend(if let Value::List(items) = &value { 1 + items.len() } else { 1 })?;
        Ok(value)
    }

    /// A name's value. A field of a unit or a hex that is not there is blank.
    fn read(&self, name: &Name, arguments: &[Value]) -> Value {
        let owner = arguments.first();
        let unit = owner.and_then(|owner| self.unit(owner));
        match (name.read, unit, owner, self.deed) {
            (Lookup::Global(read) | Lookup::Army(read), ..) => read(self),
            (Lookup::Function(_, call), ..) => call(self, arguments),
            (Lookup::Unit(read), Some(unit), ..) => read(self, unit),
            (Lookup::OwnUnit(read), Some(unit), ..) if unit.side == self.facts.side => read(self, unit),
            (Lookup::Hex(read), _, Some(Value::Hex(hex, from)), _) => read(self, *hex, *from),
            (Lookup::Action(read), .., Some(deed)) => read(self, deed),
            _ if name.name == "distance" => Value::Int(FAR),
            _ => Value::blank(name.value_type),
        }
    }

    fn repeat(&mut self, kind: LoopKind, Loop { list, body }: &Loop) -> Result<Value, RunError> {
        let Value::List(items) = self.value(list)? else { return Ok(Value::Nothing) };
        let mut kept = Vec::new();
        for item in items {
            self.item = item;
            match (kind, self.value(body)?) {
                (LoopKind::Map, value) => kept.push(value),
                (LoopKind::Exists, Value::Bool(true)) => return Ok(Value::Bool(true)),
                (LoopKind::All, Value::Bool(false)) => return Ok(Value::Bool(false)),
                (_, Value::Bool(true)) => kept.push(self.item.clone()),
                _ => {}
            }
        }
        Ok(match kind {
            LoopKind::Map | LoopKind::Filter => Value::List(kept),
            LoopKind::ExistsOne => Value::Bool(kept.len() == 1),
            LoopKind::Exists => Value::Bool(false),
            LoopKind::All => Value::Bool(true),
        })
    }
}
