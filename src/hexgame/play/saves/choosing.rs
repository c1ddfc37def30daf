//! Which of a save's two positions is the move, and what the other shows of where its sender began.

use std::cmp::Ordering;

use super::matching::{is_held_position, match_counters};
use super::misreading::enemies_moved_alone;
use super::timing::HeadingCheck;
use crate::hexgame::model::{
    Play, Rest, SaveFile, SaveHeading, SavePart, SavedCounter, Snapshot, Trust, same_counters,
};
use crate::hexgame::play::{Battle, Heading};
use crate::input::{Kind, Refusal};

const CANNOT_TELL: &str = "its first part is the position before this move and its second has no clock, so the arbiter \
                           cannot tell which is the move";
const ONLY_THE_START: &str = "it shows only the position before this move, so it may be cut short, or \
                              saved before the turn was played";

/// The position that is the move.
pub struct Chosen {
    pub position: Snapshot,
    pub start: Start,
    /// Its counters had no heading. It has borrowed that of the file's first position, which may be a move older.
    pub is_undated: bool,
    pub left_out: Vec<&'static str>,
}

impl Chosen {
    fn new(position: Snapshot, start: Start) -> Self {
        Self { position, start, is_undated: false, left_out: Vec::new() }
    }
}

/// What the earlier of a save's two positions shows of where its sender began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// The save holds only one, or the other cannot be compared.
    Unknown,
    /// It is the position that the arbiter holds.
    Matches,
    Differs,
    /// The arbiter took the wrong part of the last save, so it holds the position of a move earlier.
    Lost,
}

/// A failure puts the save in custody.
pub fn choose(battle: &Battle, save: SaveFile, kind: Kind, heading: Heading) -> Result<Chosen, Refusal> {
    match save.rest {
        Rest::Position(second) => of_two(battle, save.first, *second),
        Rest::Absent if kind != Kind::MailedSave => Ok(Chosen::new(save.first.position?, Start::Unknown)),
        Rest::Absent | Rest::Replay => of_one(battle, save.first.position?, ONLY_THE_START),
        Rest::Undated(counters) => {
            let first = save.first.position?;
            // A replay may list only the units that acted.
            let is_whole_position = 4 * counters.len() >= 3 * first.counters.len();
            if is_whole_position && heading != Heading::Ignored {
                of_dated_and_undated(battle, first, counters)
            } else {
                of_one(battle, first, CANNOT_TELL)
            }
        }
    }
}

/// The only position of a mailed save. It fails with `cause` if it is just the position before the move.
fn of_one(battle: &Battle, position: Snapshot, cause: &str) -> Result<Chosen, Refusal> {
    let is_handed_over = HeadingCheck::new(battle, &position.heading).is_handed_over();
    if !is_handed_over && is_held_position(battle, &position) {
        return Err(Refusal::of(&position.file, "", cause));
    }
    Ok(Chosen::new(position, Start::Unknown))
}

/// For a save whose second position has counters and no heading. Only the counters can show which is the later.
fn of_dated_and_undated(
    battle: &Battle,
    mut position: Snapshot,
    undated: Vec<SavedCounter>,
) -> Result<Chosen, Refusal> {
    let is_dated_held = is_held_position(battle, &position);
    let may_dated_be_the_move = looks_like_the_move(battle, &position);
    let dated = std::mem::replace(&mut position.counters, undated);
    if is_held_position(battle, &position) {
        return Ok(Chosen::new(Snapshot { counters: dated, ..position }, Start::Matches));
    }
    let is_undated_later = if is_dated_held {
        looks_like_the_move(battle, &position)
    } else {
        battle.state.has_later_part_undated || !may_dated_be_the_move
    };
    if !is_undated_later {
        return of_one(battle, Snapshot { counters: dated, ..position }, CANNOT_TELL);
    }
    let start = if is_dated_held {
        Start::Matches
    } else if may_dated_be_the_move {
        Start::Unknown
    } else {
        Start::Lost
    };
    Ok(Chosen { is_undated: true, ..Chosen::new(position, start) })
}

fn looks_like_the_move(battle: &Battle, snapshot: &Snapshot) -> bool {
    match_counters(battle, snapshot)
        .is_ok_and(|matching| enemies_moved_alone(&battle.state, &matching.families) == 0)
}

fn of_two(battle: &Battle, first: SavePart, second: SavePart) -> Result<Chosen, Refusal> {
    let clocks = first.heading.as_ref().zip(second.heading.as_ref());
    let (later, earlier) = match clocks.map(|(first, second)| by_clocks(battle, first, second)) {
        Some(Ordering::Greater) => (first, second),
        Some(Ordering::Less) => (second, first),
        Some(Ordering::Equal) | None => return by_positions(battle, first.position?, second.position?),
    };
    let later = later.position?;
    let Ok(earlier) = earlier.position else {
        let reason = "The earlier of the save's two positions could not be read, so it does not show where \
                      its sender began.";
        return Ok(Chosen { left_out: vec![reason], ..Chosen::new(later, Start::Unknown) });
    };
    // Nobody knows which side a save names during defensive fire, so within a turn the positions count for more.
    let is_by_phases =
        battle.state.in_hand.play == Play::Phases || later.heading.phase.max(earlier.heading.phase) > 0;
    let may_be_reversed = is_by_phases && later.heading.when() == earlier.heading.when();
    let start = start_from(battle, &earlier);
    if may_be_reversed && start != Start::Matches && is_held_position(battle, &later) {
        return Ok(Chosen::new(earlier, Start::Matches));
    }
    Ok(Chosen::new(later, start))
}

/// Which of two headings is the later.
fn by_clocks(battle: &Battle, first: &SaveHeading, second: &SaveHeading) -> Ordering {
    let [one, other] = [first, second].map(|heading| HeadingCheck::new(battle, heading).to_move);
    let closes_turn = |side| side != Some(battle.state.in_hand.turn_opener);
    // The side to move changes for defensive fire, and changes back.
    let within_turn = if one == other || first.phase == 1 || second.phase == 1 {
        first.phase.cmp(&second.phase)
    } else {
        Ordering::Equal
    };
    first.when().cmp(&second.when()).then(within_turn).then(closes_turn(one).cmp(&closes_turn(other)))
}

/// With equal clocks, the move is the position that the arbiter does not hold.
fn by_positions(battle: &Battle, first: Snapshot, second: Snapshot) -> Result<Chosen, Refusal> {
    let (position, start) = match [&first, &second].map(|snapshot| is_held_position(battle, snapshot)) {
        [_, true] => (first, Start::Matches),
        [true, false] => (second, Start::Matches),
        // One position written twice says nothing of the start.
        [false, false] if same_counters(&first.counters, &second.counters) => (first, Start::Unknown),
        [false, false] => {
            let cause = "it holds two positions with the same clock and neither is the one before this \
                         move, so the arbiter cannot tell which is the move";
            return Err(Refusal::of(&first.file, "", cause));
        }
    };
    Ok(Chosen::new(position, start))
}

fn start_from(battle: &Battle, earlier: &Snapshot) -> Start {
    if is_held_position(battle, earlier) {
        Start::Matches
    } else if battle.state.trust.contains(&Trust::Lost) {
        // After an unread move, it is the arbiter's position that is out of date.
        Start::Unknown
    } else {
        Start::Differs
    }
}
