//! Written orders for a table: a unit, a verb, and then the order's fields as words and values.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::{Line, MAX_ORDERS, Move};
use crate::input::envelope::{self, OrderLines, UnitNamed, Wording};
use crate::input::sorting::{self, LineKind};
use crate::input::words;
use crate::input::{FAREWELLS, Place, Refusal, key, nearest, one_of, plain};
use crate::tabletop::Book;
use crate::tabletop::scenario::Scenario;

const STEPS: [&str; 7] = ["forward", "back", "left", "right", "to", "wheel", "turn"];
/// These name another unit.
const NAMING: [&str; 3] = ["target", "with", "general"];

/// Words that say how an order is carried out, and are rare in conversation.
const DETAILS: [&str; 11] = [
    "forward",
    "forwards",
    "backwards",
    "wheel",
    "contact",
    "claim",
    "loses",
    "column",
    "square",
    "line",
    "disordered",
];
/// No name runs to more words.
const MAX_NAME: usize = 12;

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

/// A word as typed, and its column.
type Token = (String, usize);
type Slip = (usize, String);

fn tokens(line: &str) -> Vec<Token> {
    let mut tokens = Vec::<Token>::new();
    let mut closer = None;
    let mut is_open = false;
    for (column, c) in (1..).zip(plain(line)) {
        let follows_comma = tokens.last().is_some_and(|(word, _)| {
            word.trim_start_matches('(').strip_suffix(',').is_some_and(|word| word.parse::<f64>().is_ok())
        });
        match (c, closer) {
            (c, Some(end)) if c == end => (closer, is_open) = (None, false),
            ('#' | '>', None) if !is_open => break,
            ('"' | '[', None) if !is_open => {
                closer = Some(if c == '[' { ']' } else { '"' });
                is_open = true;
                tokens.push((String::new(), column));
            }
            (' ', None) => is_open = false,
            // "12, 4" is one point.
            (c, _) if is_open || (follows_comma && c.is_ascii_digit()) => {
                is_open = true;
                tokens.last_mut().into_iter().for_each(|(word, _)| word.push(c));
            }
            (c, _) => {
                is_open = true;
                tokens.push((c.into(), column));
            }
        }
    }
    tokens
}

fn word((text, _): &Token) -> String {
    let word = text.trim_end_matches([',', '.', ':', ';', '!']).to_lowercase().replace('-', "_");
    SYNONYMS.iter().find(|(other, _)| *other == word).map_or(word, |(_, usual)| (*usual).into())
}

/// "about face" is "about-face".
fn join_phrases(mut tokens: Vec<Token>) -> Vec<Token> {
    for phrase in PHRASES {
        if let Some(start) =
            tokens.windows(phrase.len()).position(|run| run.iter().map(word).eq(phrase.iter().copied()))
        {
            tokens[start].0 = phrase.join("-");
            tokens.drain(start + 1..start + phrase.len());
        }
    }
    tokens
}

fn value(token: &Token) -> Value {
    let text = token.0.trim_start_matches('(').trim_end_matches([',', '.', ';', '"', ')', '°']);
    let number = |text: &str| {
        text.parse::<i64>().map(Value::from).ok().or(text
            .parse::<f64>()
            .ok()
            .filter(|n| n.is_finite())
            .map(Value::from))
    };
    let point = text.split_once(',').and_then(|(x, y)| Some(json!([number(x)?, number(y)?])));
    point.or(number(text)).unwrap_or_else(|| word(token).into())
}

struct Reader<'a> {
    file: &'a str,
    /// Each unit's id, under the key of its id and of its name.
    names: BTreeMap<String, BTreeSet<&'a str>>,
    verbs: Vec<&'static str>,
    flags: Vec<&'static str>,
    phases: &'static [&'static str],
    /// The last heading.
    phase: Option<String>,
    read: Move,
}

impl<'a> Reader<'a> {
    fn new<B: Book>(file: &'a str, scenario: &'a Scenario<B>) -> Self {
        let mut names = BTreeMap::<_, BTreeSet<_>>::new();
        for unit in &scenario.units {
            for name in [Some(&unit.id), unit.name.as_ref()].into_iter().flatten() {
                names.entry(key(name)).or_default().insert(&*unit.id);
            }
        }
        Self {
            file,
            names,
            verbs: B::VERBS.iter().map(|(verb, ..)| *verb).chain(["result"]).collect(),
            flags: B::OPTIONS.iter().map(|[_, word, _]| *word).collect(),
            phases: B::PHASES,
            phase: None,
            read: Move::default(),
        }
    }

    /// Takes the longest run of words that names a unit.
    fn unit(&self, rest: &mut &[Token]) -> Option<Result<Value, Slip>> {
        let named = |length: usize| {
            let typed = key(&rest[..length]
                .iter()
                .map(|(text, _)| text.trim_end_matches(','))
                .collect::<Vec<_>>()
                .join(" "));
            Some((length, self.names.get(&typed)?))
        };
        let Some((length, ids)) = (1..=rest.len().min(MAX_NAME)).rev().find_map(named) else {
            let mut after = rest.split_first().filter(|(first, _)| word(first) == "the")?.1;
            return self.unit(&mut after).inspect(|_| *rest = after);
        };
        let column = rest.split_off(..length)?[0].1;
        Some(if ids.len() == 1 {
            Ok(json!(ids.first()))
        } else {
            Err((column, format!("this may mean {}; write the id", one_of(ids))))
        })
    }

    fn unknown(&self, (text, column): &Token) -> Slip {
        (
            *column,
            format!(
                "there is no unit \"{text:.60}\"{}",
                nearest(text, self.names.keys().map(String::as_str))
            ),
        )
    }

    fn verb(&self, token: &Token) -> Option<&'static str> {
        let typed = word(token);
        let is_form_of = |verb: &&str| {
            matches!(typed.strip_prefix(verb), Some("" | "s" | "es"))
                || verb.strip_suffix('y').is_some_and(|stem| typed == format!("{stem}ies"))
        };
        self.verbs.iter().copied().find(is_form_of)
    }

    fn order(&self, mut rest: &[Token]) -> Result<Map<String, Value>, Slip> {
        let start = rest.first().cloned().ok_or((1, "expected a unit and an order".into()))?;
        let mut fields = Map::new();
        let mut steps = Vec::new();
        let mut unit = self.unit(&mut rest).transpose()?;
        if rest.first().is_some_and(|next| word(next) == "then") {
            rest = &rest[1..];
        }
        let verb = rest.split_off_first().ok_or((start.1, "expected an order after the unit".into()))?;
        let verb = self.verb(verb).ok_or_else(|| match unit {
            // A unit comes next, so this was meant for the verb.
            None if self.unit(&mut { rest }).is_none() => self.unknown(&start),
            _ => (
                verb.1,
                format!("expected {}{}", one_of(&self.verbs), nearest(&verb.0, self.verbs.iter().copied())),
            ),
        })?;
        unit = unit.map(Ok).or_else(|| self.unit(&mut rest)).transpose()?;
        fields.extend(unit.map(|unit| ("unit".into(), unit)).into_iter().chain([("do".into(), verb.into())]));
        while let Some(token) = rest.first() {
            if let Some(target) = (!fields.contains_key("target")).then(|| self.unit(&mut rest)).flatten() {
                fields.insert("target".into(), target?);
                continue;
            }
            rest = &rest[1..];
            let missing = || (token.1, format!("\"{:.60}\" needs a value after it", token.0));
            match word(token).as_str() {
                "and" | "then" | "inches" | "paces" | "degrees" | "the" | "hex" => {}
                "to" | "into" if rest.first().is_some_and(|next| !value(next).is_array()) => {}
                "at" | "against" if rest.first().is_some_and(|next| !value(next).is_array()) => {
                    fields.insert(
                        "target".into(),
                        self.unit(&mut rest).ok_or_else(|| self.unknown(&rest[0]))??,
                    );
                }
                name @ ("about_face" | "contact") => steps.push(json!(name)),
                name if STEPS.contains(&name) && !["face", "come_on_line"].contains(&verb) => {
                    let sense = rest.first().map(word).filter(|next| next == "left" || next == "right");
                    rest = &rest[usize::from(sense.is_some())..];
                    let amount = value(rest.split_off_first().ok_or_else(missing)?);
                    steps.push(json!({name: if sense.as_deref() == Some("left") { amount.as_f64().map(|angle| -angle).into() } else { amount }}));
                }
                name if self.flags.contains(&name) => drop(fields.insert(name.into(), true.into())),
                name if NAMING.contains(&name) => drop(
                    fields.insert(
                        name.into(),
                        self.unit(&mut rest)
                            .ok_or_else(|| rest.first().map_or_else(missing, |next| self.unknown(next)))??,
                    ),
                ),
                // A word by itself says how: "form column", "result routed".
                _ if !fields.contains_key("as")
                    && !["claim", "loses", "strength", "facing", "at", "spacing", "count", "abreast"]
                        .contains(&&*word(token)) =>
                {
                    fields.insert("as".into(), value(token));
                }
                name => drop(fields.insert(name.into(), value(rest.split_off_first().ok_or_else(missing)?))),
            }
        }
        fields.extend((!steps.is_empty()).then(|| ("steps".into(), steps.into())));
        Ok(fields)
    }
}

impl OrderLines for Reader<'_> {
    const MAX_ORDERS: usize = MAX_ORDERS;
    const IS_FAREWELL_FINAL: bool = true;

    /// "Use initiative" and "clock 5".
    fn needs_no_unit(&self, words: &[words::Token]) -> bool {
        let is_value = |word: &words::Token| word.number().is_some() || word.is(&["initiative"]);
        self.is_verb(&words[0]) && words.len() <= 3 && words[1..].iter().all(is_value)
    }

    fn unit_named(&self, words: &[words::Token]) -> Option<UnitNamed> {
        (1..=words.len().min(MAX_NAME)).rev().find_map(|length| {
            let typed = words::joined(&words[..length]);
            let ids = self.names.get(&typed)?;
            Some(UnitNamed { words: length, is_id: ids.iter().any(|id| key(id) == typed) })
        })
    }

    fn is_verb(&self, word: &words::Token) -> bool {
        self.verb(&(word.word.clone(), word.column)).is_some()
    }

    fn is_detail(&self, word: &words::Token) -> bool {
        word.is(&DETAILS) || word.is(&self.flags)
    }

    fn is_place(&self, word: &words::Token) -> bool {
        word.hex.is_some()
    }

    fn count(&self) -> usize {
        self.read.orders.len()
    }

    /// A heading here never makes "Turn 2" an order.
    fn has_had_a_phase(&self) -> bool {
        false
    }

    fn uncommented<'t>(&self, text: &'t str) -> &'t str {
        let starts_comment = |(place, c): &(usize, char)| {
            "#>".contains(*c) && text[..*place].chars().next_back().is_none_or(char::is_whitespace)
        };
        let words = text.char_indices().find(starts_comment).map_or(text, |(place, _)| &text[..place]);
        if tokens(text).last().is_some_and(|last| word(last) == "wrote") { "" } else { words }
    }

    fn opens_with_unit(&self, _: &envelope::Line) -> bool {
        false
    }

    fn may_be_an_order(&self, line: &envelope::Line) -> bool {
        let tokens = join_phrases(tokens(line.text));
        let names_unit = |from: usize| self.unit(&mut &tokens[from..]).is_some();
        // "Your move!" has a verb, and nothing for it to act on.
        let has_detail = || line.text.contains(char::is_numeric) || (0..tokens.len()).any(names_unit);
        let has_verb = tokens.iter().take(3).any(|token| self.verb(token).is_some());
        names_unit(0) || has_verb && (!line.tokens[0].is(&FAREWELLS) || has_detail())
    }

    fn take_heading(&mut self, line: &envelope::Line, _: &mut Refusal) -> bool {
        let words: Vec<_> = tokens(line.text).iter().map(word).filter(|word| word != "phase").collect();
        match words.join("_") {
            heading if heading == "more" => self.read.more = true,
            heading if self.phases.contains(&&*heading) => self.phase = Some(heading),
            _ => return false,
        }
        true
    }

    fn take_order(&mut self, line: &envelope::Line, refusal: &mut Refusal) {
        match self.order(&join_phrases(tokens(line.text))) {
            Ok(fields) => {
                self.read.orders.push(Line {
                    place: Place::Line(line.number),
                    phase: self.phase.clone(),
                    fields,
                });
            }
            Err((column, cause)) => refusal.add_at(self.file, &line.at(column), cause),
        }
    }
}

pub fn sort_lines<B: Book>(file: &str, lines: &[&str], scenario: &Scenario<B>) -> Vec<LineKind> {
    sorting::sort_lines(file, lines, &scenario.sides, &mut Reader::new(file, scenario))
}

pub fn read<B: Book>(
    file: &str,
    bytes: &[u8],
    scenario: &Scenario<B>,
    wording: Wording,
) -> Result<Move, Refusal> {
    let mut reader = Reader::new(file, scenario);
    let envelope = envelope::read(file, bytes, &scenario.sides, wording, &mut reader)?;
    envelope.refusal.or(Move {
        battle: envelope.battle.map(|(title, _)| title),
        turn: envelope.turn.map(|(turn, _)| turn),
        side: envelope.side.map(|(side, _)| side),
        passed_over: envelope.passed_over,
        ..reader.read
    })
}
