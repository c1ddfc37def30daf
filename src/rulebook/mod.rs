//! A rulebook is data: the checks that apply, each with its clause, level and settings.
//!
//! `reading` lays a club's TOML over the books that it extends. That gives a *resolved* book: JSON with every rule and
//! number written out. `building` makes a [`Rulebook`] of it.

mod building;
mod built_in;
mod changes;
mod checks;
pub mod editing;
mod reading;
pub mod reference;
mod rule;
mod rule_reading;
mod save_shows;
pub mod settings_in_words;
mod warnings;

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use self::building::build;
pub use self::built_in::TableBook;
pub use self::checks::{Described, HexChecks, RuleSubject, RuleWarnings};
use self::reading::BookReader;
pub use self::reading::BookSource;
pub use self::rule::{BookRule, Judge, Outcome};
pub use self::save_shows::SaveShows;
use crate::input::{Refusal, nearest, one_of};

#[derive(Clone)]
pub struct Rulebook {
    pub name: String,
    pub title: String,
    /// What it is for, in a sentence or two. It may be empty.
    pub about: String,
    /// For a measured table: the built-in book whose game it is.
    pub table: Option<TableBook>,
    /// The definitions of each built-in book that it draws on, such as what is formed.
    pub terms_of: BTreeMap<String, Value>,
    /// The book whose terms its own rules use.
    pub base: String,
    /// Without those that are switched off.
    pub rules: Vec<BookRule>,
    /// Every clause of the club's text, with its subject.
    pub clauses: Vec<(String, String)>,
    /// The clauses that have a heading in the club's text, and nothing under it.
    pub missing: Vec<String>,
    /// Exactly as it was written.
    pub source: Vec<u8>,
    resolved: Value,
}

impl Rulebook {
    /// Those of the built-in books that a game may use.
    pub fn names() -> impl Iterator<Item = &'static str> {
        built_in::names().filter(|name| *name != built_in::COMMON)
    }

    pub fn is_built_in(name: &str) -> bool {
        Self::names().any(|known| known == name)
    }

    /// `file` is the one that named the book, and is blamed if there is none of that name.
    pub fn built_in(file: &str, name: &str, checks: &dyn HexChecks) -> Result<Self, Refusal> {
        if name != built_in::COMMON
            && let Some((resolved, source)) = built_in::book(name)
        {
            return build(name, resolved.clone(), source.as_bytes(), checks);
        }
        let hint = nearest(name, Self::names());
        let cause = format!("expected {}, found \"{name}\"{hint}", one_of(Self::names()));
        Err(Refusal::of(file, "rulebook", cause))
    }

    /// Reads a club's book, or what [`Self::to_toml`] wrote. `others` has the other books that it may extend.
    pub fn read(
        file: &str,
        bytes: &[u8],
        others: BookSource,
        checks: &dyn HexChecks,
    ) -> Result<Self, Refusal> {
        let reader = BookReader { others, checks, depth: 0 };
        build(file, reader.resolve(file, bytes)?, bytes, checks)
    }

    /// The same book with the rules that are off made violations, so that they can be described and offered.
    pub fn with_every_rule_on(&self, checks: &dyn HexChecks) -> Result<Self, Refusal> {
        let mut resolved = self.resolved.clone();
        for entry in resolved["rules"].as_object_mut().into_iter().flat_map(Map::values_mut) {
            if entry["level"] == "off" {
                entry["level"] = "violation".into();
            }
        }
        if resolved == self.resolved {
            return Ok(self.clone());
        }
        build(&self.name, resolved, &self.source, checks)
    }

    /// `None` if it is switched off, or not in this book.
    pub fn rule(&self, id: &str) -> Option<&BookRule> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    /// The whole book with nothing left to look up, for a game to keep.
    pub fn to_toml(&self) -> String {
        complete_toml(&self.resolved)
    }

    /// The same, with these rules switched off and nothing else changed but a built-in book's name.
    pub fn to_toml_without(&self, rules: &[String]) -> String {
        let mut resolved = self.resolved.clone();
        for rule in rules {
            resolved["rules"][rule]["level"] = "off".into();
        }
        if Self::is_built_in(&self.name) {
            resolved["name"] = format!("{}, with changes", self.name).into();
            resolved["title"] = format!("{}, with changes", self.title).into();
        }
        complete_toml(&resolved)
    }
}

fn complete_toml(resolved: &Value) -> String {
    format!("complete = true\n{}", toml::to_string(resolved).expect("a book holds only what TOML can"))
}
