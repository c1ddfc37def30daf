//! Searches the map for where a unit could have gone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::{Facts, Supposition};
use crate::geometry::{Hex, Hexside};
use crate::hexgame::model::{Counter, Mover, Terrain};
use crate::hexgame::rules::STEPS_A_HEX;

/// A hex that a unit can get to, and what the way there costs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reached {
    pub cost: u32,
    /// The cost of the way's first step.
    pub first_step: u32,
    pub hex: Hex,
}

impl Facts<'_> {
    /// Every hex in which the unit could have ended this phase, cheapest first.
    pub(super) fn within_reach(self, unit: &Counter) -> impl Iterator<Item = Hex> {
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

    /// Whether an enemy could ride into `hex` on `points`, going by the ground alone. The last step costs as clear
    /// ground.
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
            self.spend(STEPS_A_HEX);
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

    /// Every hex that the unit could get to from `from` with any number of points, cheapest first. It searches only as
    /// far as it is read.
    pub(super) fn explore(self, unit: &Counter, from: Hex) -> impl Iterator<Item = Reached> {
        let mut frontier = BinaryHeap::from([Reverse(Reached { cost: 0, first_step: 0, hex: from })]);
        let mut visited = FxHashSet::default();
        std::iter::from_fn(move || {
            let here = loop {
                let Reverse(next) = frontier.pop()?;
                if visited.insert(next.hex) {
                    break next;
                }
            };
            if here.hex == from || !self.ends_move(here.hex) {
                for (hex, cost) in self.steps(unit, here.hex).filter(|(hex, _)| !visited.contains(hex)) {
                    let first_step = if here.hex == from { cost } else { here.first_step };
                    frontier.push(Reverse(Reached { cost: here.cost + cost, first_step, hex }));
                }
            }
            Some(here)
        })
    }

    /// The neighbours of `from` that the unit can enter, each with its cost. Known enemies bar their own hexes.
    pub(super) fn steps(self, unit: &Counter, from: Hex) -> impl Iterator<Item = (Hex, u32)> {
        let mover = Mover::of(unit);
        self.spend(STEPS_A_HEX);
        let allows_steps = !matches!(self.supposition, Some(Supposition::Ground(_)));
        Hexside::ALL
            .into_iter()
            .filter_map(move |side| Some((from.step(side), self.scenario.step(mover, from, side).cost()?)))
            .filter(move |(hex, _)| allows_steps && self.enemies_near(*hex, 0).next().is_none())
    }

    /// Whether a known enemy's zone of control would end a move in this hex.
    pub(super) fn ends_move(self, hex: Hex) -> bool {
        self.scenario.parameters.movement.zoc_ends_move && self.controller(hex).is_some()
    }
}
