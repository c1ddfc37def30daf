//! Written orders, as a person types them in an email. `docs/orders.md` is their manual.

mod order;
mod roster;
mod vocabulary;

use self::order::OrderReader;
pub use self::roster::{Named, Roster};
use super::turn::Verb;
use crate::hexgame::model::{Action, Assumption, Formation, Map, Order, Phase, TurnFile};
use crate::input::words::{FAREWELLS, Token, joined, key, lines, tokens};
use crate::input::{Refusal, limits, nearest, one_of, text_of};

/// Orders as a turn file, with what is needed to place later faults in the text.
#[derive(Default)]
pub struct Written {
    pub turn: TurnFile,
    pub refusal: Refusal,
    /// For each place in the turn file, a line and a column.
    places: rustc_hash::FxHashMap<String, (usize, usize)>,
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
    let text = text_of(file, bytes)?;
    if text.contains('\0') {
        return Err(Refusal::of(file, "", "this is not text, so it holds no orders that can be read"));
    }
    let phase = setting.phases[0];
    let mut reader = Reader {
        file,
        setting,
        written: Written::default(),
        phase,
        is_headed: false,
        part: Part::Greeting,
        line: 0,
        actions: 0,
    };
    for (number, line) in (1..).zip(lines(&text)) {
        reader.line = number;
        let over = [
            (number > limits::LINES, limits::LINES, "lines"),
            (reader.actions > limits::ACTIONS, limits::ACTIONS, "actions"),
            (line.chars().nth(limits::LINE).is_some(), limits::LINE, "characters in a line"),
        ];
        if let Some((_, limit, what)) = over.into_iter().find(|(is_over, ..)| *is_over) {
            return Err(Refusal::of(
                file,
                format!("line {number}"),
                format!("this is over the limit of {limit} {what}"),
            ));
        }
        reader.read(line);
        if reader.written.refusal.count() >= limits::FAULTS {
            return Err(reader.written.refusal);
        }
    }
    if reader.written.places.is_empty() && reader.written.refusal.count() == 0 {
        return Err(Refusal::of(file, "", "this holds no orders; to do nothing this turn, write \"pass\""));
    }
    reader.written.turn.phases.sort_by_key(|(phase, _)| *phase);
    Ok(reader.written)
}

impl Written {
    /// Adds faults that were found in the turn file, each at its place in the text. All are in the text's order.
    pub fn with_faults(&self, mut later: Refusal) -> Refusal {
        for fault in later.faults.iter_mut().filter(|fault| !fault.place.is_empty()) {
            let mut widening = std::iter::successors(Some(fault.place.as_str()), |place| {
                Some(&place[..place.rfind(['.', '['])?])
            });
            let found = widening.find_map(|place| self.places.get(place));
            fault.place = found.map(|(line, column)| place(*line, *column)).unwrap_or_default();
        }
        later.merge(self.refusal.clone());
        let line =
            |place: &str| place.split([' ', ',']).nth(1).and_then(|number| number.parse::<usize>().ok());
        later.faults.sort_by_key(|fault| line(&fault.place));
        later.faults.dedup();
        later
    }
}

fn place(line: usize, column: usize) -> String {
    format!("line {line}, column {column}")
}

#[derive(PartialEq)]
enum Part {
    Greeting,
    Orders,
    Farewell,
}

struct Reader<'a> {
    file: &'a str,
    setting: Setting<'a>,
    written: Written,
    phase: Phase,
    /// Until there is a heading, each order goes in its usual phase.
    is_headed: bool,
    part: Part,
    line: usize,
    actions: usize,
}

impl Reader<'_> {
    fn read(&mut self, text: &str) {
        let line = tokens(text);
        if text.trim_end().ends_with(" wrote:") {
            return;
        }
        if text.trim_end() == "--" {
            self.part = Part::Farewell;
        }
        let Some(first) = line.first() else { return };
        let names_unit = self.setting.roster.opening(&line, roster::Among::Both).is_some();
        if let Some(phase) = vocabulary::heading(&line) {
            self.phase = if joined(&line).starts_with("fire") { self.usual_phase(Verb::Fire) } else { phase };
            (self.is_headed, self.part) = (true, Part::Orders);
            self.locate(format!("phases.{}", self.phase), first.column);
        } else if !names_unit && self.header(&line, text) {
            self.part = Part::Orders;
        } else if first.is(&FAREWELLS) && !names_unit && !self.may_be_an_order(&line) {
            self.part = Part::Farewell;
        } else if self.part == Part::Orders || self.may_be_an_order(&line) {
            self.part = Part::Orders;
            self.order(&line);
        } else {
            self.written.turn.passed_over.push(format!(
                "line {}, \"{:.60}\"",
                self.line,
                crate::input::printable(text.trim())
            ));
        }
    }

    /// What is written around the orders is passed over, but never a line that might be one.
    fn may_be_an_order(&self, line: &[Token]) -> bool {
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

    /// Whether the line says something of the file as a whole.
    fn header(&mut self, line: &[Token], text: &str) -> bool {
        let column = line[0].column;
        match line {
            [only] if only.is(&["pass"]) => self.locate("phases".into(), column),
            [first, _, ..]
                if first.is(&["battle"]) && text.contains(':') && self.written.turn.battle.is_none() =>
            {
                self.written.turn.battle = text.split_once(':').map(|(_, title)| title.trim().to_owned());
                self.locate("battle".into(), column);
            }
            [first, values @ ..] if first.is(&["confirm"]) => self.confirm(values, column),
            _ => return self.turn_and_side(line),
        }
        true
    }

    fn confirm(&mut self, values: &[Token], column: usize) {
        use strum::VariantNames;
        self.locate("confirm".into(), column);
        for token in values.iter().filter(|token| !token.is(&["and", "the"])) {
            match token.word.parse() {
                Ok(value) => self.written.turn.confirm.push(value),
                Err(_) => {
                    let hint = nearest(&token.word, Assumption::VARIANTS.iter().copied());
                    self.fault(
                        token.column,
                        format!(
                            "expected {}, found \"{:.60}\"{hint}",
                            one_of(Assumption::VARIANTS),
                            token.text
                        ),
                    );
                }
            }
        }
    }

    /// "Turn 2, French", "French orders for turn 2", "Side: french".
    fn turn_and_side(&mut self, line: &[Token]) -> bool {
        let numbered = line.windows(2).position(|pair| pair[0].is(&["turn"]) && pair[1].number().is_some());
        let is_of_number = |index: usize| numbered.is_some_and(|place| (place..=place + 1).contains(&index));
        let rest = (0..).zip(line).filter(|(index, token)| {
            !is_of_number(*index) && !token.is(&["side", "orders", "for", "from", "of", "the"])
        });
        let rest: Vec<_> = rest.map(|(_, token)| token.clone()).collect();
        let known = self.setting.sides.iter().find(|side| key(side) == joined(&rest)).cloned();
        let announces =
            (numbered == Some(0) || line[0].is(&["side"])) && !self.is_headed && !self.may_be_an_order(line);
        if known.is_none() && !announces && !(numbered.is_some() && rest.is_empty()) {
            return false;
        }
        if let Some(number) = numbered.map(|place| &line[place + 1]) {
            if self.written.turn.turn.is_some_and(|earlier| Some(earlier) != number.number()) {
                self.fault(number.column, "a file holds the orders of one turn, and this is a second".into());
            }
            self.written.turn.turn = self.written.turn.turn.or(number.number());
            self.locate("turn".into(), number.column);
        }
        let among_words = || {
            self.setting.sides.iter().find(|side| rest.iter().any(|token| token.word == key(side))).cloned()
        };
        let side = known.or_else(among_words).or((rest.len() == 1).then(|| rest[0].text.clone()));
        if let Some((side, first)) = side.zip(rest.first()) {
            self.written.turn.side = Some(side);
            self.locate("side".into(), first.column);
        }
        true
    }

    fn order(&mut self, line: &[Token]) {
        let in_movement = self.phase == Phase::Movement;
        let mut reader = OrderReader::new(line, &mut self.setting.roster, self.setting.map, in_movement);
        let (read, columns, named) = (reader.read(), reader.columns, reader.named);
        let actions = match read {
            Ok((verb, actions)) => {
                if !self.is_headed {
                    self.phase = self.usual_phase(verb);
                } else if let Some(phases) = verb.phases().filter(|phases| !phases.contains(&self.phase)) {
                    let heading = one_of(phases).replace('_', " ");
                    self.fault(line[0].column, format!("\"{verb}\" belongs under the heading {heading}"));
                }
                actions
            }
            Err((column, cause)) => {
                self.fault(column, cause);
                vec![Action::Unreadable { units: named }]
            }
        };
        self.locate(format!("phases.{}", self.phase), line[0].column);
        for action in actions {
            let place = format!("phases.{}[{}]", self.phase, self.actions);
            self.actions += 1;
            self.locate(place.clone(), line[0].column);
            columns.iter().for_each(|(field, column)| self.locate(format!("{place}.{field}"), *column));
            let phases = &mut self.written.turn.phases;
            match phases.iter_mut().find(|(phase, _)| *phase == self.phase) {
                Some((_, orders)) => orders.push(Order { place, action }),
                None => phases.push((self.phase, vec![Order { place, action }])),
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

    fn locate(&mut self, place: String, column: usize) {
        self.written.places.entry(place).or_insert((self.line, column));
    }

    fn fault(&mut self, column: usize, cause: String) {
        self.written.refusal.add(self.file, place(self.line, column), cause);
    }
}
