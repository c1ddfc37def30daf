//! Reads written orders a line at a time, and keeps track of the phase.

use super::order::OrderReader;
use super::{Setting, Written, roster, vocabulary};
use crate::hexgame::files::turn::Verb;
use crate::hexgame::model::{Action, Assumption, Formation, Order, Phase};
use crate::input::envelope::{Line, OrderLines, UnitNamed};
use crate::input::words::{Token, joined};
use crate::input::{Place, Refusal, limits, nearest, one_of};

pub struct Reader<'a> {
    file: &'a str,
    setting: Setting<'a>,
    pub written: Written,
    phase: Phase,
    /// Until there is a heading, each order goes in its usual phase.
    is_headed: bool,
    /// A melee has been ordered, and all that follows is played in the order written.
    is_past_a_melee: bool,
    actions: usize,
}

impl OrderLines for Reader<'_> {
    const MAX_ORDERS: usize = limits::ACTIONS;
    const IS_FAREWELL_FINAL: bool = false;

    fn needs_no_unit(&self, _: &[Token]) -> bool {
        true
    }

    fn unit_named(&self, words: &[Token]) -> Option<UnitNamed> {
        let (length, _) = self.setting.roster.opening(words, roster::Among::Both)?;
        Some(UnitNamed { words: length, is_id: self.setting.roster.is_id(&words[..length]) })
    }

    fn is_verb(&self, word: &Token) -> bool {
        vocabulary::verb(word).is_some()
    }

    fn is_detail(&self, word: &Token) -> bool {
        vocabulary::is_detail(word)
    }

    fn is_place(&self, word: &Token) -> bool {
        word.hex.is_some_and(|hex| self.setting.map.contains(hex))
    }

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
        let mut subject = Vec::new();
        for clause in self.clauses(&line.tokens) {
            let has_unit = (0..clause.len().min(2)).any(|from| self.unit_named(&clause[from..]).is_some());
            let borrowed = if has_unit { &[][..] } else { &subject };
            let words = [borrowed, clause].concat();
            let units = self.take_clause(line, &words, refusal);
            subject = units.iter().map(|id| Token::naming(id, clause[0].column)).collect();
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a str, setting: Setting<'a>) -> Self {
        let phase = setting.phases[0];
        Self {
            file,
            setting,
            written: Written::default(),
            phase,
            is_headed: false,
            is_past_a_melee: false,
            actions: 0,
        }
    }

    /// "f1 to 8,5 then form square" is two orders. A facing or a further hex belongs to the move before it.
    fn clauses<'t>(&self, words: &'t [Token]) -> Vec<&'t [Token]> {
        let opens_clause = |place: &usize| {
            let Some(next) = words.get(place + 1).filter(|_| words[*place].is(&["then"])) else {
                return false;
            };
            let ends_move = vocabulary::verb(next) == Some(Verb::Face)
                && words[..*place].iter().any(|word| word.hex.is_some());
            let has_begun = words[..*place].iter().any(|word| word.hex.is_some() || self.is_verb(word));
            has_begun && !ends_move && (self.is_verb(next) || self.unit_named(&words[place + 1..]).is_some())
        };
        let mut clauses = Vec::new();
        let mut start = 0;
        for place in (1..words.len()).filter(opens_clause) {
            let end = if words[place - 1].is(&["and"]) { place - 1 } else { place };
            clauses.push(&words[start..end.max(start)]);
            start = place + 1;
        }
        clauses.push(&words[start..]);
        clauses.retain(|clause| !clause.is_empty());
        clauses
    }

    /// Returns the sender's units that it names.
    fn take_clause(&mut self, line: &Line, words: &[Token], refusal: &mut Refusal) -> Vec<String> {
        let start = line.at(words[0].column);
        let in_movement = self.phase == Phase::Movement;
        let mut reader = OrderReader::new(words, &mut self.setting.roster, self.setting.map, in_movement);
        let read = reader.read();
        let OrderReader { columns, named, .. } = reader;
        let actions = match read {
            Ok((verb, actions)) => {
                self.is_past_a_melee |= verb == Verb::Melee && self.setting.goes_back;
                if !self.is_headed {
                    self.phase = self.usual_phase(verb);
                } else if let Some(phases) = verb.misplaced_in(self.phase, self.setting.goes_back) {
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
                vec![Action::Unreadable { units: named.clone() }]
            }
        };
        let listed_in = if self.is_past_a_melee { Phase::Melee } else { self.phase };
        self.locate(format!("phases.{listed_in}"), start.clone());
        for action in actions {
            let place = format!("phases.{listed_in}[{}]", self.actions);
            self.actions += 1;
            self.locate(place.clone(), start.clone());
            columns
                .iter()
                .for_each(|(field, column)| self.locate(format!("{place}.{field}"), line.at(*column)));
            let phases = &mut self.written.turn.phases;
            match phases.iter_mut().find(|(phase, _)| *phase == listed_in) {
                Some((_, orders)) => orders.push(Order { place, action }),
                None => phases.push((listed_in, vec![Order { place, action }])),
            }
        }
        named
    }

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
