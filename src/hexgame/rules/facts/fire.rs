//! Sight, ranges and lines of fire.

use super::Facts;
use crate::geometry::{Hex, between};
use crate::hexgame::model::{Counter, Formation};

impl<'a> Facts<'a> {
    /// Whether there is a line of sight. It is the same with fog of war or without.
    pub fn sees(self, from: Hex, to: Hex) -> bool {
        self.scenario.in_sight(from, to, self.context.widest_visibility)
    }

    /// Whether `hex` was seen from one of the first `posts` that the side has held since the enemy last moved.
    pub fn side_has_seen(self, hex: Hex, posts: usize) -> bool {
        self.context.state.posts[..posts].iter().any(|post| self.sees(*post, hex))
    }

    pub fn range(self, unit: &Counter) -> u32 {
        self.scenario.parameters.fire_range(unit)
    }

    pub fn short_range(self, unit: &Counter) -> u32 {
        self.terms.short_range(unit, self.range(unit))
    }

    /// Whether `hex` is in the unit's range, arc and sight.
    pub fn could_fire_on(self, unit: &Counter, hex: Hex) -> bool {
        let in_arc = unit.is_skirmishers()
            || unit.is_in(Formation::Square)
            || unit.at.has_in_front_arc(unit.facing, hex);
        in_arc && unit.at.distance(hex) <= self.range(unit) && self.sees(unit.at, hex)
    }

    /// The first unit that is `wanted` and stands in the line of fire. Along a hexside, both hexes must hold one.
    pub fn in_line_of_fire(
        self,
        unit: &Counter,
        target: Hex,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<&'a Counter> {
        let holder = |hex| {
            self.enemy_within(hex, 0, &wanted)
                .or_else(|| self.stack(hex).into_iter().find(|friend| wanted(friend)))
        };
        between(unit.at, target).find_map(|[left, right]| holder(left).and(holder(right)))
    }
}
