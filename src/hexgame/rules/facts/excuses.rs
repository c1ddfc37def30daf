//! Whether a unit that stands where it may not could have done better. It is not blamed for what it could not help.
//!
//! A rule says what it asks as a [`Gap`].

use rustc_hash::FxHashSet;

use super::Facts;
use crate::geometry::Hex;
use crate::hexgame::model::{Counter, Mover, State, Terrain};

/// The search for a way round an obstacle gives up after this many hexes.
const DETOUR_HEXES: usize = 1_000;

/// By how many hexes a unit would miss what a rule asks, if it stood in a hex. Zero is legal. For a rule that keeps
/// squadrons 3 hexes from the enemy, a hex next to the enemy has a gap of 2.
pub type Gap<'g> = &'g dyn Fn(Facts, Hex) -> u32;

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
        if facts.fled(unit, gap) { None } else { Some(refuge) }
    }

    /// Whether the unit moved towards a legal hex, and went on until it had no useful step left.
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
        let could_go_on = facts.has_useful_step(unit, gap);
        if let Some(other) = alternative {
            let stopped_early =
                facts.has_useful_step(unit, other) || (could_go_on && other(facts, unit.at) == 0);
            if !stopped_early && facts.made_headway(unit, other, || facts.least_gap_in_reach(unit, other)) {
                return false;
            }
        }
        if could_go_on {
            return true;
        }
        if facts.made_headway(unit, gap, || facts.least_gap_in_reach(unit, gap)) {
            return false;
        }
        // It has come little or no nearer. That is right if the only way leads round something, such as a river.
        facts.has_straight_way(unit, facts.journey(unit).start, gap) || facts.dawdled_on_detour(unit, gap)
    }

    /// For a unit with no straight way to a legal hex: whether it did less than it could along the way round.
    fn dawdled_on_detour(self, unit: &Counter, gap: Gap) -> bool {
        let journey = self.journey(unit);
        let way_from =
            |from| self.explore(unit, from).take(DETOUR_HEXES).find(|reached| gap(self, reached.hex) == 0);
        if let Some(from_here) = way_from(unit.at)
            && let Some(from_start) = way_from(journey.start)
        {
            let could_go_on = from_here.first_step <= self.points_left(unit);
            let points_gained = from_start.cost.saturating_sub(from_here.cost);
            let wasted_most_points = 2 * points_gained < journey.spent - journey.inherited;
            return could_go_on || wasted_most_points;
        }
        self.least_gap_in_reach(unit, gap) < gap(self, unit.at)
    }

    fn least_gap_in_reach(self, unit: &Counter, gap: Gap) -> u32 {
        self.within_reach(unit).map(|hex| gap(self, hex)).min().unwrap_or_default()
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

    /// Whether easy ground leads from `from` to a legal hex, every step nearer than the last.
    fn has_straight_way(self, unit: &Counter, from: Hex, gap: Gap) -> bool {
        let easy = self.scenario.cost_of(Mover::of(unit), Terrain::Clear) + 1;
        let mut open = vec![(from, gap(self, from))];
        let mut visited = FxHashSet::default();
        while let Some((hex, left)) = open.pop() {
            if left == 0 {
                return hex != from;
            }
            for (next, _) in self.steps(unit, hex).filter(|(_, cost)| *cost <= easy) {
                let next_gap = gap(self, next);
                if next_gap < left && visited.insert(next) {
                    open.push((next, next_gap));
                }
            }
        }
        false
    }

    /// Whether the unit could still take a step that narrows the gap.
    fn has_useful_step(self, unit: &Counter, gap: Gap) -> bool {
        let here = gap(self, unit.at);
        let left = self.points_left(unit);
        let stopped = !self.journey(unit).path.is_empty() && self.ends_move(unit.at);
        !stopped && self.steps(unit, unit.at).any(|(hex, cost)| cost <= left && gap(self, hex) < here)
    }

    /// Whether the unit's move narrowed the gap: with every step, or by over half as much as it could have.
    /// `best` gives the least gap that it could have reached.
    fn made_headway(self, unit: &Counter, gap: Gap, best: impl FnOnce() -> u32) -> bool {
        let journey = self.journey(unit);
        if journey.path.is_empty() {
            return false;
        }
        let gaps: Vec<_> =
            std::iter::once(journey.start).chain(journey.path).map(|hex| gap(self, hex)).collect();
        let gained = gaps[0].saturating_sub(gap(self, unit.at));
        if gained == 0 {
            return false;
        }
        let every_step_helped = gaps.is_sorted_by(|before, after| after < before);
        every_step_helped || 2 * gained > gaps[0].saturating_sub(best())
    }
}
