//! Half light and weather, which shorten how far units see.

use std::ops::RangeInclusive;

use chrono::{NaiveDateTime, NaiveTime, TimeDelta};

use super::Clock;

/// The least sight by day that the sources allow, in hexes. Weather can cut it further.
const LEAST_BY_DAY: u32 = 4;

/// The hours of half light, from the game's parameter file.
#[derive(Clone, Debug)]
pub struct Twilight {
    pub dawn: NaiveTime,
    pub dusk: NaiveTime,
    pub hours: u32,
    /// In hexes.
    pub visibility: u32,
}

/// Weather that may set in at a time, and lasts until other weather does.
#[derive(Clone, Debug)]
pub struct Weather {
    pub time: NaiveDateTime,
    /// Out of 100. The players' game rolls for it.
    pub chance: u32,
    /// In hexes.
    pub visibility: u32,
    pub name: String,
}

impl Twilight {
    /// Whether `time` is in half light. Sources disagree on whether that comes before or after the stated times, so
    /// both count.
    pub(super) fn covers(&self, clock: &Clock, time: NaiveTime) -> bool {
        let length = TimeDelta::hours(self.hours.into());
        let is_within = |start: NaiveTime| {
            (time - start).num_minutes().rem_euclid(TimeDelta::days(1).num_minutes()) < length.num_minutes()
        };
        // The scenario's own times differ from these if the importer knew better.
        let starts = [
            self.dawn - length,
            self.dawn,
            self.dusk - length,
            self.dusk,
            clock.first_light,
            clock.nightfall - length,
        ];
        starts.into_iter().any(is_within)
    }
}

impl Weather {
    /// The least and the most hexes of sight at `time`: by the last weather that is certain, and by any that may
    /// have set in since. `forecast` is in order of time.
    pub(super) fn sight_at(forecast: &[Self], time: NaiveDateTime) -> RangeInclusive<u32> {
        let mut least = LEAST_BY_DAY;
        let mut most = u32::MAX;
        for weather in forecast.iter().filter(|weather| weather.time <= time && weather.chance > 0) {
            if weather.chance >= 100 {
                least = weather.visibility;
                most = weather.visibility;
            } else {
                least = least.min(weather.visibility);
                most = most.max(weather.visibility);
            }
        }
        least..=most
    }
}
