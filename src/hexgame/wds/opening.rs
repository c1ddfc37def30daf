//! The position that an import starts from, and which side opens each turn.

use std::cmp::Ordering;

use super::Scn;
use crate::hexgame::model::{Rest, SaveFile, SaveHeading, SavePart, same_counters};
use crate::input::Refusal;

pub struct Opening {
    pub position: Scn,
    /// Whether each turn opens with the Allies, if the importer or the clocks say.
    pub allies_first: Option<bool>,
    pub note: Option<&'static str>,
}

/// Of two positions, the later.
pub fn opening(save: SaveFile<Scn>, allies_first: Option<bool>) -> Result<Opening, Refusal> {
    let second = match save.rest {
        Rest::Position(second) => *second,
        rest => {
            let note = matches!(rest, Rest::Undated(_))
                .then_some("Left out: the counters in the file's second part, which has no clock.");
            return Ok(Opening { position: save.first.position?, allies_first, note });
        }
    };
    let (later, earlier) = match order(&save.first, &second, allies_first) {
        Ordering::Greater => (save.first, second),
        Ordering::Less => (second, save.first),
        Ordering::Equal => {
            let (position, other) = Refusal::both(save.first.position, second.position)?;
            let is_repeat = same_counters(&position.counters, &other.counters)
                && position.header.heading.allies_to_move() == other.header.heading.allies_to_move();
            let note = "The file holds two positions, and nothing shows which is the later. The first was \
                        taken: check it against your game.";
            return Ok(Opening { position, allies_first, note: (!is_repeat).then_some(note) });
        }
    };
    let position = later.position?;
    let by_clocks = earlier.heading.and_then(|earlier| allies_open(&earlier, &position.header.heading));
    let note = Some("The file holds two positions. The later was taken.");
    Ok(Opening { position, allies_first: allies_first.or(by_clocks), note })
}

/// Which of two positions is the later. `Equal` if that cannot be told.
fn order(first: &SavePart<Scn>, second: &SavePart<Scn>, allies_first: Option<bool>) -> Ordering {
    let (Some(one), Some(other)) = (&first.heading, &second.heading) else {
        return Ordering::Equal;
    };
    let within_turn = match allies_first {
        _ if one.allies_to_move() == other.allies_to_move() => one.phase.cmp(&other.phase),
        Some(allies_first) => {
            (one.allies_to_move() != allies_first).cmp(&(other.allies_to_move() != allies_first))
        }
        None => Ordering::Equal,
    };
    // A battle begins with no points spent, so in its first turn the position with more spent is the later.
    let spenders = |scn: &Scn| scn.counters.iter().filter(|counter| counter.has_spent_points).count();
    let by_points = match (&first.position, &second.position) {
        (Ok(first), Ok(second)) if one.turn <= 1 => spenders(first).cmp(&spenders(second)),
        _ => Ordering::Equal,
    };
    one.when().cmp(&other.when()).then(within_turn).then(by_points)
}

/// Whether the Allies open each turn. A move that is handed over within its turn opened that turn, and one that is
/// handed over in the next turn closed it.
fn allies_open(earlier: &SaveHeading, later: &SaveHeading) -> Option<bool> {
    if earlier.allies_to_move() == later.allies_to_move() {
        return None;
    }
    match later.turn.checked_sub(earlier.turn)? {
        0 => Some(earlier.allies_to_move()),
        1 => Some(later.allies_to_move()),
        _ => None,
    }
}
