//! Written orders, as a person types them in an email. `docs/reference/orders.md` is their manual.

mod lines;
mod order;
mod roster;
mod vocabulary;

use self::lines::HexOrders;
pub use self::roster::{Named, Roster};
use crate::hexgame::model::{Map, Phase, TurnFile};
use crate::input::Wording;
use crate::input::envelope::{self, Envelope};
use crate::input::sorting::{self, LineKind};
use crate::input::words::{Token, lines, tokens};
use crate::input::{Place, Refusal, limits};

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
    /// Whether moves and fire may follow a melee. They are then played in the order written.
    pub goes_back: bool,
    pub roster: Roster,
}

/// Errs towards yes: orders with a slip in them must not be forwarded to the opponent.
pub fn looks_like_orders(text: &str) -> bool {
    if text.contains('\0') {
        return false;
    }
    let mut typed = lines(text).take(limits::ACTIONS).filter(|line| line.len() <= limits::LINE);
    typed.any(|line| looks_like_an_order(&tokens(line)))
}

/// Whether a line has the shape of an order or a heading, in either game. No unit's name is known here.
fn looks_like_an_order(line: &[Token]) -> bool {
    let is_header = match line {
        [only] => only.is(&["pass"]),
        [turn, number] | [turn, number, _] => turn.is(&["turn"]) && number.number().is_some(),
        _ => false,
    };
    // "forward 3" on a table, or "to 12,4".
    let is_step = |pair: &[Token]| {
        (pair[0].is(&["forward", "wheel"]) && pair[1].word.parse::<f64>().is_ok())
            || (pair[0].is(&["to"]) && pair[1].hex.is_some())
    };
    if is_header || vocabulary::heading(line).is_some() || line.windows(2).any(is_step) {
        return true;
    }
    let mut from_verb = line.iter().skip_while(|token| vocabulary::verb(token).is_none());
    from_verb.any(|token| token.hex.is_some() || vocabulary::is_formation_or_facing(token))
}

pub fn sort_lines(file: &str, lines: &[&str], setting: Setting) -> Vec<LineKind> {
    sorting::sort_lines(file, lines, setting.sides, &mut HexOrders::new(file, setting))
}

pub fn read_orders(file: &str, bytes: &[u8], setting: Setting, wording: Wording) -> Result<Written, Refusal> {
    let sides = setting.sides;
    let mut reader = HexOrders::new(file, setting);
    let Envelope { battle, turn, side, pass, passed_over, refusal } =
        envelope::read(file, bytes, sides, wording, &mut reader)?;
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
    /// Returns a header's value, and notes where it stood.
    fn placed<T>(&mut self, field: &str, found: Option<(T, Place)>) -> Option<T> {
        let (value, place) = found?;
        self.places.insert(field.into(), place);
        Some(value)
    }

    /// Where a path into the turn file stands in the text, or failing that, the nearest thing that contains it.
    fn place_of(&self, mut path: &str) -> Option<&Place> {
        loop {
            if let Some(place) = self.places.get(path) {
                return Some(place);
            }
            path = &path[..path.rfind(['.', '['])?];
        }
    }

    /// Adds faults that were found in the turn file, each at its place in the text. All are in the text's order.
    pub fn with_faults(&self, mut later: Refusal) -> Refusal {
        for fault in later.faults.iter_mut().filter(|fault| !fault.place.is_empty()) {
            let found = self.place_of(&fault.place);
            fault.place = found.map(Place::to_string).unwrap_or_default();
            fault.line = found.and_then(Place::line);
        }
        later.merge(self.refusal.clone());
        later.faults.sort_by_key(|fault| fault.line);
        later.faults.dedup();
        later
    }
}
