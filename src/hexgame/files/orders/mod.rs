//! Written orders, as a person types them in an email. `docs/orders.md` is their manual.

mod order;
mod roster;
mod vocabulary;

use self::order::OrderReader;
pub use self::roster::{Named, Roster};
use super::turn::Verb;
use crate::hexgame::model::{Action, Assumption, Formation, Map, Order, Phase, TurnFile};
use crate::input::envelope::{self, Envelope, Line, OrderLines};
use crate::input::words::{Token, joined, lines, tokens};
use crate::input::{Place, Refusal, limits, nearest, one_of};

/// Orders as a turn file, with what is needed to place later faults in the text.
#[derive(Default)]
pub struct Written {
    pub turn: TurnFile,
    pub refusal: Refusal,
    /// For each path into the turn file, its place in the text.
    places: rustc_hash::FxHashMap<String, Place>,
}

/// What the reader must be told of the game.
pub struct Setting<'a> {
    pub map: &'a Map,
    pub sides: &'a [String; 2],
    /// Those of the move in hand.
    pub phases: &'a [Phase],
    pub roster: Roster,
}

/// Errs towards yes: orders with a slip in them must not be forwarded to the opponent.
pub fn looks_like_orders(text: &str) -> bool {
    let is_order = |line: Vec<Token>| {
        let gives_detail = |token: &Token| {
            token.hex.is_some()
                || token.word.parse::<Formation>().is_ok()
                || vocabulary::facing(&token.word).is_some()
        };
        let verb = line.iter().position(|token| vocabulary::verb(token).is_some());
        line.windows(2).any(|pair| pair[0].is(&["forward", "wheel"]) && pair[1].word.parse::<f64>().is_ok())
            || matches!(&line[..], [turn, number] | [turn, number, _] if turn.is(&["turn"]) && number.number().is_some())
            || vocabulary::heading(&line).is_some()
            || line.windows(2).any(|pair| pair[0].is(&["to"]) && pair[1].hex.is_some())
            || matches!(&line[..], [only] if only.is(&["pass"]))
            || verb.is_some_and(|place| line[place..].iter().any(gives_detail))
    };
    let typed = lines(text).take(limits::ACTIONS).filter(|line| line.len() <= limits::LINE);
    !text.contains('\0') && typed.map(tokens).any(is_order)
}

/// For one line, and more wary still. `units` are the [`key`]s of their ids and names. In what `is_prose`,
/// a verb alone is no sign of an order.
pub fn might_be_an_order(text: &str, units: &[String], is_prose: bool) -> bool {
    let line = tokens(text);
    // A comment is as private as the orders are.
    let Some(first) = line.first() else { return text.starts_with(['#', '/']) };
    let words = format!(" {} ", joined(&line));
    let named_at = units.iter().filter_map(|unit| words.find(&format!(" {unit} "))).min();
    let has_verb = line.iter().any(|token| vocabulary::verb(token).is_some());
    let has_number = words.contains(|c: char| c.is_ascii_digit());
    looks_like_orders(text)
        || named_at == Some(0)
        || line.iter().any(|token| token.hex.is_some())
        || has_verb && (named_at.is_some() || has_number || !is_prose)
        || first.is(&["confirm"]) && !is_prose
        || first.is(&["battle", "side"]) && text.contains(':')
}

pub fn read_orders(file: &str, bytes: &[u8], setting: Setting) -> Result<Written, Refusal> {
    let sides = setting.sides;
    let phase = setting.phases[0];
    let mut reader =
        Reader { file, setting, written: Written::default(), phase, is_headed: false, actions: 0 };
    let Envelope { battle, turn, side, pass, passed_over, refusal } =
        envelope::read(file, bytes, sides, &mut reader)?;
    let mut written = Written { refusal, ..reader.written };
    written.turn.battle = written.placed("battle", battle);
    written.turn.turn = written.placed("turn", turn);
    written.turn.side = written.placed("side", side);
    written.places.extend(pass.map(|place| ("phases".into(), place)));
    written.turn.passed_over = passed_over;
    written.turn.phases.sort_by_key(|(phase, _)| *phase);
    Ok(written)
}

impl Written {
    fn placed<T>(&mut self, field: &str, found: Option<(T, Place)>) -> Option<T> {
        let (value, place) = found?;
        self.places.insert(field.into(), place);
        Some(value)
    }

    /// Adds faults that were found in the turn file, each at its place in the text. All are in the text's order.
    pub fn with_faults(&self, mut later: Refusal) -> Refusal {
        for fault in later.faults.iter_mut().filter(|fault| !fault.place.is_empty()) {
            let mut widening = std::iter::successors(Some(fault.place.as_str()), |place| {
                Some(&place[..place.rfind(['.', '['])?])
            });
            let found = widening.find_map(|place| self.places.get(place));
            fault.place = found.map(Place::to_string).unwrap_or_default();
            fault.line = found.and_then(Place::line);
        }
        later.merge(self.refusal.clone());
        later.faults.sort_by_key(|fault| fault.line);
        later.faults.dedup();
        later
    }
}

struct Reader<'a> {
    file: &'a str,
    setting: Setting<'a>,
    written: Written,
    phase: Phase,
    /// Until there is a heading, each order goes in its usual phase.
    is_headed: bool,
    actions: usize,
}

impl OrderLines for Reader<'_> {
    const MAX_ORDERS: usize = limits::ACTIONS;
    const IS_FAREWELL_FINAL: bool = false;

    fn count(&self) -> usize {
        self.actions
    }

    fn has_had_a_phase(&self) -> bool {
        self.is_headed
    }

    fn opens_with_unit(&self, line: &Line) -> bool {
        self.setting.roster.opening(&line.tokens, roster::Among::Both).is_some()
    }

    fn may_be_an_order(&self, Line { tokens: line, .. }: &Line) -> bool {
        let names_unit =
            |from: usize| self.setting.roster.opening(&line[from..], roster::Among::Both).is_some();
        let is_verb = |token: &Token| vocabulary::verb(token).is_some();
        let is_on_map = |token: &Token| token.hex.is_some_and(|hex| self.setting.map.contains(hex));
        let has_detail = line
            .iter()
            .any(|token| is_on_map(token) || token.is(&["limber", "unlimber", "detach", "rejoin"]));
        let is_short = line.len() <= 8 && line.iter().any(is_verb);
        let reforms = is_short
            && line.last().is_some_and(|last| {
                last.word.parse::<Formation>().is_ok() || vocabulary::facing(&last.word).is_some()
            });
        has_detail
            || reforms
            || names_unit(0)
            || is_verb(&line[0]) && names_unit(1)
            || line[0].is(&["arrive"])
    }

    fn take_heading(&mut self, line: &Line, refusal: &mut Refusal) -> bool {
        let start = line.at(line.tokens[0].column);
        if let Some(phase) = vocabulary::heading(&line.tokens) {
            self.phase =
                if joined(&line.tokens).starts_with("fire") { self.usual_phase(Verb::Fire) } else { phase };
            self.is_headed = true;
            self.locate(format!("phases.{}", self.phase), start);
        } else if line.tokens[0].is(&["confirm"]) && !self.opens_with_unit(line) {
            self.locate("confirm".into(), start);
            self.confirm(line, refusal);
        } else {
            return false;
        }
        true
    }

    fn take_order(&mut self, line: &Line, refusal: &mut Refusal) {
        let start = line.at(line.tokens[0].column);
        let in_movement = self.phase == Phase::Movement;
        let mut reader =
            OrderReader::new(&line.tokens, &mut self.setting.roster, self.setting.map, in_movement);
        let read = reader.read();
        let OrderReader { columns, named, .. } = reader;
        let actions = match read {
            Ok((verb, actions)) => {
                if !self.is_headed {
                    self.phase = self.usual_phase(verb);
                } else if let Some(phases) = verb.phases().filter(|phases| !phases.contains(&self.phase)) {
                    let heading = one_of(phases).replace('_', " ");
                    refusal.add_at(
                        self.file,
                        &start,
                        format!("\"{verb}\" belongs under the heading {heading}"),
                    );
                }
                actions
            }
            Err((column, cause)) => {
                refusal.add_at(self.file, &line.at(column), cause);
                vec![Action::Unreadable { units: named }]
            }
        };
        self.locate(format!("phases.{}", self.phase), start.clone());
        for action in actions {
            let place = format!("phases.{}[{}]", self.phase, self.actions);
            self.actions += 1;
            self.locate(place.clone(), start.clone());
            columns
                .iter()
                .for_each(|(field, column)| self.locate(format!("{place}.{field}"), line.at(*column)));
            let phases = &mut self.written.turn.phases;
            match phases.iter_mut().find(|(phase, _)| *phase == self.phase) {
                Some((_, orders)) => orders.push(Order { place, action }),
                None => phases.push((self.phase, vec![Order { place, action }])),
            }
        }
    }
}

impl Reader<'_> {
    fn confirm(&mut self, line: &Line, refusal: &mut Refusal) {
        use strum::VariantNames;
        for token in line.tokens[1..].iter().filter(|token| !token.is(&["and", "the"])) {
            match token.word.parse() {
                Ok(value) => self.written.turn.confirm.push(value),
                Err(_) => {
                    let hint = nearest(&token.word, Assumption::VARIANTS.iter().copied());
                    let cause = format!(
                        "expected {}, found \"{:.60}\"{hint}",
                        one_of(Assumption::VARIANTS),
                        token.text
                    );
                    refusal.add_at(self.file, &line.at(token.column), cause);
                }
            }
        }
    }

    fn usual_phase(&self, verb: Verb) -> Phase {
        let Some(phases) = verb.phases() else {
            let manoeuvres = matches!(verb, Verb::Face | Verb::Form);
            return if manoeuvres { self.setting.phases[0] } else { self.phase };
        };
        phases.iter().copied().find(|phase| self.setting.phases.contains(phase)).unwrap_or(phases[0])
    }

    /// Notes where a part of the turn file stands in the text.
    fn locate(&mut self, path: String, place: Place) {
        self.written.places.entry(path).or_insert(place);
    }
}
