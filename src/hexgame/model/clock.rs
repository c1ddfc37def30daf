//! A scenario's dates, hours and turns.

use chrono::{NaiveDateTime, NaiveTime};

/// The hours as a scenario gives them. [`super::Hours`] has what is known of them in play.
#[derive(Clone, Debug)]
pub struct Clock {
    pub start: NaiveDateTime,
    pub first_light: NaiveTime,
    pub nightfall: NaiveTime,
    pub day_minutes: u32,
    pub night_minutes: u32,
    /// The number of the turn that starts at `start`.
    pub first_turn: u32,
    /// How many turns are played.
    pub turns: u32,
}

impl Clock {
    /// How files write a date and time in the battle.
    pub const FORMAT: &str = crate::ruling::TIME_FORMAT;

    pub fn last_turn(&self) -> u32 {
        self.first_turn + self.turns - 1
    }
}
