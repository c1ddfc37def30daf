//! A parsed JSON or TOML file that gathers faults as it is read.
//!
//! It is for files that people type. A derived deserialiser would stop at the first fault, and would silently drop
//! a repeated key.

use serde::de::{DeserializeOwned, IgnoredAny};

use super::causes::Causes;
use super::slips::slips_in;
use super::value::Value;
use super::{Node, Refusal, limits, text_of};

pub struct Document {
    file: String,
    /// Boxed, because `causes` knows each value by its address.
    root: Box<Value>,
    causes: Causes,
}

/// Whether parsing this JSON could take more memory than a request may.
pub fn has_too_many_values(json: &[u8]) -> bool {
    json.len() > limits::VALUES && json.iter().filter(|byte| b",[{".contains(byte)).count() > limits::VALUES
}

fn over_the_limit(file: &str, limit: usize, unit: &str) -> Refusal {
    Refusal::of(file, "", format!("this is over the limit of {limit} {unit}"))
}

fn parse_json<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Refusal> {
    serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        let place = format!("line {}, column {}", error.line(), error.column());
        if cause.starts_with("recursion limit") {
            return Refusal::of(file, place, "lists and objects are nested over the limit of 127 deep");
        }
        Refusal::of(file, place, format!("this is not valid JSON: {cause}{}", advice(text, &error)))
    })
}

fn parse_toml(file: &str, text: &str) -> Result<Value, Refusal> {
    toml::from_str(text).map_err(|error| {
        let before_error = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line_index = before_error.matches('\n').count();
        let slips = text.lines().nth(line_index).and_then(slips_in);
        let cause = slips.as_deref().unwrap_or(error.message());
        Refusal::of(file, format!("line {}", line_index + 1), format!("this is not valid TOML: {cause}"))
    })
}

impl Document {
    pub fn json(file: &str, bytes: &[u8]) -> Result<Self, Refusal> {
        let text = text_of(file, bytes)?;
        if has_too_many_values(text.as_bytes()) {
            // A file that is no JSON at all is told so first.
            parse_json::<IgnoredAny>(file, &text)?;
            return Err(over_the_limit(file, limits::VALUES, "values"));
        }
        Ok(Self::new(file, parse_json(file, &text)?))
    }

    /// JSON with any number of values, because a large map lists a million hexes.
    pub fn scenario(file: &str, bytes: &[u8]) -> Result<Self, Refusal> {
        Ok(Self::new(file, parse_json(file, &text_of(file, bytes)?)?))
    }

    pub fn toml(file: &str, bytes: &[u8]) -> Result<Self, Refusal> {
        if bytes.len() > limits::TOML_BYTES {
            return Err(over_the_limit(file, limits::TOML_BYTES >> 20, "MiB"));
        }
        Ok(Self::new(file, parse_toml(file, &text_of(file, bytes)?)?))
    }

    fn new(file: &str, root: Value) -> Self {
        Self { file: file.into(), root: Box::new(root), causes: Causes::default() }
    }

    pub fn root(&self) -> Node<'_> {
        Node { value: &self.root, causes: &self.causes }
    }

    /// The faults so far, in the order of the file.
    pub fn refusal(&self) -> Refusal {
        self.causes.refusal(&self.file, &self.root)
    }

    /// What was read, if nothing was at fault. A reader that returns `None` has recorded why.
    pub fn finish<T>(&self, read: Option<T>) -> Result<T, Refusal> {
        let read = self.refusal().or(read)?;
        read.ok_or_else(|| Refusal::of(&self.file, "", "the file could not be read"))
    }
}

/// Word processors and mail clients change characters that look the same to a person.
fn advice(text: &str, error: &serde_json::Error) -> &'static str {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    if line.contains(['“', '”']) {
        "; this line has curly quotes, and JSON needs straight ones"
    } else if line.contains('\u{a0}') {
        "; this line has non-breaking spaces, and JSON needs plain ones"
    } else if error.is_eof() {
        "; the file may have been cut short"
    } else {
        ""
    }
}
