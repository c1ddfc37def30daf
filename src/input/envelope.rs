//! What surrounds written orders in either game: a mail's greeting and farewell, and the lines that say
//! which battle, turn and side they are for. The orders themselves go to the game's own reader.

pub use super::stored::Wording;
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

/// Some words that name a unit.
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
    /// A formation, a facing or the like.
    fn is_detail(&self, word: &Token) -> bool;
    /// A place on the field.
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
    /// A unit's name may look like a heading or a farewell.
    fn opens_with_unit(&self, line: &Line) -> bool;
    /// Such a line is never passed over.
    fn may_be_an_order(&self, line: &Line) -> bool;
    /// False if the line is none of the game's own headings, such as a phase.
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
    let is_spare =
        |place: &usize| words[*place].is(&OPENERS) && orders.unit_named(&words[*place..]).is_none();
    let opening = (0..words.len()).take_while(is_spare).count();
    let is_blanked = |place: &usize| *place < opening || words[*place].is(&["please"]) && is_spare(place);
    let mut letters: Vec<_> = text.chars().collect();
    for word in (0..words.len()).filter(is_blanked).map(|place| &words[place]) {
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
    let mut reader = Reader {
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

struct Reader<'a, O> {
    file: &'a str,
    sides: &'a [String; 2],
    wording: Wording,
    orders: &'a mut O,
    envelope: Envelope,
    has_begun: bool,
    has_ended: bool,
}

impl<O: OrderLines> Reader<'_, O> {
    fn check_limits(&self, number: usize, text: &str) -> Result<(), Refusal> {
        let over = [
            (number > limits::LINES, limits::LINES, "lines"),
            (self.orders.count() > O::MAX_ORDERS, O::MAX_ORDERS, "actions"),
            (text.chars().nth(limits::LINE).is_some(), limits::LINE, "characters in a line"),
        ];
        let mut refusal = Refusal::default();
        if let Some((_, limit, what)) = over.into_iter().find(|(is_over, ..)| *is_over) {
            refusal.add_at(
                self.file,
                &Place::Line(number),
                format!("this is over the limit of {limit} {what}"),
            );
        }
        refusal.or(())
    }

    fn read(&mut self, number: usize, typed: &str) {
        let text = &match self.wording {
            Wording::Present | Wording::Version0_2 => without_courtesies(typed, self.orders),
            Wording::Version0_1 => typed.into(),
        };
        self.has_ended |= ["--", "__"].contains(&text.trim_end());
        let line = Line { number, text, tokens: tokens(self.orders.uncommented(text)) };
        let Some(first) = line.tokens.first().filter(|_| !text.trim_end().ends_with(" wrote:")) else {
            return;
        };
        let names_unit = self.orders.opens_with_unit(&line);
        let is_heading =
            self.orders.take_heading(&line, &mut self.envelope.refusal) || !names_unit && self.header(&line);
        if !is_heading {
            let may_be_an_order = self.orders.may_be_an_order(&line);
            let is_farewell = first.is(&FAREWELLS) && !names_unit && !may_be_an_order;
            self.has_ended |= is_farewell;
            if !may_be_an_order && (!self.has_begun || self.has_ended) {
                let quoted = format!("line {number}, \"{:.60}\"", printable(typed.trim()));
                return self
                    .envelope
                    .passed_over
                    .extend((!is_farewell || O::IS_FAREWELL_FINAL).then_some(quoted));
            }
            self.orders.take_order(&line, &mut self.envelope.refusal);
        }
        self.has_begun = true;
        self.has_ended &= O::IS_FAREWELL_FINAL;
    }

    /// Whether the line says something of the file as a whole.
    fn header(&mut self, line: &Line) -> bool {
        let start = line.at(line.tokens[0].column);
        match (&line.tokens[..], line.text.split_once(':')) {
            ([only], _) if only.is(&["pass"]) => self.envelope.pass = Some(start),
            ([first, _, ..], Some((_, title))) if first.is(&["battle"]) && self.envelope.battle.is_none() => {
                self.envelope.battle = Some((title.trim().into(), start));
            }
            _ => return self.turn_and_side(line),
        }
        true
    }

    /// "Turn 2, French", "French orders for turn 2", "Side: french".
    fn turn_and_side(&mut self, line: &Line) -> bool {
        let tokens = &line.tokens;
        let numbered = tokens.windows(2).position(|pair| pair[0].is(&["turn"]) && pair[1].number().is_some());
        let is_of_number = |index: usize| numbered.is_some_and(|place| (place..=place + 1).contains(&index));
        let rest = (0..).zip(tokens).filter(|(index, token)| {
            !is_of_number(*index) && !token.is(&["side", "orders", "for", "from", "of", "the"])
        });
        let rest: Vec<_> = rest.map(|(_, token)| token.clone()).collect();
        let known = self.sides.iter().find(|side| key(side) == joined(&rest)).cloned();
        let announces = (numbered == Some(0) || tokens[0].is(&["side"]))
            && !self.orders.has_had_a_phase()
            && !self.orders.may_be_an_order(line);
        if known.is_none() && !announces && !(numbered.is_some() && rest.is_empty()) {
            return false;
        }
        if let Some((token, number)) =
            numbered.and_then(|place| Some((&tokens[place + 1], tokens[place + 1].number()?)))
        {
            let place = line.at(token.column);
            if self.envelope.turn.get_or_insert((number, place.clone())).0 != number {
                self.envelope.refusal.add_at(
                    self.file,
                    &place,
                    "a file holds the orders of one turn, and this is a second",
                );
            }
        }
        let among_words =
            || self.sides.iter().find(|side| rest.iter().any(|token| token.word == key(side))).cloned();
        let side = known.or_else(among_words).or((rest.len() == 1).then(|| rest[0].text.clone()));
        if let Some((side, first)) = side.zip(rest.first()) {
            self.envelope.side = Some((side, line.at(first.column)));
        }
        true
    }
}
