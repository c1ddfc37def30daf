//! Makes a [`Rulebook`] of a resolved book, and checks each of its rules.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::built_in::{self, COMMON, TableBook};
use super::{BookRule, HexChecks, Rulebook};
use crate::input::Refusal;

const OTHER_GAME: &str =
    "this rule is for another kind of game; a tabletop book takes only its own rules, and prose";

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

pub fn build(
    file: &str,
    resolved: Value,
    source: &[u8],
    checks: &dyn HexChecks,
) -> Result<Rulebook, Refusal> {
    let book = Resolved::deserialize(&resolved).map_err(|error| Refusal::of(file, "", error))?;
    let terms_of = terms(file, &book, checks)?;
    let rules = rules(file, &book, &terms_of, checks)?;
    let clauses = book
        .clauses
        .into_iter()
        .map(|(clause, subject)| (clause, subject.as_str().unwrap_or_default().to_owned()));
    Ok(Rulebook {
        name: book.name,
        title: book.title,
        about: book.about,
        table: TableBook::named(&book.base),
        terms_of,
        base: book.base,
        rules,
        clauses: clauses.collect(),
        missing: book.missing,
        source: source.into(),
        resolved,
    })
}

/// The terms of each built-in book that this one draws on. The settings that several rules read are copied in
/// among them.
fn terms(file: &str, book: &Resolved, checks: &dyn HexChecks) -> Result<BTreeMap<String, Value>, Refusal> {
    let mut terms_of = BTreeMap::new();
    let mut refusal = Refusal::default();
    for (home, terms) in &book.terms_of {
        let mut terms = terms.clone();
        for (id, name) in checks.shared_settings().iter().copied() {
            let own = book.rules.get(id).filter(|entry| entry["from"] == **home);
            if let Some(settings) = own.or_else(|| built_in::rule(id, Some(home))) {
                terms[name] = settings.clone();
            }
        }
        if let Err(cause) = checks.check_terms(&terms) {
            refusal.add(file, "terms", cause);
        }
        terms_of.insert(home.clone(), terms);
    }
    refusal.or(terms_of)
}

/// The rules that are switched on.
fn rules(
    file: &str,
    book: &Resolved,
    terms_of: &BTreeMap<String, Value>,
    checks: &dyn HexChecks,
) -> Result<Vec<BookRule>, Refusal> {
    let Some(base) = terms_of.get_key_value(&book.base) else {
        return Err(Refusal::of(file, "base", "the book has no such terms"));
    };
    let table = TableBook::named(&book.base);
    let mut rules = Vec::new();
    let mut refusal = Refusal::default();
    for (id, entry) in &book.rules {
        let from = entry["from"].as_str();
        // The checks that every book has are for a hex map.
        if table.is_some() && from == Some(COMMON) {
            continue;
        }
        let is_for_this_game = match from {
            Some(home) => TableBook::named(home) == table,
            None => table.is_none() || entry.get("prose").is_some(),
        };
        if !is_for_this_game {
            refusal.add(file, format_args!("rules.{id}"), OTHER_GAME);
            continue;
        }
        // A rule borrowed from another club's book keeps that book's terms.
        let (terms_from, terms) = match from {
            Some(home) if home != COMMON => terms_of.get_key_value(home).unwrap_or(base),
            _ => base,
        };
        match BookRule::build(id, entry, terms_from, terms, checks) {
            Ok(rule) => rules.extend(rule),
            Err(cause) => refusal.add(file, format_args!("rules.{id}"), cause),
        }
    }
    refusal.or(rules)
}
