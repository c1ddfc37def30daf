//! Reads written orders a line at a time, and keeps track of the phase.

use super::order::{self, ReadOrder};
use super::{Setting, Written, vocabulary};
use crate::hexgame::files::turn::Verb;
use crate::hexgame::model::{Action, Assumption, Order, Phase};
use crate::input::envelope::{Line, OrderLines, UnitNamed};
use crate::input::words::{Slip, Token, joined};
use crate::input::{Place, Refusal, limits, nearest, one_of};

pub struct HexOrders<'a> {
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

impl OrderLines for HexOrders<'_> {
    const MAX_ORDERS: usize = limits::ACTIONS;
    const IS_FAREWELL_FINAL: bool = false;

    fn needs_no_unit(&self, _: &[Token]) -> bool {
        true
    }

    fn unit_named(&self, words: &[Token]) -> Option<UnitNamed> {
        let length = self.setting.roster.name_length(words)?;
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
        self.setting.roster.opens(&line.tokens)
    }

    fn may_be_an_order(&self, line: &Line) -> bool {
        const SHORT: usize = 8;
        let words = &line.tokens;
        let roster = &self.setting.roster;
        let is_only_of_orders =
            |word: &Token| self.is_place(word) || word.is(&["limber", "unlimber", "detach", "rejoin"]);
        // Such as "Husars form square", whose unit is misspelt.
        let is_short_change_of_formation = words.len() <= SHORT
            && words.iter().any(|word| self.is_verb(word))
            && words.last().is_some_and(vocabulary::is_formation_or_facing);
        words.iter().any(is_only_of_orders)
            || is_short_change_of_formation
            || roster.opens(words)
            || (self.is_verb(&words[0]) && roster.opens(&words[1..]))
            || words[0].is(&["arrive"])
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
            // In "f1 to 8,5 then form square", the second order is to the first one's unit.
            let has_unit = (0..clause.len().min(2)).any(|from| self.setting.roster.opens(&clause[from..]));
            let borrowed = if has_unit { &[][..] } else { &subject };
            let words = [borrowed, clause].concat();
            let units = self.take_clause(line, &words, refusal);
            subject = units.iter().map(|id| Token::naming(id, clause[0].column)).collect();
        }
    }
}

impl<'a> HexOrders<'a> {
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
        let mut clauses = Vec::new();
        let mut start = 0;
        for place in (1..words.len()).filter(|place| self.divides_clauses(words, *place)) {
            let end = if words[place - 1].is(&["and"]) { place - 1 } else { place };
            clauses.push(&words[start..end.max(start)]);
            start = place + 1;
        }
        clauses.push(&words[start..]);
        clauses.retain(|clause| !clause.is_empty());
        clauses
    }

    /// Whether the word at `place` is a "then" between two orders.
    fn divides_clauses(&self, words: &[Token], place: usize) -> bool {
        let (before, after) = (&words[..place], &words[place + 1..]);
        if !words[place].is(&["then"]) || after.is_empty() {
            return false;
        }
        let follows_a_hex = before.iter().any(|word| word.hex.is_some());
        if follows_a_hex && vocabulary::verb(&after[0]) == Some(Verb::Face) {
            return false;
        }
        let has_begun = follows_a_hex || before.iter().any(|word| self.is_verb(word));
        has_begun && (self.is_verb(&after[0]) || self.setting.roster.opens(after))
    }

    /// Takes one order, and returns the sender's units that it names.
    fn take_clause(&mut self, line: &Line, words: &[Token], refusal: &mut Refusal) -> Vec<String> {
        let start = line.at(words[0].column);
        let ReadOrder { verb, actions, columns, named } =
            order::read(words, &mut self.setting.roster, self.setting.map, self.phase);
        let actions = match actions {
            Ok(actions) => {
                self.follow_phase(verb, &start, refusal);
                actions
            }
            Err(Slip { column, cause }) => {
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
            for (field, column) in &columns {
                self.locate(format!("{place}.{field}"), line.at(*column));
            }
            let phases = &mut self.written.turn.phases;
            match phases.iter_mut().find(|(phase, _)| *phase == listed_in) {
                Some((_, orders)) => orders.push(Order { place, action }),
                None => phases.push((listed_in, vec![Order { place, action }])),
            }
        }
        named
    }

    /// With no headings, goes to the verb's usual phase. Under a heading, refuses a verb that does not belong there.
    fn follow_phase(&mut self, verb: Verb, start: &Place, refusal: &mut Refusal) {
        if verb == Verb::Melee && self.setting.goes_back {
            self.is_past_a_melee = true;
        }
        if !self.is_headed {
            self.phase = self.usual_phase(verb);
        } else if let Some(phases) = verb.misplaced_in(self.phase, self.setting.goes_back) {
            let heading = one_of(phases).replace('_', " ");
            refusal.add_at(self.file, start, format!("\"{verb}\" belongs under the heading {heading}"));
        }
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
