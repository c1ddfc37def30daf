//! A player's word for the turn and time, in a game whose saves cannot be read. The service and the audit both ask here.

use crate::ruling::time_in_words;
use chrono::{NaiveDateTime, TimeDelta};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::engine::AnyBattle;
use crate::hexgame::play::Battle;
use crate::input::Refusal;

/// How wrong the scenario's own starting time may be.
const START_TOLERANCE: TimeDelta = TimeDelta::days(1);
/// No game in the series has a longer turn.
const LONGEST_TURN: TimeDelta = TimeDelta::hours(12);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TimeCorrection {
    pub account: Uuid,
    pub side: String,
    /// As the players' game counts it.
    pub turn: u32,
    /// It is stored under another name, since the entry has a `time` of its own.
    #[serde(rename = "battle_time")]
    pub time: NaiveDateTime,
}

/// The battle, if it is running and only its players can tell the time.
pub fn needing_the_time(battle: &AnyBattle) -> Option<&Battle> {
    battle.hex().filter(|battle| battle.needs_telling_the_time() && battle.to_play().is_some())
}

impl TimeCorrection {
    /// The battle with its move in hand at this turn and time.
    pub fn applied_to(&self, battle: &Battle) -> Result<AnyBattle, Refusal> {
        let refuse = |field: &str, cause: String| Err(Refusal::of("request", field, cause));
        let clock = &battle.scenario.clock;
        let [first, last] =
            [clock.first_turn, clock.last_turn()].map(|turn| battle.scenario.games_count(turn));
        if !(first..=last).contains(&self.turn) {
            return refuse("turn", format!("this battle has turns {first} to {last}"));
        }
        let turn = battle.scenario.own_count(self.turn);
        let earliest = clock.start - START_TOLERANCE;
        let latest = clock.start + START_TOLERANCE + LONGEST_TURN * (self.turn - first).cast_signed();
        if !(earliest..=latest).contains(&self.time) {
            let [earliest, latest] = [earliest, latest].map(time_in_words);
            return refuse("time", format!("turn {} must be between {earliest} and {latest}", self.turn));
        }
        let mut battle = battle.clone();
        battle.correct_time(turn, self.time);
        Ok(Box::new(battle))
    }
}
