//! What surrounds written orders in either game: a mail's greeting and farewell, and the lines that say
//! which battle, turn and side they are for. The orders themselves go to the game's own reader.

use super::stored::Wording;
use super::words::{FAREWELLS, Token, joined, key, lines, tokens};
use super::{Place, Refusal, limits, printable, text_of};

/// One line that is not blank.
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    pub tokens: Vec<Token>,
}

impl Line<'_> {
    pub fn at(&self, column: usize) -> Place {
        Place::Column { line: self.number, column }
    }
}

/// Words that may open an order and add nothing to it.
const OPENERS: [&str; 8] = ["please", "then", "the", "and", "now", "also", "next", "finally"];

/// A run of words that names a unit.
pub struct UnitNamed {
    pub words: usize,
    pub is_id: bool,
}

/// A game's reader of its own orders.
pub trait OrderLines {
    const MAX_ORDERS: usize;
    /// Whether what follows a farewell is still passed over after a further order.
    const IS_FAREWELL_FINAL: bool;

    /// The longest run of these words, from the first, that names a unit.
    fn unit_named(&self, words: &[Token]) -> Option<UnitNamed>;
    fn is_verb(&self, word: &Token) -> bool;
    /// Whether the word is a formation, a facing or the like.
    fn is_detail(&self, word: &Token) -> bool;
    /// Whether the word is a place on the field.
    fn is_place(&self, word: &Token) -> bool;
    /// Whether a line that was read with no fault is an order, though nothing else in it says so.
    fn needs_no_unit(&self, words: &[Token]) -> bool;

    /// How many orders it has taken.
    fn count(&self) -> usize;
    fn has_had_a_phase(&self) -> bool;
    /// The line without whatever is a comment in this game alone.
    fn uncommented<'t>(&self, text: &'t str) -> &'t str {
        text
    }
    /// Whether the line opens with a unit's name, which may look like a heading or a farewell.
    fn opens_with_unit(&self, line: &Line) -> bool;
    /// Whether the line is like enough to an order that it must never be passed over.
    fn may_be_an_order(&self, line: &Line) -> bool;
    /// Takes a heading. False if the line is none of the game's own headings, such as a phase.
    fn take_heading(&mut self, line: &Line, refusal: &mut Refusal) -> bool;
    fn take_order(&mut self, line: &Line, refusal: &mut Refusal);
}

/// What the text says of itself, each with where it says so.
#[derive(Default)]
pub struct Envelope {
    pub battle: Option<(String, Place)>,
    pub turn: Option<(u32, Place)>,
    pub side: Option<(String, Place)>,
    pub pass: Option<Place>,
    /// What was taken for a greeting or a signature.
    pub passed_over: Vec<String>,
    /// The faults of single lines.
    pub refusal: Refusal,
}

/// The line with spaces in place of "please" and the like, so that its columns stay true.
pub fn without_courtesies(text: &str, orders: &impl OrderLines) -> String {
    let words = tokens(text);
    let is_spare = |place: usize| words[place].is(&OPENERS) && orders.unit_named(&words[place..]).is_none();
    let opening = (0..words.len()).take_while(|place| is_spare(*place)).count();
    let mut letters: Vec<_> = text.chars().collect();
    for (place, word) in words.iter().enumerate() {
        // "Please" is dropped wherever it stands, and the others only from the start of the line.
        let is_dropped = place < opening || (word.is(&["please"]) && is_spare(place));
        if !is_dropped {
            continue;
        }
        let start = word.column - 1;
        let length =
            letters[start..].iter().take_while(|c| c.is_alphabetic() || ",.!:&+".contains(**c)).count();
        letters[start..start + length].fill(' ');
    }
    String::from_iter(letters)
}

/// Fails only if the text as a whole cannot be read.
pub fn read<O: OrderLines>(
    file: &str,
    bytes: &[u8],
    sides: &[String; 2],
    wording: Wording,
    orders: &mut O,
) -> Result<Envelope, Refusal> {
    let text = text_of(file, bytes)?;
    if text.contains('\0') {
        return Err(Refusal::of(file, "", "this is not text, so it holds no orders that can be read"));
    }
    let mut reader = EnvelopeReader {
        file,
        sides,
        wording,
        orders,
        envelope: Envelope::default(),
        has_begun: false,
        has_ended: false,
    };
    for (number, text) in (1..).zip(lines(&text)) {
        reader.check_limits(number, text)?;
        reader.read(number, text);
        if reader.envelope.refusal.count() >= limits::FAULTS {
            return Err(reader.envelope.refusal);
        }
    }
    if !reader.has_begun {
        return Err(Refusal::of(file, "", "this holds no orders; to do nothing this turn, write \"pass\""));
    }
    Ok(reader.envelope)
}

/// Goes through a text a line at a time, and hands the game its own lines.
struct EnvelopeReader<'a, O> {
    file: &'a str,
    sides: &'a [String; 2],
    wording: Wording,
    orders: &'a mut O,
    envelope: Envelope,
    /// A heading or an order has been read, so the greeting is over.
    has_begun: bool,
    /// A farewell or a signature's rule has been read.
    has_ended: bool,
}

impl<O: OrderLines> EnvelopeReader<'_, O> {
    fn check_limits(&self, number: usize, text: &str) -> Result<(), Refusal> {
        let (limit, what) = if number > limits::LINES {
            (limits::LINES, "lines")
        } else if self.orders.count() > O::MAX_ORDERS {
            (O::MAX_ORDERS, "actions")
        } else if text.chars().nth(limits::LINE).is_some() {
            (limits::LINE, "characters in a line")
        } else {
            return Ok(());
        };
        let mut refusal = Refusal::default();
        refusal.add_at(self.file, &Place::Line(number), format!("this is over the limit of {limit} {what}"));
        Err(refusal)
    }

    fn read(&mut self, number: usize, typed: &str) {
        let text = &match self.wording {
            Wording::Present | Wording::Version0_2 => without_courtesies(typed, self.orders),
            Wording::Version0_1 => typed.into(),
        };
        if ["--", "__"].contains(&text.trim_end()) {
            self.has_ended = true;
        }
        let line = Line { number, text, tokens: tokens(self.orders.uncommented(text)) };
        let introduces_a_quotation = text.trim_end().ends_with(" wrote:");
        if line.tokens.is_empty() || introduces_a_quotation {
            return;
        }
        let names_unit = self.orders.opens_with_unit(&line);
        let is_heading = self.orders.take_heading(&line, &mut self.envelope.refusal)
            || (!names_unit && self.take_header(&line));
        if !is_heading {
            if !self.orders.may_be_an_order(&line) {
                let is_farewell = !names_unit && line.tokens[0].is(&FAREWELLS);
                self.has_ended |= is_farewell;
                if !self.has_begun || self.has_ended {
                    // A farewell is worth quoting back only where it closes the orders for good.
                    if !is_farewell || O::IS_FAREWELL_FINAL {
                        self.envelope
                            .passed_over
                            .push(format!("line {number}, \"{:.60}\"", printable(typed.trim())));
                    }
                    return;
                }
            }
            self.orders.take_order(&line, &mut self.envelope.refusal);
        }
        self.has_begun = true;
        if !O::IS_FAREWELL_FINAL {
            self.has_ended = false;
        }
    }

    /// Takes a line that says something of the file as a whole. False if it is no such line.
    fn take_header(&mut self, line: &Line) -> bool {
        let start = line.at(line.tokens[0].column);
        match (&line.tokens[..], line.text.split_once(':')) {
            ([only], _) if only.is(&["pass"]) => self.envelope.pass = Some(start),
            ([first, _, ..], Some((_, title))) if first.is(&["battle"]) && self.envelope.battle.is_none() => {
                self.envelope.battle = Some((title.trim().into(), start));
            }
            _ => return self.take_turn_and_side(line),
        }
        true
    }

    /// "Turn 2, French", "French orders for turn 2", "Side: french".
    fn take_turn_and_side(&mut self, line: &Line) -> bool {
        let tokens = &line.tokens;
        // Where "turn 2" stands, if it does.
        let turn_at = tokens.windows(2).position(|pair| pair[0].is(&["turn"]) && pair[1].number().is_some());
        let mut side_words = tokens.clone();
        if let Some(place) = turn_at {
            side_words.drain(place..place + 2);
        }
        side_words.retain(|token| !token.is(&["side", "orders", "for", "from", "of", "the"]));

        let known_side = self.sides.iter().find(|side| key(side) == joined(&side_words));
        let is_only_a_turn = turn_at.is_some() && side_words.is_empty();
        // Such as "Turn 2, Frnech", whose slip is then refused by name.
        let opens_as_a_header = (turn_at == Some(0) || tokens[0].is(&["side"]))
            && !self.orders.has_had_a_phase()
            && !self.orders.may_be_an_order(line);
        if known_side.is_none() && !is_only_a_turn && !opens_as_a_header {
            return false;
        }

        if let Some(place) = turn_at
            && let Some(number) = tokens[place + 1].number()
        {
            self.take_turn(number, line.at(tokens[place + 1].column));
        }
        let is_among_words = |side: &&String| side_words.iter().any(|token| token.word == key(side));
        let side = known_side.or_else(|| self.sides.iter().find(is_among_words));
        match (side, &side_words[..]) {
            (Some(side), [first, ..]) => self.envelope.side = Some((side.clone(), line.at(first.column))),
            (None, [only]) => self.envelope.side = Some((only.text.clone(), line.at(only.column))),
            _ => {}
        }
        true
    }

    fn take_turn(&mut self, number: u32, place: Place) {
        match &self.envelope.turn {
            None => self.envelope.turn = Some((number, place)),
            Some((first, _)) if *first == number => {}
            Some(_) => {
                let cause = "a file holds the orders of one turn, and this is a second";
                self.envelope.refusal.add_at(self.file, &place, cause);
            }
        }
    }
}
