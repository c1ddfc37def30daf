//! Line of sight.
//!
//! It is the same in both directions, and fog of war leans on that: whoever sees a unit is seen by
//! it, so what the enemy knows of a side never depends on units hidden from that side.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{Light, Position, Scenario, Side};
use crate::geometry::{Hex, between};

impl Scenario {
    pub fn in_sight(&self, from: Hex, to: Hex, light: Light) -> bool {
        let length = from.distance(to);
        if length > self.parameters.sight_range(light) {
            return false;
        }
        let sight = &self.parameters.sight;
        let (length, ground) = (length as i32, self.map.elevation(from));
        let rise = self.map.elevation(to) - ground;
        (1..).zip(between(from, to)).all(|(step, [left, right])| {
            // Both heights are scaled by the line's length, to stay in integers.
            let line = (ground + sight.eye) * length + rise * step;
            let clear = |hex| {
                self.map.index(hex).is_some()
                    && (self.map.elevation(hex) + sight.heights[self.map.terrain(hex) as usize]) * length
                        <= line
            };
            clear(left) || (right != left && clear(right))
        })
    }
}

/// The ground that can be seen from a set of hexes.
pub struct Watch<'a> {
    scenario: &'a Scenario,
    light: Light,
    posts: Vec<Hex>,
    answers: RefCell<FxHashMap<Hex, bool>>,
}

impl<'a> Watch<'a> {
    pub fn from_posts(scenario: &'a Scenario, light: Light, mut posts: Vec<Hex>) -> Self {
        posts.sort_unstable();
        posts.dedup();
        Self { scenario, light, posts, answers: RefCell::default() }
    }

    pub fn kept_by(side: Side, position: &Position, scenario: &'a Scenario, light: Light) -> Self {
        let posts = position.army(side).filter(|counter| !counter.blind).map(|counter| counter.at);
        Self::from_posts(scenario, light, posts.collect())
    }

    /// The posts that can see `hex`.
    pub fn posts_seeing(&self, hex: Hex) -> impl Iterator<Item = Hex> {
        let range = self.scenario.parameters.sight_range(self.light) as i32;
        let first = self.posts.partition_point(|post| post.x < hex.x - range);
        let columns = self.posts[first..].iter().copied().take_while(move |post| post.x <= hex.x + range);
        columns.filter(move |post| self.scenario.in_sight(hex, *post, self.light))
    }

    pub fn sees(&self, hex: Hex) -> bool {
        *self.answers.borrow_mut().entry(hex).or_insert_with(|| self.posts_seeing(hex).next().is_some())
    }
}
