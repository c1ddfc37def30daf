//! Which of a save's two positions is the move, and what the other shows of where its sender began.

use std::cmp::Ordering;

use super::Start;
use super::matching::{is_held_position, match_counters};
use super::misreading::enemies_moved_alone;
use super::timing::Shown;
use crate::hexgame::model::{Part, Play, Rest, SaveFile, SaveHeading, Snapshot, Trust, same_counters};
use crate::hexgame::play::{Battle, Heading};
use crate::input::{Kind, Refusal};

pub struct Chosen {
    pub position: Snapshot,
    pub start: Start,
    /// Its counters had no heading, and the one that it has may be that of the position before.
    pub is_undated: bool,
    pub left_out: Vec<&'static str>,
}

impl Chosen {
    fn new(position: Snapshot, start: Start) -> Self {
        Self { position, start, is_undated: false, left_out: Vec::new() }
    }
}

/// A failure puts the save in custody.
pub fn choose(battle: &Battle, save: SaveFile, kind: Kind, heading: Heading) -> Result<Chosen, Refusal> {
    let undated = match save.rest {
        Rest::Position(second) => return of_two(battle, save.first, *second),
        Rest::Absent if kind != Kind::MailedSave => {
            return Ok(Chosen::new(save.first.position?, Start::Unknown));
        }
        Rest::Absent | Rest::Replay => None,
        Rest::Undated(counters) => Some(counters),
    };
    let mut first = save.first.position?;
    let is_undated = undated.is_some();
    // A replay may list only the units that acted.
    let is_whole = |counters: &Vec<_>| 4 * counters.len() >= 3 * first.counters.len();
    if let Some(counters) = undated.filter(is_whole).filter(|_| heading != Heading::Ignored) {
        let [is_held, is_move] = [is_held_position, looks_like_the_move].map(|test| test(battle, &first));
        let dated = std::mem::replace(&mut first.counters, counters);
        let is_undated_held = is_held_position(battle, &first);
        let is_undated_later = match (is_held, is_undated_held) {
            (_, true) => false,
            (true, false) => looks_like_the_move(battle, &first),
            (false, false) => battle.state.has_later_part_undated || !is_move,
        };
        if is_undated_later {
            let start = match (is_held, is_move) {
                (true, _) => Start::Matches,
                (false, true) => Start::Unknown,
                (false, false) => Start::Lost,
            };
            return Ok(Chosen { is_undated: true, ..Chosen::new(first, start) });
        }
        first.counters = dated;
        if is_undated_held {
            return Ok(Chosen::new(first, Start::Matches));
        }
    }
    if Shown::by(battle, &first.heading).is_handed_over() || !is_held_position(battle, &first) {
        return Ok(Chosen::new(first, Start::Unknown));
    }
    let cause = if is_undated {
        "its first part is the position before this move and its second has no clock, so the arbiter cannot tell \
         which is the move"
    } else {
        "it shows only the position before this move, so it may be cut short, or saved before the turn was played"
    };
    Err(Refusal::of(&first.file, "", cause))
}

fn looks_like_the_move(battle: &Battle, snapshot: &Snapshot) -> bool {
    match_counters(battle, snapshot)
        .is_ok_and(|matching| enemies_moved_alone(&battle.state, &matching.families) == 0)
}

fn of_two(battle: &Battle, first: Part, second: Part) -> Result<Chosen, Refusal> {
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

fn by_clocks(battle: &Battle, first: &SaveHeading, second: &SaveHeading) -> Ordering {
    let [one, other] = [first, second].map(|heading| Shown::by(battle, heading).to_move);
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
