//! How far units see at a time of the battle. The sources differ, so it is a range.

use std::ops::RangeInclusive;

use chrono::{NaiveDateTime, NaiveTime, TimeDelta};

use super::{Clock, Light, Scenario};

/// The least sight that the sources allow, in hexes. Weather can cut the day's.
const LEAST_BY_DAY: u32 = 4;
const LEAST_AT_NIGHT: u32 = 1;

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
    /// Sources disagree on whether it comes before or after the stated times, so both count.
    fn covers(&self, clock: &Clock, time: NaiveTime) -> bool {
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

impl Scenario {
    /// The least and the most hexes that a unit sees in the turn that starts at `time`.
    pub fn sight_at(&self, time: NaiveDateTime, light: Light) -> RangeInclusive<u32> {
        let twilight = self
            .twilight
            .as_ref()
            .filter(|twilight| light != Light::Night && twilight.covers(&self.clock, time.time()));
        let weather = self.sight_in_weather(time);
        let most = self.parameters.sight_range(light).min(*weather.end());
        let most = twilight.map_or(most, |twilight| most.min(twilight.visibility));
        let least = if light == Light::Night { LEAST_AT_NIGHT } else { *weather.start() };
        least.min(most).max(1)..=most.max(1)
    }

    /// By the last weather that is certain, and any that may have set in since.
    fn sight_in_weather(&self, time: NaiveDateTime) -> RangeInclusive<u32> {
        let so_far = self.weather.iter().filter(|weather| weather.time <= time && weather.chance > 0);
        so_far.fold(LEAST_BY_DAY..=u32::MAX, |range, weather| match weather.chance {
            100.. => weather.visibility..=weather.visibility,
            _ => weather.visibility.min(*range.start())..=weather.visibility.max(*range.end()),
        })
    }
}
