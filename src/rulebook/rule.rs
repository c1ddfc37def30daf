//! One rule of a book, with its settings and its words for players.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::built_in::{self, TableBook};
use super::{HexChecks, RuleWarnings, SaveShows};
use crate::input::{capital, one_of};
use crate::ruling::Level;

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
    pub warnings: RuleWarnings,
    /// The built-in book that it comes from. `None` for a club's own.
    pub from: Option<String>,
    /// In words, for players.
    pub explanation: String,
    /// For a club's rule that has a wording of its own: what its code checks, in words.
    pub checked_as: Option<String>,
    pub settings: Map<String, Value>,
    /// How much of the rule a save can show. `None` for a term in prose, and for a rule of a table.
    pub save_shows: Option<SaveShows>,
    /// The book whose terms it uses. A borrowed rule keeps those of its own.
    pub terms_from: String,
    pub judge: Judge,
}

/// Who or what applies a rule.
#[derive(Clone, PartialEq)]
pub enum Judge {
    /// The rule is a term in prose.
    Umpire,
    /// The code of a tabletop book.
    Table,
    /// A built-in check for a hex map.
    HexCheck,
    /// A club's own rule, as it was written.
    Cel(Map<String, Value>),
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

impl Outcome {
    /// Such as "minor defeat".
    pub fn in_words(self) -> String {
        self.to_string().replace('_', " ")
    }
}

/// A rule as it stands in a resolved book.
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
    /// A built-in rule's settings, or the code and message of a club's own.
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl BookRule {
    /// `None` if it is switched off.
    pub(super) fn build(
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
            warnings: RuleWarnings::default(),
            explanation: prose.unwrap_or_default().into(),
            checked_as: None,
            settings: Map::new(),
            save_shows: None,
            terms_from: terms_from.into(),
            judge: Judge::Umpire,
            from,
        };
        let is_for_a_table = rule.from.as_deref().and_then(TableBook::named).is_some();
        let hex_check = || if rule.from.is_some() { checks.built_in(id, &rest) } else { None };
        if is_for_a_table && prose.is_none() {
            rule.explanation = fill_in(&reading, &rest, terms);
            rule.settings = rest;
            rule.judge = Judge::Table;
        } else if let Some(check) = hex_check().transpose()? {
            let template = if reading.is_empty() { &check.explanation } else { &reading };
            rule.explanation = fill_in(template, &rest, terms);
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
            rule.warnings = check.warnings;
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
            // A part that names no section is in the same one as the part before.
            let numbers;
            (section, numbers) = part.rsplit_once(' ').unwrap_or((section, part));
            for number in each_number(numbers) {
                clauses.push(format!("{section} {number}").trim().to_owned());
            }
        }
        clauses
    }
}

/// "3-4" is 3 and 4. Anything else, such as "2a", is one clause.
fn each_number(numbers: &str) -> Vec<String> {
    if let Some((first, last)) = numbers.split_once('-')
        && let (Ok(first), Ok(last)) = (first.parse::<u8>(), last.parse::<u8>())
    {
        return (first..=last).map(|number| number.to_string()).collect();
    }
    vec![numbers.to_owned()]
}

/// Puts the book's numbers into an explanation. `{hexes}` is a setting or a term, and `{short_range.rifle}` is a term
/// within another. Braces round anything else are left as they are.
fn fill_in(template: &str, settings: &Map<String, Value>, terms: &Value) -> String {
    let look_up =
        |name: &str| settings.get(name).or_else(|| terms.pointer(&format!("/{}", name.replace('.', "/"))));
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if let Some((name, rest)) = piece.split_once('}')
            && let Some(value) = look_up(name)
        {
            text += &match value {
                Value::Array(words) => one_of(words.iter().filter_map(Value::as_str)),
                other => other.to_string(),
            };
            text += rest;
        } else {
            text.push('{');
            text += piece;
        }
    }
    text
}
