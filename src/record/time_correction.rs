//! A player's word for the turn and time, in a game whose saves cannot be read. The service and the audit both ask here.

use chrono::{NaiveDateTime, TimeDelta};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::engine::AnyBattle;
use crate::hexgame::play::Battle;
use crate::input::Refusal;

/// How far the scenario's own start may be out.
const LEEWAY: TimeDelta = TimeDelta::days(1);
/// No title's turn is longer.
const LONGEST_TURN: TimeDelta = TimeDelta::hours(12);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TimeCorrection {
    pub account: Uuid,
    pub side: String,
    /// As the players' game counts it.
    pub turn: u32,
    /// The entry has a `time` of its own.
    #[serde(rename = "battle_time")]
    pub time: NaiveDateTime,
}

/// The battle, if it is running and only its players can tell the time.
pub fn needing_the_time(battle: &AnyBattle) -> Option<&Battle> {
    battle.hex().filter(|battle| battle.needs_telling_the_time() && battle.to_play().is_some())
}

/// The number that the players' game gives to the arbiter's `turn`. A battle may be set up from a save in mid-game.
pub fn turn_in_game(battle: &Battle, turn: u32) -> u32 {
    turn + battle.scenario.source.as_ref().map_or(1, |source| source.first_turn) - 1
}

pub fn time_in_words(time: NaiveDateTime) -> impl std::fmt::Display {
    time.format("%H:%M on %-d %B %Y")
}

impl TimeCorrection {
    /// The battle with its move in hand at this turn and time.
    pub fn applied_to(&self, battle: &Battle) -> Result<AnyBattle, Refusal> {
        let refuse = |field: &str, cause: String| Err(Refusal::of("request", field, cause));
        let clock = &battle.scenario.clock;
        let [first, last] = [1, clock.turns].map(|turn| turn_in_game(battle, turn));
        if !(first..=last).contains(&self.turn) {
            return refuse("turn", format!("this battle has turns {first} to {last}"));
        }
        let turn = self.turn - first + 1;
        let in_hand = battle.state.in_hand;
        // Or one player could end the game before the other had a chance to object.
        if self.turn == last
            && turn != in_hand.turn
            && in_hand.next(battle.scenario.play).turn != in_hand.turn
        {
            let cause = "that would make this move the game's last; to end the game early, agree on a result";
            return refuse("turn", cause.into());
        }
        let earliest = clock.start - LEEWAY;
        let latest = clock.start + LEEWAY + LONGEST_TURN * (turn - 1).cast_signed();
        if !(earliest..=latest).contains(&self.time) {
            let [earliest, latest] = [earliest, latest].map(time_in_words);
            return refuse("time", format!("turn {} must be between {earliest} and {latest}", self.turn));
        }
        let mut battle = battle.clone();
        battle.correct_time(turn, self.time);
        Ok(Box::new(battle))
    }
}
