use chrono::{NaiveDateTime, NaiveTime};

/// The hours as a scenario gives them. [`super::Hours`] has what is known of them in play.
#[derive(Clone, Debug)]
pub struct Clock {
    pub start: NaiveDateTime,
    pub first_light: NaiveTime,
    pub nightfall: NaiveTime,
    pub day_minutes: u32,
    pub night_minutes: u32,
    pub turns: u32,
}

impl Clock {
    /// How files write a date and time in the battle.
    pub const FORMAT: &str = crate::ruling::TIME_FORMAT;
}
