//! A rulebook is data: the checks that apply, each with its clause, level and settings.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::Level;
use crate::formats::{Refusal, nearest, one_of};
use crate::rules::{self, Check, Rule, Terms};

const COMMON: &str = "common";

/// A book may extend those before it.
const BUILT_IN: [(&str, &str); 2] = [
    (COMMON, include_str!("../../config/rulebooks/common.toml")),
    ("battleground", include_str!("../../config/rulebooks/battleground.toml")),
];

static RESOLVED: LazyLock<Map<String, Value>> = LazyLock::new(|| {
    let mut books = Map::new();
    for (name, text) in BUILT_IN {
        let mut own: Map<String, Value> = toml::from_str(text).expect("a built-in book is valid TOML");
        let bases = own.shift_remove("extends").unwrap_or_default();
        own.insert("name".into(), name.into());
        let mut book = Value::Object(own);
        for base in bases.as_array().into_iter().flatten().filter_map(Value::as_str) {
            fill_from(&mut book, &books[base]);
        }
        books.insert(name.into(), book);
    }
    books
});

pub struct Rulebook {
    pub name: String,
    pub title: String,
    pub terms: Terms,
    pub rules: Vec<BookRule>,
    /// Clauses with a heading and no text, and their subjects.
    pub missing: Vec<(String, String)>,
    resolved: Value,
}

pub struct BookRule {
    pub rule: &'static Rule,
    pub clause: String,
    pub level: Level,
    pub settings: Map<String, Value>,
    pub check: Box<dyn Check>,
}

impl Rulebook {
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.into_iter().map(|(name, _)| name).filter(|name| *name != COMMON)
    }

    /// `file` is the scenario that asked for it.
    pub fn built_in(file: &str, name: &str) -> Result<Self, Refusal> {
        let Some(book) = RESOLVED.get(name).filter(|_| name != COMMON) else {
            let hint = nearest(name, Self::names());
            let cause = format!("expected {}, found \"{name}\"{hint}", one_of(Self::names()));
            return Err(Refusal::of(file, "rulebook", cause));
        };
        Self::from_value(book.clone()).map_err(|error| Refusal::of(name, "", error))
    }

    /// The whole book with nothing left to look up, for a game to keep.
    pub fn to_toml(&self) -> String {
        toml::to_string(&self.resolved).expect("a book holds only what TOML can")
    }

    /// Reads what [`Self::to_toml`] wrote.
    pub fn from_stored(text: &str) -> anyhow::Result<Self> {
        Ok(Self::from_value(toml::from_str(text)?)?)
    }

    fn from_value(resolved: Value) -> Result<Self, serde_json::Error> {
        #[derive(Deserialize)]
        struct Book {
            name: String,
            title: String,
            terms: Terms,
            #[serde(default)]
            missing: Map<String, Value>,
            rules: Map<String, Value>,
        }
        #[derive(Deserialize)]
        struct Entry {
            clause: String,
            level: Option<Level>,
            #[serde(flatten)]
            settings: Map<String, Value>,
        }

        let book = Book::deserialize(&resolved)?;
        let mut entries = Vec::new();
        for (id, entry) in book.rules {
            let unknown = || serde::de::Error::custom(format!("no check has the id \"{id}\""));
            let rule = *rules::ALL.iter().find(|rule| rule.id == id).ok_or_else(unknown)?;
            let Entry { clause, level, settings } = serde_json::from_value(entry)?;
            let check = (rule.load)(settings.clone().into())?;
            entries.push(BookRule {
                rule,
                clause,
                level: level.unwrap_or(Level::Violation),
                settings,
                check,
            });
        }
        let subject =
            |(clause, subject): (String, Value)| (clause, subject.as_str().unwrap_or_default().to_owned());
        let missing = book.missing.into_iter().map(subject).collect();
        Ok(Self { name: book.name, title: book.title, terms: book.terms, rules: entries, missing, resolved })
    }

    /// The rule's explanation, with this book's numbers in it.
    pub fn explain(&self, entry: &BookRule) -> String {
        let mut pieces = entry.rule.explanation.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (name, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
            let term = || self.resolved.pointer(&format!("/terms/{}", name.replace('.', "/")));
            match entry.settings.get(name).or_else(term) {
                Some(Value::Array(words)) => text += &one_of(words.iter().filter_map(Value::as_str)),
                Some(value) => text += &value.to_string(),
                None => text += &format!("{{{name}}}"),
            }
            text += rest;
        }
        text
    }
}

impl BookRule {
    /// Whether it is one of the checks that every book has, and no club's clause.
    pub fn is_common(&self) -> bool {
        RESOLVED[COMMON]["rules"].get(self.rule.id).is_some()
    }
}

/// Adds whatever `base` has and `book` lacks.
fn fill_from(book: &mut Value, base: &Value) {
    let (Value::Object(book), Value::Object(base)) = (book, base) else { return };
    for (name, value) in base {
        match book.get_mut(name) {
            Some(own) => fill_from(own, value),
            None => drop(book.insert(name.clone(), value.clone())),
        }
    }
}
