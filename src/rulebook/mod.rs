//! A rulebook is data: the checks that apply, each with its clause, level and settings.

mod built_in;
mod changes;
pub mod editing;
mod reading;
pub mod reference;
mod save_shows;
pub mod settings_in_words;
mod warnings;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

pub use self::reading::{BookSource, Subject};
pub use self::save_shows::SaveShows;
use crate::input::{Refusal, capital, nearest, one_of};
use crate::ruling::Level;

/// What reading a book needs to know of the checks for a hex map, which are code in a later layer.
pub trait HexChecks {
    fn ids(&self) -> Vec<&'static str>;
    /// Rules whose settings other rules read too, and the name that those go by in the terms.
    fn shared_settings(&self) -> &[(&str, &str)];
    fn check_terms(&self, terms: &Value) -> Result<(), String>;
    /// `None` if no check has this id.
    fn built_in(&self, id: &str, settings: &Map<String, Value>) -> Option<Result<Described, String>>;
    /// A club's own rule, or every fault in it.
    fn cel(&self, rule: &Map<String, Value>, level: Level) -> Result<Described, Vec<String>>;
}

/// What a check says of itself.
pub struct Described {
    pub explanation: String,
    pub save_shows: SaveShows,
    pub doubts: Doubts,
}

/// Why a club's rule may never apply. It is still loaded, since a stored game may have it.
#[derive(Clone, Default)]
pub struct Doubts {
    pub warnings: Vec<String>,
    /// The words that it compares with the side's name.
    pub sides_named: Vec<String>,
}

/// What the army that meets a rule's ending gets.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, strum::Display, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    MajorVictory,
    MinorVictory,
    Draw,
    MinorDefeat,
    MajorDefeat,
}

/// The clubs whose games are played on a measured table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum TableBook {
    Wtga,
    Lpe,
    Ddwg,
}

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
    /// Those that have a heading and no text.
    pub missing: Vec<String>,
    /// Exactly as it was written.
    pub source: Vec<u8>,
    resolved: Value,
}

#[derive(Clone)]
pub struct BookRule {
    pub id: String,
    pub clause: String,
    pub level: Level,
    /// Victory points for each offending unit, once a file.
    pub penalty: u32,
    /// Levels of victory for each move with a violation.
    pub penalty_levels: u32,
    /// For a rule that ends the game.
    pub ends_in: Option<Outcome>,
    pub doubts: Doubts,
    /// The built-in book that it comes from. `None` for a club's own.
    pub from: Option<String>,
    /// In words, for players.
    pub explanation: String,
    /// For a club's rule that has a wording of its own: what its code checks, in words.
    pub checked_as: Option<String>,
    pub settings: Map<String, Value>,
    /// `None` for a term in prose, and for a rule of a table.
    pub save_shows: Option<SaveShows>,
    /// The book whose terms it uses. A borrowed rule keeps those of its own.
    pub terms_from: String,
    pub judge: Judge,
}

/// Who or what applies a rule.
#[derive(Clone, PartialEq)]
pub enum Judge {
    /// It is a term in prose.
    Umpire,
    Table,
    HexCheck,
    /// A club's own rule, as it was written.
    Cel(Map<String, Value>),
}

/// A book with nothing left to look up.
#[derive(Deserialize)]
struct Resolved {
    name: String,
    title: String,
    #[serde(default)]
    about: String,
    /// Whose terms the book's own rules use.
    base: String,
    terms_of: Map<String, Value>,
    #[serde(default)]
    clauses: Map<String, Value>,
    #[serde(default)]
    missing: Vec<String>,
    rules: Map<String, Value>,
}

#[derive(Deserialize)]
struct Entry {
    from: Option<String>,
    clause: String,
    level: String,
    penalty: u32,
    #[serde(default)]
    penalty_levels: u32,
    ends_in: Option<Outcome>,
    reading: Option<String>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl Rulebook {
    pub fn names() -> impl Iterator<Item = &'static str> {
        built_in::names().filter(|name| *name != built_in::COMMON)
    }

    pub fn is_built_in(name: &str) -> bool {
        Self::names().any(|known| known == name)
    }

    /// `file` is what asked for it.
    pub fn built_in(file: &str, name: &str, checks: &dyn HexChecks) -> Result<Self, Refusal> {
        let Some((resolved, source)) = built_in::book(name).filter(|_| name != built_in::COMMON) else {
            let hint = nearest(name, Self::names());
            return Err(Refusal::of(
                file,
                "rulebook",
                format!("expected {}, found \"{name}\"{hint}", one_of(Self::names())),
            ));
        };
        Self::build(name, resolved.clone(), source.as_bytes(), checks)
    }

    /// Reads a club's book, or what [`Self::to_toml`] wrote. `others` has the other books that it may extend.
    pub fn read(
        file: &str,
        bytes: &[u8],
        others: BookSource,
        checks: &dyn HexChecks,
    ) -> Result<Self, Refusal> {
        let reader = reading::Reader { others, checks, depth: 0 };
        Self::build(file, reader.resolve(file, bytes)?, bytes, checks)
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
        Self::build(&self.name, resolved, &self.source, checks)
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

    fn build(file: &str, resolved: Value, source: &[u8], checks: &dyn HexChecks) -> Result<Self, Refusal> {
        let book = Resolved::deserialize(&resolved).map_err(|error| Refusal::of(file, "", error))?;
        let mut terms_of = BTreeMap::new();
        let mut refusal = Refusal::default();
        for (home, values) in &book.terms_of {
            let mut values = values.clone();
            for (id, name) in checks.shared_settings().iter().copied() {
                let own = book.rules.get(id).filter(|entry| entry["from"] == **home);
                if let Some(settings) = own.or_else(|| built_in::rule(id, Some(home))) {
                    values[name] = settings.clone();
                }
            }
            match checks.check_terms(&values) {
                Ok(()) => drop(terms_of.insert(home.clone(), values)),
                Err(cause) => refusal.add(file, "terms", cause),
            }
        }
        let mut refusal = refusal.or(Refusal::default())?;
        let base = terms_of
            .get_key_value(&book.base)
            .ok_or_else(|| Refusal::of(file, "base", "the book has no such terms"))?;
        let mut rules = Vec::new();
        let table = table_of(&book.base);
        for (id, entry) in &book.rules {
            let fits = match (entry["from"].as_str(), &table) {
                (Some(built_in::COMMON), Some(_)) => continue,
                (None, Some(_)) => entry.get("prose").is_some(),
                (from, table) => from.and_then(table_of) == *table,
            };
            if !fits {
                refusal.add(file, format_args!("rules.{id}"), "this rule is for another kind of game; a tabletop book takes only its own rules, and prose");
                continue;
            }
            let home = entry["from"]
                .as_str()
                .filter(|home| *home != built_in::COMMON)
                .and_then(|home| terms_of.get_key_value(home));
            let (terms_from, terms) = home.unwrap_or(base);
            match BookRule::build(id, entry, terms_from, terms, checks) {
                Ok(rule) => rules.extend(rule),
                Err(cause) => refusal.add(file, format_args!("rules.{id}"), cause),
            }
        }
        let subject =
            |(clause, subject): (String, Value)| (clause, subject.as_str().unwrap_or_default().to_owned());
        refusal.or(Self {
            name: book.name,
            title: book.title,
            about: book.about,
            table,
            terms_of,
            base: book.base,
            rules,
            clauses: book.clauses.into_iter().map(subject).collect(),
            missing: book.missing,
            source: source.into(),
            resolved,
        })
    }
}

impl BookRule {
    /// `None` if it is switched off.
    fn build(
        id: &str,
        entry: &Value,
        terms_from: &str,
        terms: &Value,
        checks: &dyn HexChecks,
    ) -> Result<Option<Self>, String> {
        let Entry { from, clause, level, penalty, penalty_levels, ends_in, reading, rest } =
            Entry::deserialize(entry).map_err(|error| error.to_string())?;
        let Ok(level) = level.parse() else { return Ok(None) };
        let reading = reading.unwrap_or_default();
        let prose = rest.get("prose").and_then(Value::as_str);
        let mut rule = Self {
            id: id.into(),
            clause,
            level,
            penalty,
            penalty_levels,
            ends_in,
            doubts: Doubts::default(),
            explanation: prose.unwrap_or_default().into(),
            checked_as: None,
            settings: Map::new(),
            save_shows: None,
            terms_from: terms_from.into(),
            judge: Judge::Umpire,
            from,
        };
        if rule.from.as_deref().and_then(table_of).is_some() && prose.is_none() {
            rule.explanation = fill_in(&reading, &rest, terms);
            rule.settings = rest;
            rule.judge = Judge::Table;
        } else if let Some(check) = rule.from.as_ref().and_then(|_| checks.built_in(id, &rest)).transpose()? {
            rule.explanation =
                fill_in(if reading.is_empty() { &check.explanation } else { &reading }, &rest, terms);
            rule.save_shows = Some(check.save_shows);
            rule.settings = rest;
            rule.judge = Judge::HexCheck;
        } else if prose.is_none() {
            let check = checks.cel(&rest, level).map_err(|faults| faults.join("; "))?;
            rule.settings = rest.get("settings").and_then(Value::as_object).cloned().unwrap_or_default();
            if reading.is_empty() {
                rule.explanation = check.explanation;
            } else {
                rule.explanation = fill_in(&reading, &rule.settings, terms);
                rule.checked_as = Some(check.explanation);
            }
            rule.save_shows = Some(check.save_shows);
            rule.doubts = check.doubts;
            rule.judge = Judge::Cel(rest);
        }
        Ok(Some(rule))
    }

    /// Its id, in words.
    pub fn title(&self) -> String {
        capital(&self.id.replace('-', " "))
    }

    pub fn first_sentence(&self) -> &str {
        self.explanation.split_inclusive(". ").next().unwrap_or_default().trim()
    }

    pub fn ends_game(&self) -> bool {
        matches!(&self.judge, Judge::Cel(values) if values.contains_key("ends_game_when"))
    }

    /// Whether it is a term in prose, which the umpire rules on.
    pub fn is_by_hand(&self) -> bool {
        self.judge == Judge::Umpire
    }

    /// What a save leaves unchecked, or why.
    pub fn unchecked_in_a_save(&self) -> Option<&'static str> {
        self.save_shows.and_then(SaveShows::gap)
    }

    /// Whether it is one of the checks that every book has, and no club's clause.
    pub fn is_common(&self) -> bool {
        self.from.as_deref() == Some(built_in::COMMON)
            || (self.judge == Judge::Table && self.clause == "game")
    }

    /// Each clause that it covers. "Road 1, 3-4" is Road 1, Road 3 and Road 4.
    pub fn clauses(&self) -> Vec<String> {
        let mut section = "";
        let mut clauses = Vec::new();
        for part in self.clause.split(',').map(str::trim) {
            let numbers;
            (section, numbers) = part.rsplit_once(' ').unwrap_or((section, part));
            let range = numbers
                .split_once('-')
                .and_then(|(first, last)| Some(first.parse::<u8>().ok()?..=last.parse().ok()?));
            let numbers = range
                .map_or(vec![numbers.to_owned()], |range| range.map(|number| number.to_string()).collect());
            clauses.extend(numbers.into_iter().map(|number| format!("{section} {number}").trim().to_owned()));
        }
        clauses
    }
}

fn complete_toml(resolved: &Value) -> String {
    format!("complete = true\n{}", toml::to_string(resolved).expect("a book holds only what TOML can"))
}

fn table_of(book: &str) -> Option<TableBook> {
    book.parse().ok()
}

/// Puts the book's numbers into an explanation.
fn fill_in(template: &str, settings: &Map<String, Value>, terms: &Value) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let value = |name: &str| {
            settings.get(name).or_else(|| terms.pointer(&format!("/{}", name.replace('.', "/"))))
        };
        text += &match piece.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
            Some((Value::Array(words), rest)) => one_of(words.iter().filter_map(Value::as_str)) + rest,
            Some((value, rest)) => format!("{value}{rest}"),
            None => format!("{{{piece}"),
        };
    }
    text
}
