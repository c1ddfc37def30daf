//! Typed reading of a document. A reader that returns `None` has recorded a fault.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rustc_hash::FxHashSet;
use strum::VariantNames;

use super::causes::Causes;
use super::value::Value;
use super::{limits, nearest, one_of};
use crate::geometry::Hex;

/// One of a fixed set of words.
pub trait Word: FromStr + VariantNames {}

impl<T: FromStr + VariantNames> Word for T {}

/// A map, as far as reading a hex needs to know it.
pub trait HexArea {
    /// The corner opposite (0, 0).
    fn last_hex(&self) -> Hex;
}

/// One value of a document.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) value: &'a Value,
    pub(super) causes: &'a Causes,
}

impl<'a> Node<'a> {
    pub fn fault(self, cause: impl Display) {
        self.causes.record(self.value, cause.to_string());
    }

    /// Records a fault, and gives up reading this value.
    pub fn refuse<T>(self, cause: impl Display) -> Option<T> {
        self.fault(cause);
        None
    }

    fn expected<T>(self, what: impl Display) -> Option<T> {
        let found = match self.value {
            Value::Null => "null".into(),
            Value::Bool(value) => value.to_string(),
            Value::Number(value) => format!("{:.30}", value.to_string()),
            Value::Text(text) => format!("the text \"{text:.60}\""),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Object(_) => "an object".into(),
        };
        self.refuse(format!("expected {what}, found {found}"))
    }

    fn child(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }

    pub fn flag(self) -> Option<bool> {
        match self.value {
            Value::Bool(value) => Some(*value),
            _ => self.expected("true or false"),
        }
    }

    pub fn number<T: TryFrom<i64> + Into<i64> + Copy + Display>(self, range: RangeInclusive<T>) -> Option<T> {
        let least = *range.start();
        let most = *range.end();
        if let Some(number) = self.value.as_whole_number()
            && (least.into()..=most.into()).contains(&number)
        {
            return T::try_from(number).ok();
        }
        self.expected(format_args!("a whole number from {least} to {most}"))
    }

    pub fn text(self) -> Option<&'a str> {
        match self.value {
            Value::Text(text) => Some(text),
            _ => self.expected("text in quotes"),
        }
    }

    /// For a part that another reader will check.
    pub fn to_json(self) -> serde_json::Value {
        match self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(value) => (*value).into(),
            Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
            Value::Number(number) => (*number).into(),
            Value::Text(text) => (**text).into(),
            Value::List(items) => items.iter().map(|item| self.child(item).to_json()).collect(),
            Value::Object(fields) => {
                fields.iter().map(|(name, value)| (name.to_string(), self.child(value).to_json())).collect()
            }
        }
    }

    /// An id or a name: one short line.
    pub fn name(self) -> Option<String> {
        match self.text()? {
            text if text.trim().is_empty() => self.refuse("this may not be blank"),
            text if text.chars().count() > limits::NAME => {
                self.refuse(format!("this is over the limit of {} characters", limits::NAME))
            }
            text if text.contains(char::is_control) => {
                self.refuse("this may not hold line breaks or control characters")
            }
            text => Some(text.into()),
        }
    }

    pub fn word<T: Word>(self) -> Option<T> {
        self.key_word(self.text()?)
    }

    /// Reads the key that this value stands under.
    pub fn key_word<T: Word>(self, key: &str) -> Option<T> {
        key.parse().ok().or_else(|| self.not_among(key, T::VARIANTS))
    }

    pub fn not_among<T>(self, found: &str, choices: &[impl AsRef<str>]) -> Option<T> {
        let choices = choices.iter().map(AsRef::as_ref);
        let hint = nearest(found, choices.clone());
        self.refuse(format!("expected {}, found \"{found:.60}\"{hint}", one_of(choices)))
    }

    pub fn hex(self, map: &impl HexArea) -> Option<Hex> {
        match self.value {
            Value::List(items) if items.len() == 2 => self.hex_of(&items[0], &items[1], map),
            _ => self.expected("a hex such as [12, 4]"),
        }
    }

    /// `[x, y, word]`
    pub fn hex_and<T: Word>(self, map: &impl HexArea) -> Option<(Hex, T)> {
        match self.value {
            Value::List(items) if items.len() == 3 => {
                // Both are read before either is used, so that the faults of both are recorded.
                let hex = self.hex_of(&items[0], &items[1], map);
                let word = self.child(&items[2]).word();
                Some((hex?, word?))
            }
            _ => self.expected("a hexside such as [12, 4, \"se\"]"),
        }
    }

    fn hex_of(self, x: &Value, y: &Value, map: &impl HexArea) -> Option<Hex> {
        let coordinate = |value: &Value| i32::try_from(value.as_whole_number()?).ok();
        let (Some(x), Some(y)) = (coordinate(x), coordinate(y)) else {
            return self.refuse("a hex is two whole numbers, such as [12, 4]");
        };
        match on_map(Hex::new(x, y), map) {
            Ok(hex) => Some(hex),
            Err(cause) => self.refuse(cause),
        }
    }

    pub fn items(self, most: usize) -> Option<impl Iterator<Item = Self> + use<'a>> {
        match self.value {
            Value::List(items) if items.len() > most => {
                self.refuse(format!("this lists {}, over the limit of {most}", items.len()))
            }
            Value::List(items) => Some(items.iter().map(move |item| self.child(item))),
            _ => self.expected("a list in [ ]"),
        }
    }

    /// Reads every item, even after one fails.
    pub fn list<T>(self, most: usize, read: impl FnMut(Self) -> Option<T>) -> Option<Vec<T>> {
        let items: Vec<Option<T>> = self.items(most)?.map(read).collect();
        items.into_iter().collect()
    }

    /// An object whose keys are data.
    pub fn entries(self) -> Option<Vec<(&'a str, Self)>> {
        let Value::Object(fields) = self.value else { return self.expected("an object in { }") };
        let mut keys = FxHashSet::default();
        let mut entries = Vec::with_capacity(fields.len());
        for (key, value) in fields {
            if keys.insert(key) {
                entries.push((&**key, self.child(value)));
            } else {
                self.child(value).fault("this is given twice, and one of the two would be lost");
            }
        }
        Some(entries)
    }

    /// An object with fixed fields. Those that `read` does not ask for are faults.
    pub fn object<T>(self, read: impl FnOnce(&mut Fields<'a>) -> Option<T>) -> Option<T> {
        let mut fields = Fields { node: self, unread: self.entries()?, asked: Vec::new() };
        let value = read(&mut fields);
        for (name, node) in fields.unread {
            node.unknown(name, &fields.asked);
        }
        value
    }

    fn unknown(self, name: &str, known: &[&str]) {
        let hint = nearest(name, known.iter().copied());
        if known.is_empty() {
            self.fault("unknown field; none is expected here");
        } else if hint.is_empty() {
            self.fault(format!("unknown field; expected {}", one_of(known)));
        } else {
            self.fault(format!("unknown field{hint}"));
        }
    }

    /// Writes this value over `defaults`, whose shape it must have. `word_lists` are the sets of words that a list
    /// may hold: see [`choices_for`].
    pub fn overlay(self, defaults: &mut serde_json::Value, word_lists: &[&[&str]]) {
        use serde_json::Value as Json;
        let value = match defaults {
            Json::Object(fields) => {
                for (name, node) in self.entries().unwrap_or_default() {
                    match fields.get_mut(name) {
                        Some(field) => node.overlay(field, word_lists),
                        None => node.unknown(name, &fields.keys().map(String::as_str).collect::<Vec<_>>()),
                    }
                }
                return;
            }
            Json::Bool(_) => self.flag().map(Json::from),
            Json::Number(_) => self.number(0..=limits::SETTING).map(Json::from),
            Json::Array(default) => {
                let choices = choices_for(default, word_lists);
                self.list(limits::NAME, |item| item.text_among(choices)).map(Json::from)
            }
            Json::String(_) | Json::Null => self.name().map(Json::from),
        };
        if let Some(value) = value {
            *defaults = value;
        }
    }

    fn text_among(self, choices: &[&str]) -> Option<&'a str> {
        let text = self.text()?;
        if choices.contains(&text) { Some(text) } else { self.not_among(text, choices) }
    }
}

/// The words that a list may hold: the word list that its default is taken from, or else the last word list.
fn choices_for<'w>(default: &[serde_json::Value], word_lists: &[&'w [&'w str]]) -> &'w [&'w str] {
    let first = default.first().and_then(serde_json::Value::as_str).unwrap_or_default();
    let own_list = word_lists.iter().find(|list| list.contains(&first));
    own_list.or(word_lists.last()).copied().unwrap_or_default()
}

/// The hex, or why it is off the map.
pub fn on_map(hex: Hex, map: &impl HexArea) -> Result<Hex, String> {
    let corner = map.last_hex();
    if (0..=corner.x).contains(&hex.x) && (0..=corner.y).contains(&hex.y) {
        Ok(hex)
    } else {
        Err(format!("{hex} is off the map, which runs from (0, 0) to {corner}"))
    }
}

pub fn check_side_names(node: Node) -> Option<[String; 2]> {
    match <[String; 2]>::try_from(node.list(limits::NAME, Node::name)?) {
        Err(_) => node.refuse("name exactly two sides, such as [\"french\", \"allied\"]"),
        Ok(sides) if sides[0] == sides[1] => node.refuse("the two sides need different names"),
        Ok(sides) if sides.iter().any(|side| side == "umpire" || side == "public") => {
            node.refuse("\"umpire\" and \"public\" name views of a report, so a side needs another name")
        }
        Ok(sides) => Some(sides),
    }
}

/// An object's fields, each of which can be taken once.
pub struct Fields<'a> {
    pub node: Node<'a>,
    unread: Vec<(&'a str, Node<'a>)>,
    /// The names that the reader knows, from which a misspelt one gets its hint.
    asked: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    /// `null` counts as left out.
    pub fn optional(&mut self, name: &'static str) -> Option<Node<'a>> {
        self.asked.push(name);
        let index = self.unread.iter().position(|(key, _)| *key == name)?;
        let (_, node) = self.unread.swap_remove(index);
        if matches!(node.value, Value::Null) { None } else { Some(node) }
    }

    pub fn required(&mut self, name: &'static str) -> Option<Node<'a>> {
        self.optional(name).or_else(|| self.node.refuse(format!("\"{name}\" is missing")))
    }

    /// False if it is left out.
    pub fn flag(&mut self, name: &'static str) -> bool {
        self.optional(name).and_then(Node::flag).unwrap_or(false)
    }

    pub fn has(&self, name: &str) -> bool {
        self.unread.iter().any(|(key, _)| *key == name)
    }

    /// Writes the fields not yet read over `defaults`, which must have them.
    pub fn overlay_rest(&mut self, defaults: &mut serde_json::Value, word_lists: &[&[&str]]) {
        let mut names: Vec<_> =
            defaults.as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect();
        names.retain(|name| !self.asked.contains(&name.as_str()));
        for (name, node) in std::mem::take(&mut self.unread) {
            match defaults.get_mut(name) {
                Some(value) => node.overlay(value, word_lists),
                None => {
                    let mut known: Vec<_> = names.iter().map(String::as_str).collect();
                    known.extend(&self.asked);
                    node.unknown(name, &known);
                }
            }
        }
    }

    /// For when an earlier fault leaves it unclear which fields belong.
    pub fn skip_rest(&mut self) {
        self.unread.clear();
    }

    /// Checks `format`, which may be left out. `$schema` is for editors.
    pub fn format_1(&mut self) {
        self.unread.retain(|(name, _)| *name != "$schema");
        if let Some(node) = self.optional("format")
            && node.value.as_whole_number() != Some(1)
        {
            node.expected::<()>("1, the only format that this arbiter reads");
        }
    }
}
