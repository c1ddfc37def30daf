//! No blame for what could not be helped.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::{Facts, Supposition};
use crate::geometry::{Hex, Hexside};
use crate::hexgame::model::{Counter, Mover, State, Terrain};
use crate::hexgame::rules::STEPS_A_HEX;

/// The search for a way round an obstacle gives up after this many hexes.
const DETOUR_HEXES: usize = 1_000;

/// By how many hexes a unit would miss what a rule asks, if it stood in a hex. Zero is legal.
pub type Gap<'g> = &'g dyn Fn(Facts, Hex) -> u32;

/// A hex that a unit can get to, and what the way there costs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reached {
    cost: u32,
    first_step: u32,
    hex: Hex,
}

impl<'a> Facts<'a> {
    /// Fixed, routed, or stopped by an enemy that its side could not know of.
    pub fn is_helpless(self, unit: &Counter) -> bool {
        unit.fixed || unit.state == State::Routed || self.was_halted(unit)
    }

    /// For a unit that must keep `distance` from the enemy that `threat` finds: that enemy, and a
    /// legal hex that the unit could have reached. `None` if it is clear or excused.
    pub fn stands_too_near(
        self,
        unit: &Counter,
        distance: u32,
        threat: impl for<'f> Fn(Facts<'f>, Hex) -> Option<&'f Counter>,
    ) -> Option<(&'a Counter, Hex)> {
        let enemy = threat(self, unit.at)?;
        let gap = |facts: Facts, hex| {
            threat(facts, hex).map_or(0, |enemy| distance.saturating_sub(enemy.at.distance(hex)))
        };
        Some((enemy, self.missed_refuge(unit, &gap)?))
    }

    /// For a unit that stands where it may not: a legal hex that it could have reached, unless it is excused.
    pub fn missed_refuge(self, unit: &Counter, gap: Gap) -> Option<Hex> {
        if self.is_helpless(unit) {
            return None;
        }
        let facts = self.with_hindsight();
        let refuge = facts.within_reach(unit).find(|hex| gap(facts, *hex) == 0)?;
        (!facts.fled(unit, gap)).then_some(refuge)
    }

    /// Whether the unit spent its whole allowance getting away.
    pub fn fled(self, unit: &Counter, gap: Gap) -> bool {
        let facts = self.with_hindsight();
        facts.made_headway(unit, gap, || 0) && !facts.has_useful_step(unit, gap)
    }

    /// For a unit that must close on something: whether it did less than it could. Hurrying
    /// towards `alternative` also serves.
    pub fn dawdled(self, unit: &Counter, gap: Gap, alternative: Option<Gap>) -> bool {
        if self.is_helpless(unit) && !self.was_halted_going_away(unit, gap) {
            return false;
        }
        let facts = self.with_hindsight();
        let best = |gap: Gap| facts.within_reach(unit).map(|hex| gap(facts, hex)).min().unwrap_or_default();
        let could_go_on = facts.has_useful_step(unit, gap);
        let hurried_elsewhere = alternative.is_some_and(|other| {
            let stopped_early =
                facts.has_useful_step(unit, other) || (could_go_on && other(facts, unit.at) == 0);
            !stopped_early && facts.made_headway(unit, other, || best(other))
        });
        if hurried_elsewhere || could_go_on {
            return !hurried_elsewhere;
        }
        if facts.made_headway(unit, gap, || best(gap)) {
            return false;
        }
        // The straight line may mislead: the only way can lead round a river.
        let journey = facts.journey(unit);
        if facts.has_straight_way(unit, journey.start, gap) {
            return true;
        }
        let route =
            |from| facts.explore(unit, from).take(DETOUR_HEXES).find(|reached| gap(facts, reached.hex) == 0);
        match route(unit.at).and_then(|after| Some((route(journey.start)?, after))) {
            Some((before, after)) => {
                let gained = before.cost.saturating_sub(after.cost);
                after.first_step <= facts.points_left(unit) || 2 * gained < journey.spent - journey.inherited
            }
            None => best(gap) < gap(facts, unit.at),
        }
    }

    /// Meeting an enemy excuses a unit that was cut short. It does not excuse one that a save shows well on its
    /// way in the wrong direction.
    fn was_halted_going_away(self, unit: &Counter, gap: Gap) -> bool {
        let could_choose = !unit.fixed && unit.state != State::Routed && !unit.memory.seems_routed;
        self.is_save() && could_choose && gap(self, unit.at) > gap(self, self.journey(unit).start) + 1
    }

    /// Whether the unit ends no nearer than it began, though it could have.
    pub fn made_no_effort(self, unit: &Counter, gap: Gap) -> bool {
        let facts = self.with_hindsight();
        let before = gap(facts, facts.journey(unit).start);
        let after = gap(facts, unit.at);
        after > 0 && after >= before && facts.within_reach(unit).any(|hex| gap(facts, hex) < before)
    }

    /// Whether an enemy could ride into `hex` on `points`, going by the ground alone.
    pub fn enemy_reaches(self, enemy: &Counter, hex: Hex, points: u32) -> bool {
        let mover = Mover::of(enemy);
        let mut frontier = BinaryHeap::from([Reverse((0, 0, enemy.at))]);
        let mut visited = FxHashSet::default();
        while let Some(Reverse((_, cost, here))) = frontier.pop() {
            if here.distance(hex) == 1 && cost + self.scenario.cost_of(mover, Terrain::Clear) <= points {
                return true;
            }
            if !visited.insert(here) {
                continue;
            }
            self.charge(STEPS_A_HEX);
            for side in Hexside::ALL {
                let Some(step) = self.scenario.step(mover, here, side).cost() else { continue };
                let next = here.step(side);
                let cost = cost + step;
                if cost + next.distance(hex) <= points && !visited.contains(&next) {
                    frontier.push(Reverse((cost + next.distance(hex), cost, next)));
                }
            }
        }
        false
    }

    pub fn points_left(self, unit: &Counter) -> u32 {
        let journey = self.journey(unit);
        if matches!(self.supposition, Some(Supposition::PointsSpent | Supposition::SpentOnWhatIsShown))
            && !journey.path.is_empty()
        {
            0
        } else {
            self.allowance(unit).saturating_sub(journey.spent)
        }
    }

    /// Whether easy ground leads from `from` to a legal hex, every step nearer than the last.
    fn has_straight_way(self, unit: &Counter, from: Hex, gap: Gap) -> bool {
        let easy = self.scenario.cost_of(Mover::of(unit), Terrain::Clear) + 1;
        let mut open = vec![(from, gap(self, from))];
        let mut visited = FxHashSet::default();
        while let Some((hex, left)) = open.pop() {
            if left == 0 {
                return hex != from;
            }
            let onward = self
                .steps(unit, hex)
                .filter(|(_, cost)| *cost <= easy)
                .map(|(next, _)| (next, gap(self, next)));
            open.extend(onward.filter(|(next, gap)| *gap < left && visited.insert(*next)));
        }
        false
    }

    fn has_useful_step(self, unit: &Counter, gap: Gap) -> bool {
        let here = gap(self, unit.at);
        let left = self.points_left(unit);
        let stopped = !self.journey(unit).path.is_empty() && self.ends_move(unit.at);
        !stopped && self.steps(unit, unit.at).any(|(hex, cost)| cost <= left && gap(self, hex) < here)
    }

    /// Every step helped, or they gained over half of what the `best` route would have.
    fn made_headway(self, unit: &Counter, gap: Gap, best: impl FnOnce() -> u32) -> bool {
        let journey = self.journey(unit);
        if journey.path.is_empty() {
            return false;
        }
        let gaps: Vec<_> =
            std::iter::once(journey.start).chain(journey.path).map(|hex| gap(self, hex)).collect();
        let gained = gaps[0].saturating_sub(gap(self, unit.at));
        gained > 0
            && (gaps.is_sorted_by(|before, after| after < before)
                || 2 * gained > gaps[0].saturating_sub(best()))
    }

    /// Every hex in which the unit could have ended this phase, cheapest first.
    fn within_reach(self, unit: &Counter) -> impl Iterator<Item = Hex> {
        let journey = self.journey(unit);
        let points = self.allowance(unit).saturating_sub(journey.inherited);
        self.explore(unit, journey.start)
            .take_while(move |reached| reached.cost <= points)
            .map(|reached| reached.hex)
    }

    /// Every hex to which a unit that has not moved could go, with its cost, cheapest first. It leaves out those
    /// in an enemy's zone of control, unless a friend holds them.
    pub fn ways_within_reach(self, unit: &Counter) -> Vec<(Hex, u32)> {
        let affordable =
            self.explore(unit, unit.at).take_while(|reached| reached.cost <= self.allowance(unit));
        let is_safe = |hex| self.controller(hex).is_none() || !self.stack(hex).is_empty();
        affordable.filter(|reached| is_safe(reached.hex)).map(|reached| (reached.hex, reached.cost)).collect()
    }

    fn explore(self, unit: &Counter, from: Hex) -> impl Iterator<Item = Reached> {
        let mut frontier = BinaryHeap::from([Reverse(Reached { cost: 0, first_step: 0, hex: from })]);
        let mut visited = FxHashSet::default();
        std::iter::from_fn(move || {
            let here = std::iter::from_fn(|| frontier.pop()).find(|next| visited.insert(next.0.hex))?.0;
            if here.hex == from || !self.ends_move(here.hex) {
                for (hex, cost) in self.steps(unit, here.hex).filter(|(hex, _)| !visited.contains(hex)) {
                    let first_step = if here.hex == from { cost } else { here.first_step };
                    frontier.push(Reverse(Reached { cost: here.cost + cost, first_step, hex }));
                }
            }
            Some(here)
        })
    }

    fn steps(self, unit: &Counter, from: Hex) -> impl Iterator<Item = (Hex, u32)> {
        let mover = Mover::of(unit);
        self.charge(STEPS_A_HEX);
        let is_open = !matches!(self.supposition, Some(Supposition::Ground(_)));
        Hexside::ALL
            .into_iter()
            .filter_map(move |side| Some((from.step(side), self.scenario.step(mover, from, side).cost()?)))
            .filter(move |(hex, _)| is_open && self.enemies_near(*hex, 0).next().is_none())
    }

    fn ends_move(self, hex: Hex) -> bool {
        self.scenario.parameters.movement.zoc_ends_move && self.controller(hex).is_some()
    }
}
