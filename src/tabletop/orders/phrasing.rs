//! Reads one written order into its fields: "Dragons move forward 3 wheel left 45" or "result f1 loses 2".

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use crate::input::words::{self, Slip, Token, key};
use crate::input::{nearest, one_of};
use crate::tabletop::Book;
use crate::tabletop::scenario::Scenario;

/// No name runs to more words.
pub const MAX_NAME: usize = 12;

/// The steps that take a length, an angle or a place.
const STEPS: [&str; 7] = ["forward", "back", "left", "right", "to", "wheel", "turn"];
/// The fields whose value is another unit.
const UNIT_FIELDS: [&str; 3] = ["target", "with", "general"];
/// The fields whose value is the next word.
const VALUE_FIELDS: [&str; 8] = ["claim", "loses", "strength", "facing", "at", "spacing", "count", "abreast"];
/// Words that add nothing to an order.
const FILLERS: [&str; 7] = ["and", "then", "inches", "paces", "degrees", "the", "hex"];
/// Words that are read as one.
const PHRASES: [&[&str]; 3] = [&["about", "face"], &["follow", "up"], &["come", "on", "line"]];
const SYNONYMS: [(&str, &str); 7] = [
    ("follows", "follow"),
    ("comes", "come"),
    ("forwards", "forward"),
    ("backward", "back"),
    ("backwards", "back"),
    ("eliminated", "lost"),
    ("destroyed", "lost"),
];

/// A word as the order's JSON would have it: "Follow-up," is `follow_up`.
pub fn keyword(text: &str) -> String {
    let word = text.trim_end_matches([',', '.', ':', ';', '!']).to_lowercase().replace('-', "_");
    match SYNONYMS.iter().find(|(synonym, _)| *synonym == word) {
        Some((_, usual)) => (*usual).into(),
        None => word,
    }
}

/// A line's words, with each phrase made one word: "about face" is "about-face".
pub fn words_of(line: &str) -> Vec<Token> {
    let mut tokens = words::table_tokens(line);
    for phrase in PHRASES {
        let is_phrase =
            |run: &[Token]| run.iter().map(|token| keyword(&token.text)).eq(phrase.iter().copied());
        if let Some(start) = tokens.windows(phrase.len()).position(is_phrase) {
            tokens[start].text = phrase.join("-");
            tokens.drain(start + 1..start + phrase.len());
        }
    }
    tokens
}

fn number(text: &str) -> Option<Value> {
    if let Ok(whole) = text.parse::<i64>() {
        return Some(whole.into());
    }
    let decimal: f64 = text.parse().ok()?;
    if decimal.is_finite() { Some(decimal.into()) } else { None }
}

/// A place, a number, or failing those a word.
fn value(token: &Token) -> Value {
    let text = token.text.trim_start_matches('(').trim_end_matches([',', '.', ';', '"', ')', '°']);
    if let Some((x, y)) = text.split_once(',')
        && let (Some(x), Some(y)) = (number(x), number(y))
    {
        return json!([x, y]);
    }
    number(text).unwrap_or_else(|| keyword(&token.text).into())
}

fn missing_value(field: &Token) -> Slip {
    Slip { column: field.column, cause: format!("\"{:.60}\" needs a value after it", field.text) }
}

/// Takes the word after `field` as its value.
fn take_value(field: &Token, rest: &mut &[Token]) -> Result<Value, Slip> {
    rest.split_off_first().map(value).ok_or_else(|| missing_value(field))
}

/// Takes the next word, if it is this one.
fn take_word(word: &str, rest: &mut &[Token]) -> bool {
    let is_next = rest.first().is_some_and(|next| keyword(&next.text) == word);
    if is_next {
        *rest = &rest[1..];
    }
    is_next
}

/// Takes what follows a step's name. "Wheel left 45" is a wheel of -45.
fn take_amount(step: &Token, rest: &mut &[Token]) -> Result<Value, Slip> {
    if take_word("left", rest) {
        return Ok(take_value(step, rest)?.as_f64().map(|angle| -angle).into());
    }
    take_word("right", rest);
    take_value(step, rest)
}

/// The words that one game's orders may use.
pub struct Phrasebook<'a> {
    /// Each unit's id, under the key of its id and of its name.
    names: BTreeMap<String, BTreeSet<&'a str>>,
    verbs: Vec<&'static str>,
    pub flags: Vec<&'static str>,
}

impl<'a> Phrasebook<'a> {
    pub fn new<B: Book>(scenario: &'a Scenario<B>) -> Self {
        let mut names = BTreeMap::<_, BTreeSet<_>>::new();
        for unit in &scenario.units {
            for name in std::iter::once(&unit.id).chain(&unit.name) {
                names.entry(key(name)).or_default().insert(&*unit.id);
            }
        }
        Self {
            names,
            verbs: B::VERBS.iter().map(|verb| verb.name).chain(["result"]).collect(),
            flags: B::FLAGS.iter().map(|flag| flag.word).collect(),
        }
    }

    /// The ids of the units whose id or name has this key.
    pub fn ids_under(&self, key: &str) -> Option<&BTreeSet<&'a str>> {
        self.names.get(key)
    }

    /// The verb that a word is a form of: "moves", "rallies".
    pub fn verb(&self, text: &str) -> Option<&'static str> {
        let typed = keyword(text);
        let is_form_of = |verb: &&str| {
            matches!(typed.strip_prefix(verb), Some("" | "s" | "es"))
                || verb.strip_suffix('y').is_some_and(|stem| typed == format!("{stem}ies"))
        };
        self.verbs.iter().copied().find(is_form_of)
    }

    /// Whether these words open with the name of a unit, or of several.
    pub fn opens_with_unit(&self, mut words: &[Token]) -> bool {
        !matches!(self.take_unit(&mut words), Ok(None))
    }

    /// Takes the longest run of words that names a unit, and returns its id. Takes nothing if there is none.
    fn take_unit(&self, rest: &mut &[Token]) -> Result<Option<&'a str>, Slip> {
        let mut words = *rest;
        loop {
            for length in (1..=words.len().min(MAX_NAME)).rev() {
                let typed: Vec<_> =
                    words[..length].iter().map(|token| token.text.trim_end_matches(',')).collect();
                let Some(ids) = self.names.get(&key(&typed.join(" "))) else { continue };
                if ids.len() > 1 {
                    let cause = format!("this may mean {}; write the id", one_of(ids));
                    return Err(Slip { column: words[0].column, cause });
                }
                *rest = &words[length..];
                return Ok(ids.first().copied());
            }
            if !take_word("the", &mut words) {
                return Ok(None);
            }
        }
    }

    /// Takes the unit that must follow `field`.
    fn require_unit(&self, field: &Token, rest: &mut &[Token]) -> Result<&'a str, Slip> {
        match (self.take_unit(rest)?, rest.first()) {
            (Some(id), _) => Ok(id),
            (None, Some(next)) => Err(self.unknown_unit(next)),
            (None, None) => Err(missing_value(field)),
        }
    }

    fn unknown_unit(&self, Token { text, column, .. }: &Token) -> Slip {
        let hint = nearest(text, self.names.keys().map(String::as_str));
        Slip { column: *column, cause: format!("there is no unit \"{text:.60}\"{hint}") }
    }

    fn unknown_verb(&self, Token { text, column, .. }: &Token) -> Slip {
        let hint = nearest(text, self.verbs.iter().copied());
        Slip { column: *column, cause: format!("expected {}{hint}", one_of(&self.verbs)) }
    }

    /// The order's fields, as a turn file would give them. The unit may come before the verb or after it.
    pub fn order(&self, mut rest: &[Token]) -> Result<Map<String, Value>, Slip> {
        let Some(first) = rest.first() else {
            return Err(Slip { column: 1, cause: "expected a unit and an order".into() });
        };
        let mut unit = self.take_unit(&mut rest)?;
        take_word("then", &mut rest);
        let Some(typed_verb) = rest.split_off_first() else {
            return Err(Slip { column: first.column, cause: "expected an order after the unit".into() });
        };
        let Some(verb) = self.verb(&typed_verb.text) else {
            let was_meant_for_verb = unit.is_some() || self.opens_with_unit(rest);
            return Err(if was_meant_for_verb {
                self.unknown_verb(typed_verb)
            } else {
                self.unknown_unit(first)
            });
        };
        if unit.is_none() {
            unit = self.take_unit(&mut rest)?;
        }
        let mut fields = Map::new();
        if let Some(id) = unit {
            fields.insert("unit".into(), id.into());
        }
        fields.insert("do".into(), verb.into());
        self.add_details(verb, rest, &mut fields)?;
        Ok(fields)
    }

    /// Reads all that follows the unit and the verb.
    fn add_details(
        &self,
        verb: &str,
        mut rest: &[Token],
        fields: &mut Map<String, Value>,
    ) -> Result<(), Slip> {
        // After these verbs, "left" and "right" say which way, and are not steps.
        let takes_steps = !["face", "come_on_line"].contains(&verb);
        let mut steps = Vec::new();
        while let Some(token) = rest.first() {
            if !fields.contains_key("target")
                && let Some(target) = self.take_unit(&mut rest)?
            {
                fields.insert("target".into(), target.into());
                continue;
            }
            rest = &rest[1..];
            let leads_to_a_word = rest.first().is_some_and(|next| !value(next).is_array());
            let word = keyword(&token.text);
            let (field, value) = match word.as_str() {
                filler if FILLERS.contains(&filler) => continue,
                "to" | "into" if leads_to_a_word => continue,
                "at" | "against" if leads_to_a_word => {
                    ("target", self.require_unit(token, &mut rest)?.into())
                }
                step @ ("about_face" | "contact") => {
                    steps.push(json!(step));
                    continue;
                }
                step if takes_steps && STEPS.contains(&step) => {
                    let amount = take_amount(token, &mut rest)?;
                    steps.push(json!({step: amount}));
                    continue;
                }
                flag if self.flags.contains(&flag) => (flag, true.into()),
                field if UNIT_FIELDS.contains(&field) => (field, self.require_unit(token, &mut rest)?.into()),
                field if VALUE_FIELDS.contains(&field) || fields.contains_key("as") => {
                    (field, take_value(token, &mut rest)?)
                }
                // The first word that stands by itself says how: "form column", "result routed".
                _ => ("as", value(token)),
            };
            fields.insert(field.into(), value);
        }
        if !steps.is_empty() {
            fields.insert("steps".into(), steps.into());
        }
        Ok(())
    }
}
