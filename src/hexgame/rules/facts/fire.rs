//! Sight, ranges, and who attacked with whom.

use super::Facts;
use crate::geometry::{Hex, between};
use crate::hexgame::model::{Attack, Counter, Formation};
use crate::hexgame::rules::{Deed, Fight};

impl<'a> Facts<'a> {
    /// This needs a line of sight, with fog or without.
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

    /// In range, arc and sight.
    pub fn could_fire_on(self, unit: &Counter, hex: Hex) -> bool {
        let in_arc = unit.is_skirmishers()
            || unit.is_in(Formation::Square)
            || unit.at.has_in_front_arc(unit.facing, hex);
        in_arc && unit.at.distance(hex) <= self.range(unit) && self.sees(unit.at, hex)
    }

    /// Whether this is the melee that a charge begun below `fatigue` obliges it to fight.
    pub fn presses_home(self, unit: &Counter, deed: &Deed, fatigue: u8) -> bool {
        deed.attack() == Some(Attack::Melee)
            && self.fights(unit, Attack::Melee).count() == 1
            && self.fights(unit, Attack::Charge).any(|charge| charge.fatigue < fatigue)
    }

    /// As it made its first charge of this file, or as it is if it has made none.
    pub fn strength_before_losses(self, unit: &Counter) -> u32 {
        self.fights(unit, Attack::Charge).next().map_or(unit.strength, |charge| charge.strength)
    }

    /// The known enemy's fighting units in a hex.
    pub fn defenders(self, hex: Hex) -> Vec<&'a Counter> {
        self.with_hindsight().enemies_near(hex, 0).filter(|enemy| enemy.arm.fights()).collect()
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

    /// The attacks of one kind that units now in `hex` made from it in this file, with their makers.
    pub fn fights_from(self, hex: Hex, attack: Attack) -> Vec<(&'a Counter, &'a Fight)> {
        let fights = |unit: &'a Counter| {
            self.fights(unit, attack).filter(move |fight| fight.from == hex).map(move |fight| (unit, fight))
        };
        self.stack(hex).into_iter().flat_map(fights).collect()
    }
}
