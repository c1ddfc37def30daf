//! Keeps a round robin fair, by counting only what falls to everyone alike.

use std::collections::{BTreeMap, BTreeSet};

use super::Meeting;
use crate::record::Victory;

/// Those who withdrew without having played each of the `active`. None of their games counts, played or not.
///
/// Otherwise whoever lost to one of them would fall behind those who never had to play him.
pub fn dropouts(withdrawn: &[i32], active: &[i32], meetings: &[Meeting]) -> BTreeSet<i32> {
    let has_played_all = |entrant: i32| {
        let own: Vec<_> = meetings.iter().filter(|meeting| meeting.has(entrant)).collect();
        active.iter().all(|other| {
            let games: Vec<_> = own.iter().filter(|game| game.has(*other)).collect();
            !games.is_empty() && games.iter().all(|game| was_played_by(game, entrant))
        })
    };
    withdrawn.iter().copied().filter(|entrant| !has_played_all(*entrant)).collect()
}

/// Whether the game has a result, and the entrant did not forfeit it.
fn was_played_by(game: &Meeting, entrant: i32) -> bool {
    game.result.is_some_and(|(winner, level)| level != Victory::Forfeit || winner == Some(entrant))
}

/// Byes go round evenly while every round has the same entrants, and one of them rests who has not yet.
pub fn are_byes_even(meetings: &[Meeting]) -> bool {
    let everyone: BTreeSet<_> = meetings.iter().flat_map(Meeting::entrants).collect();
    let mut rounds: BTreeMap<i32, BTreeSet<i32>> = BTreeMap::new();
    for meeting in meetings {
        rounds.entry(meeting.round).or_default().extend(meeting.entrants());
    }
    let byes: Vec<_> = meetings.iter().filter(|meeting| meeting.is_bye()).collect();
    let rested: BTreeSet<_> = byes.iter().map(|bye| bye.first).collect();
    rounds.values().all(|entrants| *entrants == everyone)
        && byes.len() == rounds.len()
        && rested.len() == byes.len()
}
