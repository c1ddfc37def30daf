//! A rulebook is data: the checks that apply, each with its clause, level and settings.

mod built_in;
mod reading;
pub mod reference;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};

use self::reading::BookSource;
use crate::hexgame::model::Assumption;
use crate::hexgame::rules::{self, CelRule, Check, InSave, SHARED_SETTINGS, Terms};
use crate::input::{Refusal, nearest, one_of};
use crate::ruling::Level;

pub struct Rulebook {
    pub name: String,
    pub title: String,
    /// For a measured table: the built-in book whose game it is.
    pub table: Option<String>,
    /// These say what is formed, and so what has a zone of control.
    pub terms: Arc<Terms>,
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

pub struct BookRule {
    pub id: String,
    pub clause: String,
    pub level: Level,
    /// Victory points for each offending unit, once a file.
    pub penalty: u32,
    /// The built-in book that it comes from. `None` for a club's own.
    pub from: Option<String>,
    pub explanation: String,
    pub settings: Map<String, Value>,
    pub rests_on: Vec<Assumption>,
    pub turns_on_enemy_distance: bool,
    pub in_save: InSave,
    /// A borrowed rule keeps the terms of its own book.
    pub terms: Arc<Terms>,
    /// `None` for a term in prose, and for a rule that a tabletop game judges.
    pub check: Option<Box<dyn Check>>,
    is_for_table: bool,
}

/// A book with nothing left to look up.
#[derive(Deserialize)]
struct Resolved {
    name: String,
    title: String,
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
    pub fn built_in(file: &str, name: &str) -> Result<Self, Refusal> {
        let Some((resolved, source)) = built_in::book(name).filter(|_| name != built_in::COMMON) else {
            let hint = nearest(name, Self::names());
            return Err(Refusal::of(
                file,
                "rulebook",
                format!("expected {}, found \"{name}\"{hint}", one_of(Self::names())),
            ));
        };
        Self::build(name, resolved.clone(), source.as_bytes())
    }

    /// Reads a club's book, or what [`Self::to_toml`] wrote. `others` has the other books that it may extend.
    pub fn read(file: &str, bytes: &[u8], others: BookSource) -> Result<Self, Refusal> {
        Self::build(file, reading::resolve(file, bytes, others, 0)?, bytes)
    }

    /// The whole book with nothing left to look up, for a game to keep.
    pub fn to_toml(&self) -> String {
        format!(
            "complete = true\n{}",
            toml::to_string(&self.resolved).expect("a book holds only what TOML can")
        )
    }

    fn build(file: &str, resolved: Value, source: &[u8]) -> Result<Self, Refusal> {
        let book = Resolved::deserialize(&resolved).map_err(|error| Refusal::of(file, "", error))?;
        let (mut terms, mut refusal) = (BTreeMap::new(), Refusal::default());
        for (home, values) in &book.terms_of {
            let mut values = values.clone();
            for (id, name) in SHARED_SETTINGS {
                let own = book.rules.get(id).filter(|entry| entry["from"] == **home);
                if let Some(settings) = own.or_else(|| built_in::rule(id, Some(home))) {
                    values[name] = settings.clone();
                }
            }
            match Terms::deserialize(&values) {
                Ok(read) => drop(terms.insert(home.as_str(), (Arc::new(read), values))),
                Err(error) => refusal.add(file, "terms", error),
            }
        }
        let mut refusal = refusal.or(Refusal::default())?;
        let base =
            terms.get(&*book.base).ok_or_else(|| Refusal::of(file, "base", "the book has no such terms"))?;
        let mut rules = Vec::new();
        let table = built_in::is_table(&book.base).then(|| book.base.clone());
        for (id, entry) in &book.rules {
            let fits = match (entry["from"].as_str(), &table) {
                (Some(built_in::COMMON), Some(_)) => continue,
                (None, Some(_)) => entry.get("prose").is_some(),
                (Some(from), Some(table)) => from == table,
                (from, None) => !from.is_some_and(built_in::is_table),
            };
            if !fits {
                refusal.add(file, format_args!("rules.{id}"), "this rule is for another kind of game; a tabletop book takes only its own rules, and prose");
                continue;
            }
            let home = entry["from"]
                .as_str()
                .filter(|home| *home != built_in::COMMON)
                .and_then(|home| terms.get(home));
            match BookRule::build(id, entry, home.unwrap_or(base)) {
                Ok(rule) => rules.extend(rule),
                Err(cause) => refusal.add(file, format_args!("rules.{id}"), cause),
            }
        }
        let subject =
            |(clause, subject): (String, Value)| (clause, subject.as_str().unwrap_or_default().to_owned());
        refusal.or(Self {
            name: book.name,
            title: book.title,
            table,
            terms: base.0.clone(),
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
        (terms, term_values): &(Arc<Terms>, Value),
    ) -> anyhow::Result<Option<Self>> {
        let Entry { from, clause, level, penalty, reading, rest } = Entry::deserialize(entry)?;
        let Ok(level) = level.parse() else { return Ok(None) };
        let mut rule = Self {
            id: id.into(),
            clause,
            level,
            penalty,
            explanation: reading.unwrap_or_default(),
            settings: Map::new(),
            rests_on: Vec::new(),
            turns_on_enemy_distance: false,
            in_save: InSave::Judged,
            terms: terms.clone(),
            check: None,
            is_for_table: false,
            from,
        };
        if rule.from.as_deref().is_some_and(built_in::is_table) && !rest.contains_key("prose") {
            (rule.explanation, rule.settings) = (fill_in(&rule.explanation, &rest, term_values), rest);
            rule.is_for_table = true;
        } else if let Some(known) = rules::ALL.iter().find(|known| known.id == id && rule.from.is_some()) {
            let template = if rule.explanation.is_empty() { known.explanation } else { &rule.explanation };
            rule.explanation = fill_in(template, &rest, term_values);
            (rule.rests_on, rule.turns_on_enemy_distance) =
                (known.rests_on.into(), known.turns_on_enemy_distance);
            rule.in_save = known.in_save;
            (rule.check, rule.settings) = (Some((known.load)(rest.clone().into())?), rest);
        } else if let Some(prose) = rest.get("prose").and_then(Value::as_str) {
            rule.explanation = prose.into();
        } else {
            let custom = CelRule::compile(&rest, level == Level::Note)
                .map_err(|faults| anyhow::anyhow!(faults.join("; ")))?;
            rule.settings = rest.get("settings").and_then(Value::as_object).cloned().unwrap_or_default();
            rule.explanation =
                format!("{} {}", fill_in(&rule.explanation, &rule.settings, term_values), custom.describe())
                    .trim()
                    .into();
            (rule.rests_on, rule.turns_on_enemy_distance) = custom.dependencies();
            rule.in_save = custom.in_save;
            rule.check = Some(Box::new(custom));
        }
        Ok(Some(rule))
    }

    /// Whether it is a term in prose, which the umpire rules on.
    pub fn is_by_hand(&self) -> bool {
        self.check.is_none() && !self.is_for_table
    }

    /// Whether it is one of the checks that every book has, and no club's clause.
    pub fn is_common(&self) -> bool {
        self.from.as_deref() == Some(built_in::COMMON) || (self.is_for_table && self.clause == "game")
    }

    /// Each clause that it covers. "Road 1, 3-4" is Road 1, Road 3 and Road 4.
    pub fn clauses(&self) -> Vec<String> {
        let (mut section, mut clauses) = ("", Vec::new());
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
