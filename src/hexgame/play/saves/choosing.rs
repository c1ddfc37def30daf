//! Which of a save's two positions is the move, and what the other shows of where its sender began.

use std::cmp::Ordering;

use super::Start;
use super::identity::{is_handed_over, side_to_move};
use super::matching::is_held_position;
use crate::hexgame::model::{Part, Play, Rest, SaveFile, SaveHeading, Snapshot, Trust, same_counters};
use crate::hexgame::play::Battle;
use crate::input::{Kind, Refusal};

pub struct Chosen {
    pub position: Snapshot,
    pub start: Start,
    pub left_out: Vec<&'static str>,
}

/// A failure puts the save in custody.
pub fn choose(battle: &Battle, save: SaveFile, kind: Kind) -> Result<Chosen, Refusal> {
    let alone = |position| Chosen { position, start: Start::Unknown, left_out: Vec::new() };
    match save.rest {
        Rest::Position(second) => of_two(battle, save.first, *second),
        Rest::Absent if kind != Kind::MailedSave => save.first.position.map(alone),
        Rest::Absent | Rest::Replay | Rest::Undated => {
            let first = save.first.position?;
            if !is_handed_over(battle, &first.heading) && is_held_position(battle, &first) {
                let cause = match save.rest {
                    Rest::Undated => {
                        "its first part is the position before this move and its second has no clock, \
                                      so the arbiter cannot tell which is the move"
                    }
                    _ => {
                        "it shows only the position before this move, so it may be cut short, or saved before \
                          the turn was played"
                    }
                };
                return Err(Refusal::of(&first.file, "", cause));
            }
            Ok(alone(first))
        }
    }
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
        return Ok(Chosen { position: later, start: Start::Unknown, left_out: vec![reason] });
    };
    // Nobody knows which side a save names during defensive fire, so within a turn the positions count for more.
    let may_be_reversed =
        battle.scenario.play == Play::Phases && later.heading.when() == earlier.heading.when();
    let start = start_from(battle, &earlier);
    if may_be_reversed && start != Start::Matches && is_held_position(battle, &later) {
        return Ok(Chosen { position: earlier, start: Start::Matches, left_out: Vec::new() });
    }
    Ok(Chosen { position: later, start, left_out: Vec::new() })
}

fn by_clocks(battle: &Battle, first: &SaveHeading, second: &SaveHeading) -> Ordering {
    let order = |heading: &SaveHeading| {
        let closes_turn = side_to_move(battle, heading) != Some(battle.state.in_hand.turn_opener);
        (heading.when(), closes_turn, heading.phase)
    };
    order(first).cmp(&order(second))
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
    Ok(Chosen { position, start, left_out: Vec::new() })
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
