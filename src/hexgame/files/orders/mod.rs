//! Written orders, as a person types them in an email. `docs/reference/orders.md` is their manual.

mod lines;
mod order;
mod roster;
mod vocabulary;

use self::lines::Reader;
pub use self::roster::{Named, Roster};
use crate::hexgame::model::{Formation, Map, Phase, TurnFile};
use crate::input::envelope::{self, Envelope, Wording};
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

pub fn sort_lines(file: &str, lines: &[&str], setting: Setting) -> Vec<LineKind> {
    sorting::sort_lines(file, lines, setting.sides, &mut Reader::new(file, setting))
}

pub fn read_orders(file: &str, bytes: &[u8], setting: Setting, wording: Wording) -> Result<Written, Refusal> {
    let sides = setting.sides;
    let mut reader = Reader::new(file, setting);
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
