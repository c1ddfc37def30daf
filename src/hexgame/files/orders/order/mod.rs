//! Reads one line as an order. The unit may come before its verb or after it.

mod actions;
mod fields;

use self::fields::OrderWords;
use super::roster::Roster;
use super::vocabulary::{self, OUTCOMES, TO, VIA};
use crate::hexgame::files::turn::Verb;
use crate::hexgame::model::{Action, Map, Phase};
use crate::input::words::{Slip, Token};
use crate::input::{nearest, one_of};

/// What one order comes to.
pub struct ReadOrder {
    pub verb: Verb,
    /// An order to several units may come to an action for each.
    pub actions: Result<Vec<Action>, Slip>,
    /// Where each field of the action was typed.
    pub columns: Vec<(&'static str, usize)>,
    /// The sender's units that the order names, whether or not the rest makes sense.
    pub named: Vec<String>,
}

/// `phase` is the one that the orders have reached. A detachment is added to the `roster`.
pub fn read(line: &[Token], roster: &mut Roster, map: &Map, phase: Phase) -> ReadOrder {
    let end = line.last().map_or(1, |last| last.column + last.text.chars().count());
    let line = without_numbering(line, roster);
    let name_length = roster.name_length(line).unwrap_or(0);
    let verb_leads = line.first().and_then(vocabulary::verb).is_some() && name_length < 2;
    let verb_place = if verb_leads { Some(0) } else { find_verb(line, roster) };

    let mut without_verb = line.to_vec();
    let typed_verb = verb_place.map(|place| without_verb.remove(place));
    let verb = match typed_verb.as_ref().and_then(vocabulary::verb) {
        // Only the fighting moves a unit once its movement phase is over.
        Some(Verb::Move) if phase != Phase::Movement && line.iter().any(vocabulary::is_forced_move) => {
            Verb::Result
        }
        Some(verb) => verb,
        None if line.iter().any(|token| token.is(&OUTCOMES)) => Verb::Result,
        None => Verb::Move,
    };

    let mut words = OrderWords::new(&without_verb, end, roster, map);
    let actions = match &typed_verb {
        Some(typed) => actions::read(&mut words, verb, &typed.word),
        None if verb == Verb::Move => {
            check_verb_was_left_out(&words, name_length).and_then(|()| actions::read(&mut words, verb, ""))
        }
        None => actions::read(&mut words, verb, ""),
    };
    ReadOrder { verb, actions, columns: words.columns, named: words.named }
}

/// Drops the number from "3. f1 move ...", unless it opens a name, as in "3. Husaren".
fn without_numbering<'t>(line: &'t [Token], roster: &Roster) -> &'t [Token] {
    let [first, rest @ ..] = line else { return line };
    if first.number().is_none() || roster.name_length(line).is_some_and(|length| length > 1) {
        return line;
    }
    let Some(next) = rest.first() else { return line };
    let is_numbering = if vocabulary::verb(next).is_some() {
        roster.opens(&rest[1..])
    } else {
        // In "3 4 fire at 8,5", the number may be a unit's id.
        roster.opens(rest) && !roster.has_own(&first.text)
    };
    if is_numbering { rest } else { line }
}

/// The place of the first verb that is not part of a name.
fn find_verb(line: &[Token], roster: &Roster) -> Option<usize> {
    let mut place = 0;
    while let Some(token) = line.get(place) {
        if let Some(length) = roster.name_length(&line[place..]) {
            place += length;
            continue;
        }
        // "f1 to 8,5 then face east" is a move.
        let is_move_then_facing =
            token.hex.is_some() && line[place..].iter().any(|later| later.is(&["face", "faces"]));
        if token.is(&OUTCOMES) || is_move_then_facing {
            return None;
        }
        if vocabulary::verb(token).is_some() {
            return Some(place);
        }
        place += 1;
    }
    None
}

/// "f1 to 12,4" is a move. Any other line with no verb has a slip in its verb, or is no order.
/// The line opens with a unit's name of `name_length` words, which may be none.
fn check_verb_was_left_out(words: &OrderWords, name_length: usize) -> Result<(), Slip> {
    let Some(next) = words.rest.get(name_length) else {
        return Err(words.expected_at_end("an order, such as move or fire"));
    };
    let opens_route = next.hex.is_some() || next.is(&TO) || next.is(&VIA) || next.is(&["from"]);
    if name_length > 0 && opens_route {
        return Ok(());
    }
    let hint = nearest(&next.word, vocabulary::usual_verbs());
    if !hint.is_empty() {
        return Err(Slip::at(next, format!("\"{:.60}\" is no order{hint}", next.text)));
    }
    if name_length == 0 {
        // With a hex, it is a move whose unit is misspelt, and is refused as that.
        if words.rest.iter().any(|token| token.hex.is_some()) {
            return Ok(());
        }
        return Err(Slip::at(next, "this is not an order; to keep it as a comment, start the line with #"));
    }
    // "f1 f2 to 12,4" moves both.
    if words.roster.opens(&words.rest[name_length..]) {
        return Ok(());
    }
    Err(Slip::at(
        next,
        format!("expected {}, found \"{:.60}\"", one_of(vocabulary::usual_verbs()), next.text),
    ))
}
