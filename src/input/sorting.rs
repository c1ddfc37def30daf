//! Sorts the lines of a mail into orders and the rest, in either game.
//!
//! A line that could be an order is played or refuses the turn. Every other line is passed over.

use super::envelope::{Line, OrderLines, without_courtesies};
use super::words::{FAREWELLS, Token, key, tokens};
use super::{Refusal, limits};

const NOTE: &str = "note:";
/// An order that has lost its unit is no longer than this, in words.
const SHORT: usize = 8;
/// These make a line conversation.
const PRONOUNS: [&str; 12] = ["i", "i'm", "i'll", "we", "you", "my", "your", "our", "he", "his", "me", "us"];
/// These lead from a verb to what it acts on.
const LINKS: [&str; 12] =
    ["to", "at", "on", "into", "via", "through", "against", "from", "hex", "facing", "as", "with"];

#[derive(Clone, Debug, PartialEq)]
pub enum LineKind {
    /// No words at all.
    Blank,
    /// Names the battle, the turn or a phase.
    Heading,
    Order,
    /// Could be meant as an order, but cannot be played.
    Faulty(Refusal),
    /// Opens the note to the opponent.
    Note,
    /// No order, but it has an order's verb, so it is kept out of a note.
    Instruction,
    Chat,
}

/// The note's first words, if this line opens one.
pub fn note_in(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['*', '_', ' ']);
    let (start, words) = line.split_at_checked(NOTE.len())?;
    if !start.eq_ignore_ascii_case(NOTE) {
        return None;
    }
    Some(words.trim_start_matches(['*', '_']).trim())
}

/// For a game that takes no orders.
pub fn sort_without_orders(lines: &[&str]) -> Vec<LineKind> {
    let kind = |line: &&str| match note_in(line) {
        Some(_) => LineKind::Note,
        None if line.contains(char::is_alphanumeric) => LineKind::Chat,
        None => LineKind::Blank,
    };
    lines.iter().map(kind).collect()
}

/// One kind for each line. `file` is what the faults call the text.
pub fn sort_lines(
    file: &str,
    lines: &[&str],
    sides: &[String; 2],
    orders: &mut impl OrderLines,
) -> Vec<LineKind> {
    let mut sorter = Sorter { file, sides, orders };
    let mut kinds: Vec<LineKind> = Vec::new();
    for (number, text) in (1..).zip(lines) {
        let follows_order = matches!(kinds.last(), Some(LineKind::Order | LineKind::Faulty(_)));
        kinds.push(sorter.sort(number, text, follows_order));
    }
    kinds
}

struct Sorter<'a, O> {
    file: &'a str,
    sides: &'a [String; 2],
    orders: &'a mut O,
}

impl<O: OrderLines> Sorter<'_, O> {
    fn sort(&mut self, number: usize, typed: &str, follows_order: bool) -> LineKind {
        if let Some(words) = note_in(typed) {
            return self.sort_note(number, words);
        }
        let text = without_courtesies(typed, self.orders);
        let line = Line { number, text: &text, tokens: tokens(self.orders.uncommented(&text)) };
        if line.tokens.is_empty() {
            return if tokens(typed).is_empty() { LineKind::Blank } else { LineKind::Chat };
        }
        if matches!(&line.tokens[..], [only] if only.is(&["pass"])) {
            return LineKind::Order;
        }
        let mut refusal = Refusal::default();
        let is_heading = self.orders.take_heading(&line, &mut refusal) || self.is_header(&line);
        let could_be_meant = self.could_be_an_order(&line.tokens, follows_order);
        if !is_heading && (could_be_meant || text.len() <= limits::LINE) {
            self.orders.take_order(&line, &mut refusal);
        }
        let is_sound = refusal.count() == 0;
        if is_sound && is_heading {
            return LineKind::Heading;
        }
        // A table's reader finds no fault with "Move attached" until it plays it, so a sound line may still be chat.
        if is_sound && (could_be_meant || self.orders.needs_no_unit(&line.tokens)) {
            return LineKind::Order;
        }
        // "Confirm nigth" is a slip, and "Confirm that you have this" is not.
        let is_mistyped_heading = is_heading && line.tokens.len() <= 3 && !is_conversation(&line.tokens);
        if could_be_meant || is_mistyped_heading {
            return LineKind::Faulty(refusal);
        }
        if self.is_instruction(&line) { LineKind::Instruction } else { LineKind::Chat }
    }

    /// A mail program may run the next line on to the note, where the opponent would read it.
    fn sort_note(&mut self, number: usize, words: &str) -> LineKind {
        let words = tokens(words);
        let opens_order = |place: &usize| {
            let Some(unit) = self.orders.unit_named(&words[*place..]) else { return false };
            let rest = &words[place + unit.words..];
            let has_place = rest.iter().take(3).any(|token| token.hex.is_some());
            let has_verb = rest.first().is_some_and(|token| self.orders.is_verb(token));
            let ends_as_one = rest.last().is_some_and(|last| self.is_order_word(last));
            (has_place || has_verb) && ends_as_one && rest.len() <= SHORT
        };
        let Some(place) = (0..words.len()).find(opens_order) else { return LineKind::Note };
        let cause = format!(
            "your note ends in what looks like an order to \"{:.60}\", and your opponent would read it; \
             put an order on a line of its own",
            words[place].text
        );
        let mut refusal = Refusal::default();
        refusal.add_at(self.file, &super::Place::Line(number), cause);
        LineKind::Faulty(refusal)
    }

    /// "Battle: TITLE" or "Turn 2, French", and nothing besides. "Turn 2 is below" is a covering line.
    fn is_header(&self, line: &Line) -> bool {
        let words = &line.tokens;
        let is_turn_number =
            |place: usize| place > 0 && words[place - 1].is(&["turn"]) && words[place].number().is_some();
        let is_of_side =
            |token: &Token| self.sides.iter().any(|side| key(side).split(' ').any(|word| word == token.word));
        let belongs = |place: usize| {
            let token = &words[place];
            is_turn_number(place)
                || is_of_side(token)
                || token.is(&["turn", "side", "orders", "for", "from", "of", "the"])
        };
        let names_side =
            words.iter().any(is_of_side) && words.iter().any(|token| token.is(&["side", "orders"]));
        let names_battle = line.text.split_once(':').is_some_and(|(label, _)| key(label) == "battle");
        if names_battle && words.len() > 1 {
            return true;
        }
        let names_turn = (0..words.len()).any(is_turn_number);
        (names_side || names_turn) && (0..words.len()).all(belongs)
    }

    /// A word that has a place in an order.
    fn is_order_word(&self, token: &Token) -> bool {
        token.hex.is_some()
            || token.word.parse::<f64>().is_ok()
            || self.orders.is_verb(token)
            || self.orders.is_detail(token)
            || self.orders.unit_named(std::slice::from_ref(token)).is_some()
    }

    fn could_be_an_order(&self, words: &[Token], follows_order: bool) -> bool {
        self.names_unit_as_an_order_does(words)
            || self.names_place_as_an_order_does(words)
            || self.has_the_shape_of_an_order(words)
            || (follows_order && self.could_go_on_from_an_order(words))
    }

    fn names_unit_as_an_order_does(&self, words: &[Token]) -> bool {
        (0..words.len()).any(|place| self.names_unit_at(words, place))
    }

    /// Whether a unit is named at `place`, in a way that suggests an order. An id has no other use, but a name may
    /// be the writer's signature, as in "Marshal Ney, III Corps".
    fn names_unit_at(&self, words: &[Token], place: usize) -> bool {
        let Some(unit) = self.orders.unit_named(&words[place..]) else { return false };
        let (before, after) = (&words[..place], &words[place + unit.words..]);
        let last = &words[place + unit.words - 1];
        let opens_line = place == 0;
        // A unit's id may be a bare number, which is common in prose too.
        let is_worded_id = unit.is_id && words[place].number().is_none();
        if is_worded_id && (opens_line || last.word.contains(|c: char| c.is_ascii_digit())) {
            return true;
        }

        let is_subject = opens_line && (unit.words > 1 || last.number().is_none());
        // No comma or other stop stands between the unit and the next word.
        let runs_on = |next: &Token| next.column == last.column + last.text.chars().count() + 1;
        if is_subject && after.first().is_some_and(|next| runs_on(next) || next.is(&LINKS)) {
            return true;
        }

        let may_be_any_number = unit.is_id && !is_worded_id && !opens_line;
        let is_of_an_order =
            |token: &Token| token.hex.is_some() || self.orders.is_verb(token) || self.orders.is_detail(token);
        !may_be_any_number && before.iter().chain(after).any(is_of_an_order)
    }

    /// "Flat 3, 12 High Street" and "1,000 apologies" name no place.
    fn names_place_as_an_order_does(&self, words: &[Token]) -> bool {
        (0..words.len()).filter(|place| self.orders.is_place(&words[*place])).any(|place| {
            let leads = |token: &Token| token.is(&LINKS) || self.is_order_word(token);
            let is_led = place > 0 && leads(&words[place - 1]);
            is_led || words.get(place + 1).is_none_or(leads)
        })
    }

    /// A unit that is misspelt: "f77 fires", "Husars form square", "Gards fire at the mill".
    fn has_the_shape_of_an_order(&self, words: &[Token]) -> bool {
        let Some(verb) = words.iter().take(4).position(|token| self.orders.is_verb(token)) else {
            return is_like_an_id(&words[0])
                && words.get(1).is_some_and(|next| next.is(&LINKS) || self.orders.is_detail(next));
        };
        let has_detail = words.last().is_some_and(|last| self.orders.is_detail(last));
        let has_id = words.iter().take(verb + 2).any(is_like_an_id);
        let has_object = verb > 0
            && words.get(verb + 1).is_some_and(|next| next.is(&LINKS) || self.orders.is_detail(next));
        words.len() <= SHORT && !is_conversation(words) && (has_detail || has_id || has_object)
    }

    /// The end of an order that a mail program wrapped, or a further one in other words.
    fn could_go_on_from_an_order(&self, words: &[Token]) -> bool {
        let is_all_order_words = words.iter().all(|token| token.is(&LINKS) || self.is_order_word(token));
        let has_verb = words.iter().take(2).any(|token| self.orders.is_verb(token));
        let is_lone_id = matches!(words, [only] if is_like_an_id(only));
        let is_short_command = has_verb && words.len() <= SHORT && !is_conversation(words);
        is_all_order_words || is_lone_id || is_short_command
    }

    /// A line with an order's verb that reads as neither a sentence nor conversation.
    fn is_instruction(&self, line: &Line) -> bool {
        let words = &line.tokens;
        let is_sentence = line.text.trim_end().ends_with(['.', '!', '?']);
        !is_sentence && !is_conversation(words) && words.iter().any(|token| self.orders.is_verb(token))
    }
}

fn is_conversation(words: &[Token]) -> bool {
    words[0].is(&FAREWELLS)
        || words.iter().any(|token| token.is(&PRONOUNS) || token.is(&["attached", "below"]))
}

/// A letter or two, and then a digit.
fn is_like_an_id(token: &Token) -> bool {
    token.word.find(|c: char| c.is_ascii_digit()).is_some_and(|place| (1..=2).contains(&place))
        && token.word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}
