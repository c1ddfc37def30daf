//! What each operator makes of its operands' values.

use std::cmp::Ordering;

use super::expression::Operator::{self, *};
use super::value::{Type, Value};

/// Why a rule gave no answer. It follows "the rule".
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("ran too long")]
    OverBudget,
    #[error("divided by zero or overflowed")]
    Arithmetic,
}

/// `of` is the type of the result. `&&`, `||` and `?:` are not here, since they do not work out every operand.
pub fn operate(operator: Operator, arguments: &[Value], of: Type) -> Result<Value, RunError> {
    use Value::{Bool, Int, List, Text};
    let order = |a: &Value, b: &Value| match (a, b) {
        (Text(a), Text(b)) => a.cmp(b),
        _ => a.number().partial_cmp(&b.number()).unwrap_or(Ordering::Equal),
    };
    let or_blank = |value: Option<&Value>| value.cloned().unwrap_or(Value::blank(of));
    Ok(match (operator, arguments) {
        (Not, [Bool(value)]) => Bool(!value),
        (Equals, [a, b]) => Bool(a.equals(b)),
        (NotEquals, [a, b]) => Bool(!a.equals(b)),
        (Less, [a, b]) => Bool(order(a, b).is_lt()),
        (LessEquals, [a, b]) => Bool(order(a, b).is_le()),
        (Greater, [a, b]) => Bool(order(a, b).is_gt()),
        (GreaterEquals, [a, b]) => Bool(order(a, b).is_ge()),
        (In, [item, List(items)]) => Bool(items.iter().any(|other| other.equals(item))),
        (Index, [List(items), index]) => {
            or_blank(index.number().filter(|index| *index >= 0.0).and_then(|index| items.get(index as usize)))
        }
        (First, [List(items)]) => or_blank(items.first()),
        (Size, [List(items)]) => Value::count(items.len()),
        (Sum, [List(items)]) => items.iter().try_fold(Int(0), |sum, item| arithmetic(Add, &sum, item))?,
        (Min, [List(items)]) => or_blank(items.iter().min_by(|a, b| order(a, b))),
        (Max, [List(items)]) => or_blank(items.iter().max_by(|a, b| order(a, b))),
        (Min | Max, _) => operate(operator, &[List(arguments.into())], of)?,
        (ToInt, [number]) => Int(number.number().unwrap_or_default() as i64),
        (ToDouble, [number]) => Value::Double(number.number().unwrap_or_default()),
        (StartsWith, [Text(text), Text(part)]) => Bool(text.starts_with(part)),
        (EndsWith, [Text(text), Text(part)]) => Bool(text.ends_with(part)),
        (Contains, [Text(text), Text(part)]) => Bool(text.contains(part)),
        (Negate, [number]) => arithmetic(Subtract, &Int(0), number)?,
        (_, [a, b]) => arithmetic(operator, a, b)?,
        _ => Value::blank(of),
    })
}

/// As in CEL, whole numbers divide to a whole number. Unlike CEL, they mix with fractions.
fn arithmetic(operator: Operator, a: &Value, b: &Value) -> Result<Value, RunError> {
    if let (&Value::Int(a), &Value::Int(b)) = (a, b) {
        let result = match operator {
            Add => a.checked_add(b),
            Subtract => a.checked_sub(b),
            Multiply => a.checked_mul(b),
            Divide => a.checked_div(b),
            _ => a.checked_rem(b),
        };
        return result.map(Value::Int).ok_or(RunError::Arithmetic);
    }
    let (Some(a), Some(b)) = (a.number(), b.number()) else { return Err(RunError::Arithmetic) };
    let result = match operator {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        Divide => a / b,
        _ => a % b,
    };
    if result.is_finite() { Ok(Value::Double(result)) } else { Err(RunError::Arithmetic) }
}
