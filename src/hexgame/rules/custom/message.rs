//! Writes the values of expressions into a rule's message.

use super::compile::Template;
use super::expression::Expression;
use super::operations::RunError;
use super::scope::Scope;
use super::value::Value;
use crate::hexgame::rules::{Mention, Message, Part};

pub fn fill_in(scope: &mut Scope, template: &Template) -> Result<Message, RunError> {
    let mut message = Message::default();
    for (text, expression) in template {
        message = message.then(text);
        if let Some(expression) = expression {
            message = write(scope, message, expression)?;
        }
    }
    Ok(message)
}

/// Adds an expression's value. A figure that comes from an enemy's rough strength is shown to be rough.
fn write(scope: &mut Scope, message: Message, expression: &Expression) -> Result<Message, RunError> {
    scope.has_rough_figure.set(false);
    let value = scope.value(expression)?;
    if !scope.has_rough_figure.get() {
        return Ok(write_value(scope, message, &value));
    }
    if let (Expression::Name(name, _), Value::Int(men)) = (expression, &value)
        && name.name == "strength"
    {
        // As the game's own map writes it: 6XX.
        let digits = men.to_string();
        return Ok(message.then(format!("{}{}", &digits[..1], "X".repeat(digits.len() - 1))));
    }
    let has_number = match &value {
        Value::List(items) => items.iter().any(|item| item.number().is_some()),
        single => single.number().is_some(),
    };
    let message = if has_number { message.then("about ") } else { message };
    Ok(write_value(scope, message, &value))
}

fn write_value(scope: &Scope, mut message: Message, value: &Value) -> Message {
    match value {
        Value::Bool(value) => message.then(if *value { "yes" } else { "no" }),
        Value::Int(number) => message.then(number.to_string()),
        Value::Double(number) => message.then(format!("{number:.1}").trim_end_matches(".0")),
        Value::Text(text) => message.then(crate::input::printable(text)),
        Value::Hex(hex, _) => message.then(hex.to_string()),
        Value::Unit(_) => {
            message.0.extend(scope.unit(value).map(|unit| Part::Unit(Mention::of(unit))));
            message
        }
        Value::List(items) if !items.is_empty() => {
            for (place, item) in items.iter().enumerate() {
                let joint = match place {
                    0 => "",
                    _ if place + 1 == items.len() => " and ",
                    _ => ", ",
                };
                message = write_value(scope, message.then(joint), item);
            }
            message
        }
        Value::List(_) | Value::Nothing => message.then("none"),
    }
}
