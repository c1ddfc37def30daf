//! The words in which a request is refused. `serde` names Rust's types, so its errors are reworded here.
//!
//! `web/lib/forms.js` finds a form's field by a fault's place, and knows the words of [`missing`].

use std::fmt::Display;

use serde_json::Value;
use serde_path_to_error::Segment;

use crate::input::{Refusal, nearest, one_of};

/// What a fault gives as its file.
pub(super) const FILE: &str = "request";

const AN_OBJECT: &str = "an object in { }";

/// `place` is a path such as `players[0].name`, or empty for the whole request.
pub fn fault(place: &str, cause: impl Display) -> Refusal {
    Refusal::of(FILE, format!("{place:.200}"), cause)
}

/// For a field at the top of the request.
pub fn missing(field: &str) -> Refusal {
    missing_from("", field)
}

fn missing_from(place: &str, field: &str) -> Refusal {
    fault(place, format!("\"{field}\" is missing"))
}

pub fn not_among(place: &str, found: &str, choices: &[impl AsRef<str>]) -> Refusal {
    let choices = choices.iter().map(AsRef::as_ref);
    let hint = nearest(found, choices.clone());
    fault(place, format!("expected {}, found \"{found:.60}\"{hint}", one_of(choices)))
}

pub(super) fn not_an_object(request: &Value) -> Refusal {
    fault("", expected(AN_OBJECT, request))
}

pub(super) fn unknown_field(path: &serde_ignored::Path) -> Refusal {
    fault(&place_of(path), "unknown field")
}

fn place_of(path: &serde_ignored::Path) -> String {
    use serde_ignored::Path;
    match path {
        Path::Root => String::new(),
        Path::Seq { parent, index } => format!("{}[{index}]", place_of(parent)),
        Path::Map { parent, key } => place_of_field(&place_of(parent), key),
        Path::Some { parent } | Path::NewtypeStruct { parent } | Path::NewtypeVariant { parent } => {
            place_of(parent)
        }
    }
}

fn place_of_field(object: &str, field: &str) -> String {
    if object.is_empty() { format!("{field:.60}") } else { format!("{object}.{field:.60}") }
}

/// `request` is the whole of the JSON that gave the error.
pub(super) fn from_serde(error: &serde_path_to_error::Error<serde_json::Error>, request: &Value) -> Refusal {
    let message = error.inner().to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);

    let mut place = String::new();
    let mut value = request;
    for segment in error.path() {
        match segment {
            Segment::Seq { index } => {
                place = format!("{place}[{index}]");
                value = &value[index];
            }
            Segment::Map { key } | Segment::Enum { variant: key } => {
                // A null counts as left out.
                if value.get(key) == Some(&Value::Null) && !message.starts_with("unknown field") {
                    return missing_from(&place, key);
                }
                place = place_of_field(&place, key);
                value = &value[key];
            }
            Segment::Unknown => {}
        }
    }
    reword(message, &place, value)
}

/// `message` is what `serde` said of the `value` at `place`.
fn reword(message: &str, place: &str, value: &Value) -> Refusal {
    if let Some(field) = message.strip_prefix("missing field ") {
        return missing_from(place, field.trim_matches('`'));
    }
    if let Some(field) = message.strip_prefix("duplicate field ") {
        let place = place_of_field(place, field.trim_matches('`'));
        return fault(&place, "this is given twice, and one of the two would be lost");
    }
    let (complaint, wanted) = message.rsplit_once(", expected ").unwrap_or((message, ""));
    if let Some(word) = complaint.strip_prefix("unknown variant ") {
        // Such as "one of `draw`, `minor`, `major`".
        let choices: Vec<_> = wanted.split('`').skip(1).step_by(2).collect();
        return not_among(place, word.trim_matches('`'), &choices);
    }
    let cause = if complaint.starts_with("invalid ") && !wanted.is_empty() {
        expected(type_in_words(wanted), value)
    } else if message == "expected value" {
        expected("text in quotes", value)
    } else if message.starts_with("UUID parsing failed") {
        expected("an id", value)
    } else {
        format!("{:.300}", message.replace('`', "\""))
    };
    fault(place, cause)
}

/// What `serde` says that it expected, as a person would say it.
fn type_in_words(wanted: &str) -> &str {
    match wanted {
        "a string" => "text in quotes",
        "a boolean" => "true or false",
        "a sequence" => "a list in [ ]",
        "a map" => AN_OBJECT,
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" | "u64" | "usize" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        _ if wanted.contains("UUID") => "an id",
        _ if wanted.starts_with("struct ") || wanted.contains("enum ") => AN_OBJECT,
        _ => wanted,
    }
}

pub(super) fn expected(what: impl Display, found: &Value) -> String {
    let found = match found {
        Value::String(text) => format!("the text \"{text:.60}\""),
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Object(_) => "an object".into(),
        Value::Null | Value::Bool(_) | Value::Number(_) => found.to_string(),
    };
    format!("expected {what}, found {found}")
}
