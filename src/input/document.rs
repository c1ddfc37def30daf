//! A parsed JSON or TOML file that gathers faults as it is read.
//!
//! Derived deserialisers stop at the first fault, and a map drops a repeated key without a word.

use std::cell::{Cell, RefCell};
use std::fmt::{self, Write};

use rustc_hash::FxHashMap;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::slips::slips_in;
use super::text::text_of;
use super::{Node, Refusal, limits};

#[derive(Debug)]
pub(super) enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(Box<str>),
    List(Box<[Value]>),
    Object(Box<[(Box<str>, Value)]>),
}

/// Causes by the address of the value at fault. Places are worked out only if there are any.
type Causes = FxHashMap<*const Value, Vec<String>>;

pub struct Document {
    file: String,
    root: Box<Value>,
    causes: RefCell<Causes>,
    /// Those past [`MAX_PLACES`].
    unplaced: Cell<usize>,
}

/// More than a refusal lists, because faults are not found in the order of the file.
const MAX_PLACES: usize = 20 * limits::FAULTS;

/// Whether parsing this JSON could take more memory than a request may.
pub fn has_too_many_values(json: &[u8]) -> bool {
    json.len() > limits::VALUES && json.iter().filter(|byte| b",[{".contains(byte)).count() > limits::VALUES
}

fn check_toml_size(file: &str, bytes: &[u8]) -> Result<(), Refusal> {
    if bytes.len() > limits::TOML_BYTES {
        return Err(Refusal::of(
            file,
            "",
            format!("this is over the limit of {} MiB", limits::TOML_BYTES >> 20),
        ));
    }
    Ok(())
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

impl Document {
    pub fn json(file: &str, bytes: &[u8]) -> Result<Self, Refusal> {
        Self::parse(file, bytes, |text| {
            if has_too_many_values(text.as_bytes()) {
                parse_json::<IgnoredAny>(file, text)?;
                return Err(Refusal::of(
                    file,
                    "",
                    format!("this is over the limit of {} values", limits::VALUES),
                ));
            }
            parse_json(file, text)
        })
    }

    /// JSON with any number of values, because a large map lists a million hexes.
    pub fn scenario(file: &str, bytes: &[u8]) -> Result<Self, Refusal> {
        Self::parse(file, bytes, |text| parse_json(file, text))
    }

    pub fn toml(file: &str, bytes: &[u8]) -> Result<Self, Refusal> {
        check_toml_size(file, bytes)?;
        Self::parse(file, bytes, |text| {
            toml::from_str(text).map_err(|error| {
                let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
                let index = before.matches('\n').count();
                let slips = text.lines().nth(index).and_then(slips_in);
                let cause = slips.as_deref().unwrap_or(error.message());
                Refusal::of(file, format!("line {}", index + 1), format!("this is not valid TOML: {cause}"))
            })
        })
    }

    fn parse(
        file: &str,
        bytes: &[u8],
        parser: impl FnOnce(&str) -> Result<Value, Refusal>,
    ) -> Result<Self, Refusal> {
        let text = text_of(file, bytes)?;
        Ok(Self {
            file: file.into(),
            root: Box::new(parser(&text)?),
            causes: RefCell::default(),
            unplaced: Cell::new(0),
        })
    }

    pub fn root(&self) -> Node<'_> {
        Node { value: &self.root, document: self }
    }

    pub(super) fn record(&self, value: &Value, cause: String) {
        let mut causes = self.causes.borrow_mut();
        if causes.len() == MAX_PLACES {
            return self.unplaced.set(self.unplaced.get() + 1);
        }
        let causes = causes.entry(value).or_default();
        if !causes.contains(&cause) {
            causes.push(cause);
        }
    }

    /// The faults so far, in the order of the file.
    pub fn refusal(&self) -> Refusal {
        let mut refusal = Refusal::default();
        if !self.causes.borrow().is_empty() {
            self.gather(&self.root, &mut String::new(), &mut refusal);
        }
        refusal.unlisted += self.unplaced.get();
        refusal
    }

    /// What was read, if nothing was at fault. A reader that returns `None` has recorded why.
    pub fn finish<T>(&self, read: Option<T>) -> Result<T, Refusal> {
        self.refusal().or(read)?.ok_or_else(|| Refusal::of(&self.file, "", "the file could not be read"))
    }

    fn gather(&self, value: &Value, place: &mut String, refusal: &mut Refusal) {
        for cause in self.causes.borrow().get(&std::ptr::from_ref(value)).into_iter().flatten() {
            refusal.add(&self.file, &place, cause);
        }
        let length = place.len();
        let mut descend = |step: fmt::Arguments, child| {
            let _ = place.write_fmt(step);
            self.gather(child, place, refusal);
            place.truncate(length);
        };
        match value {
            Value::List(items) => {
                (0..).zip(items).for_each(|(index, item)| descend(format_args!("[{index}]"), item));
            }
            Value::Object(fields) => {
                let dot = if length == 0 { "" } else { "." };
                fields.iter().for_each(|(name, field)| descend(format_args!("{dot}{name:.60}"), field));
            }
            _ => {}
        }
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

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Number(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Text(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        // A large map is a million pairs, and any spare room in each would add up.
        let mut items = Vec::with_capacity(2);
        while let Some(item) = access.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| access.next_entry().transpose()).collect::<Result<_, _>>().map(Value::Object)
    }
}
