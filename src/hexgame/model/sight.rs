//! How far units see, and line of sight.
//!
//! Sight is the same in both directions, and fog of war leans on that: whoever sees a unit is seen by
//! it, so what the enemy knows of a side never depends on units hidden from that side.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use chrono::NaiveDateTime;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Assumption, Light, Position, Scenario, Weather};
use crate::geometry::{Hex, between};
use crate::ruling::Side;

/// The least sight at night that the sources allow, in hexes.
const LEAST_AT_NIGHT: u32 = 1;

/// How far units see, and whether a doubtful line counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visibility {
    pub range: u32,
    /// If so, a line along a hexside needs both hexes clear, and ground that the import could not read blocks sight.
    pub is_sure: bool,
}

impl Scenario {
    /// The least and the most hexes that a unit sees in the turn that starts at `time`. The sources differ, so
    /// it is a range.
    pub fn sight_at(&self, time: NaiveDateTime, light: Light) -> RangeInclusive<u32> {
        let in_weather = Weather::sight_at(&self.weather, time);
        let mut most = self.parameters.sight_range(light).min(*in_weather.end());
        if let Some(twilight) = &self.twilight
            && light != Light::Night
            && twilight.covers(&self.clock, time.time())
        {
            most = most.min(twilight.visibility);
        }
        let least = if light == Light::Night { LEAST_AT_NIGHT } else { *in_weather.start() };
        least.min(most).max(1)..=most.max(1)
    }

    /// All that units may see in the turn that starts at `time`.
    pub fn widest_visibility(&self, time: NaiveDateTime, light: Light) -> Visibility {
        Visibility { range: *self.sight_at(time, light).end(), is_sure: false }
    }

    /// What they see beyond doubt. Without the real map, that is only what stands next to them.
    pub fn sure_visibility(&self, time: NaiveDateTime, light: Light) -> Visibility {
        let range =
            if self.assumed.contains(&Assumption::Map) { 1 } else { *self.sight_at(time, light).start() };
        Visibility { range, is_sure: true }
    }

    pub fn in_sight(&self, from: Hex, to: Hex, visibility: Visibility) -> bool {
        let length = from.distance(to);
        if length > visibility.range {
            return false;
        }
        let is_unknown = |hex| visibility.is_sure && self.map.is_unknown(hex);
        if length > 1 && (is_unknown(from) || is_unknown(to)) {
            return false;
        }
        let sight = &self.parameters.sight;
        let length = length as i32;
        let ground = self.map.elevation(from);
        let rise = self.map.elevation(to) - ground;
        (1..).zip(between(from, to)).all(|(step, [left, right])| {
            // Both heights are scaled by the line's length, to stay in integers.
            let line = (ground + sight.eye) * length + rise * step;
            let top =
                |hex| (self.map.elevation(hex) + sight.heights[self.map.terrain(hex) as usize]) * length;
            let is_clear = |hex| self.map.contains(hex) && !is_unknown(hex) && top(hex) <= line;
            if left == right {
                is_clear(left)
            } else if visibility.is_sure {
                is_clear(left) && is_clear(right)
            } else {
                is_clear(left) || is_clear(right)
            }
        })
    }
}

/// The ground that can be seen from a set of hexes, which are called posts.
pub struct Watch<'a> {
    scenario: &'a Scenario,
    visibility: Visibility,
    /// Sorted, so that those in a range of columns lie together.
    posts: Vec<Hex>,
    answers: RefCell<FxHashMap<Hex, bool>>,
}

impl<'a> Watch<'a> {
    pub fn from_posts(scenario: &'a Scenario, visibility: Visibility, mut posts: Vec<Hex>) -> Self {
        posts.sort_unstable();
        posts.dedup();
        Self { scenario, visibility, posts, answers: RefCell::default() }
    }

    /// What a side's units see from where they stand.
    pub fn kept_by(side: Side, position: &Position, scenario: &'a Scenario, visibility: Visibility) -> Self {
        let posts = position.army(side).filter(|counter| !counter.blind).map(|counter| counter.at);
        Self::from_posts(scenario, visibility, posts.collect())
    }

    /// The posts that can see `hex`.
    pub fn posts_seeing(&self, hex: Hex) -> impl Iterator<Item = Hex> {
        let range = self.visibility.range as i32;
        let first = self.posts.partition_point(|post| post.x < hex.x - range);
        let columns = self.posts[first..].iter().copied().take_while(move |post| post.x <= hex.x + range);
        columns.filter(move |post| self.scenario.in_sight(hex, *post, self.visibility))
    }

    pub fn sees(&self, hex: Hex) -> bool {
        *self.answers.borrow_mut().entry(hex).or_insert_with(|| self.posts_seeing(hex).next().is_some())
    }
}
