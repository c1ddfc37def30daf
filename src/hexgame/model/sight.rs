//! Line of sight.
//!
//! It is the same in both directions, and fog of war leans on that: whoever sees a unit is seen by
//! it, so what the enemy knows of a side never depends on units hidden from that side.

use std::cell::RefCell;

use chrono::NaiveDateTime;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Assumption, Light, Position, Scenario};
use crate::geometry::{Hex, between};
use crate::ruling::Side;

/// How far units see, and whether a doubtful line counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visibility {
    pub range: u32,
    /// A line along a hexside needs both hexes clear, and ground that was not understood blocks it.
    pub is_sure: bool,
}

impl Scenario {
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
            let clear = |hex| {
                self.map.index(hex).is_some()
                    && !is_unknown(hex)
                    && (self.map.elevation(hex) + sight.heights[self.map.terrain(hex) as usize]) * length
                        <= line
            };
            match (right == left, visibility.is_sure) {
                (true, _) => clear(left),
                (false, true) => clear(left) && clear(right),
                (false, false) => clear(left) || clear(right),
            }
        })
    }
}

/// The ground that can be seen from a set of hexes.
pub struct Watch<'a> {
    scenario: &'a Scenario,
    visibility: Visibility,
    posts: Vec<Hex>,
    answers: RefCell<FxHashMap<Hex, bool>>,
}

impl<'a> Watch<'a> {
    pub fn from_posts(scenario: &'a Scenario, visibility: Visibility, mut posts: Vec<Hex>) -> Self {
        posts.sort_unstable();
        posts.dedup();
        Self { scenario, visibility, posts, answers: RefCell::default() }
    }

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
