//! Written orders for a table: which lines are orders, and which phase each is under.

use super::phrasing::{MAX_NAME, Phrasebook, keyword, words_of};
use super::{Line, MAX_ORDERS, Move};
use crate::input::Wording;
use crate::input::envelope::{self, OrderLines, UnitNamed};
use crate::input::sorting::{self, LineKind};
use crate::input::words::{FAREWELLS, Slip, Token, joined, key, table_tokens};
use crate::input::{Place, Refusal};
use crate::tabletop::Book;
use crate::tabletop::scenario::Scenario;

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

struct TableOrders<'a> {
    file: &'a str,
    phrasebook: Phrasebook<'a>,
    phases: &'static [&'static str],
    /// The last heading.
    phase: Option<String>,
    read: Move,
}

impl<'a> TableOrders<'a> {
    fn new<B: Book>(file: &'a str, scenario: &'a Scenario<B>) -> Self {
        Self {
            file,
            phrasebook: Phrasebook::new(scenario),
            phases: B::PHASES,
            phase: None,
            read: Move::default(),
        }
    }
}

impl OrderLines for TableOrders<'_> {
    const MAX_ORDERS: usize = MAX_ORDERS;
    const IS_FAREWELL_FINAL: bool = true;

    /// "Use initiative" and "clock 5".
    fn needs_no_unit(&self, words: &[Token]) -> bool {
        let is_value = |word: &Token| word.number().is_some() || word.is(&["initiative"]);
        self.is_verb(&words[0]) && words.len() <= 3 && words[1..].iter().all(is_value)
    }

    fn unit_named(&self, words: &[Token]) -> Option<UnitNamed> {
        (1..=words.len().min(MAX_NAME)).rev().find_map(|length| {
            let typed = joined(&words[..length]);
            let ids = self.phrasebook.ids_under(&typed)?;
            Some(UnitNamed { words: length, is_id: ids.iter().any(|id| key(id) == typed) })
        })
    }

    fn is_verb(&self, word: &Token) -> bool {
        self.phrasebook.verb(&word.word).is_some()
    }

    fn is_detail(&self, word: &Token) -> bool {
        word.is(&DETAILS) || word.is(&self.phrasebook.flags)
    }

    fn is_place(&self, word: &Token) -> bool {
        word.hex.is_some()
    }

    fn count(&self) -> usize {
        self.read.orders.len()
    }

    /// A heading here never makes "Turn 2" an order.
    fn has_had_a_phase(&self) -> bool {
        false
    }

    /// A comment opens with "#" or ">" at the start of a word. A line that ends in "wrote" introduces a quoted mail.
    fn uncommented<'t>(&self, text: &'t str) -> &'t str {
        if table_tokens(text).last().is_some_and(|last| keyword(&last.text) == "wrote") {
            return "";
        }
        let starts_comment = |(place, c): &(usize, char)| {
            "#>".contains(*c) && text[..*place].chars().next_back().is_none_or(char::is_whitespace)
        };
        text.char_indices().find(starts_comment).map_or(text, |(place, _)| &text[..place])
    }

    fn opens_with_unit(&self, _: &envelope::Line) -> bool {
        false
    }

    fn may_be_an_order(&self, line: &envelope::Line) -> bool {
        let words = words_of(line.text);
        let names_unit_at = |place: usize| self.phrasebook.opens_with_unit(&words[place..]);
        if names_unit_at(0) {
            return true;
        }
        if !words.iter().take(3).any(|word| self.phrasebook.verb(&word.text).is_some()) {
            return false;
        }
        if !line.tokens[0].is(&FAREWELLS) {
            return true;
        }
        // "Your move!" has a verb, and nothing for it to act on.
        line.text.contains(char::is_numeric) || (0..words.len()).any(names_unit_at)
    }

    fn take_heading(&mut self, line: &envelope::Line, _: &mut Refusal) -> bool {
        let mut words: Vec<_> = table_tokens(line.text).iter().map(|token| keyword(&token.text)).collect();
        words.retain(|word| word != "phase");
        match words.join("_") {
            heading if heading == "more" => self.read.more = true,
            heading if self.phases.contains(&&*heading) => self.phase = Some(heading),
            _ => return false,
        }
        true
    }

    fn take_order(&mut self, line: &envelope::Line, refusal: &mut Refusal) {
        match self.phrasebook.order(&words_of(line.text)) {
            Ok(fields) => {
                self.read.orders.push(Line {
                    place: Place::Line(line.number),
                    phase: self.phase.clone(),
                    fields,
                });
            }
            Err(Slip { column, cause }) => refusal.add_at(self.file, &line.at(column), cause),
        }
    }
}

pub fn sort_lines<B: Book>(file: &str, lines: &[&str], scenario: &Scenario<B>) -> Vec<LineKind> {
    sorting::sort_lines(file, lines, &scenario.sides, &mut TableOrders::new(file, scenario))
}

pub fn read<B: Book>(
    file: &str,
    bytes: &[u8],
    scenario: &Scenario<B>,
    wording: Wording,
) -> Result<Move, Refusal> {
    let mut reader = TableOrders::new(file, scenario);
    let envelope = envelope::read(file, bytes, &scenario.sides, wording, &mut reader)?;
    envelope.refusal.or(Move {
        battle: envelope.battle.map(|(title, _)| title),
        turn: envelope.turn.map(|(turn, _)| turn),
        side: envelope.side.map(|(side, _)| side),
        passed_over: envelope.passed_over,
        ..reader.read
    })
}
