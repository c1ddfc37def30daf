//! How far units see at a time of the battle. The sources differ, so it is a range.

use std::ops::RangeInclusive;

use chrono::NaiveDateTime;

use super::{Light, Scenario};

/// The least sight that the sources allow, in hexes. Weather can cut the day's.
const LEAST_BY_DAY: u32 = 4;
const LEAST_AT_NIGHT: u32 = 1;

impl Scenario {
    /// The least and the most hexes that a unit sees in the turn that starts at `time`.
    pub fn sight_at(&self, time: NaiveDateTime) -> RangeInclusive<u32> {
        let light = self.clock.light_at(time);
        let most = self.parameters.sight_range(light);
        let least = if light == Light::Night { LEAST_AT_NIGHT } else { LEAST_BY_DAY };
        least.min(most)..=most
    }
}
