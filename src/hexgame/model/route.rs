//! The cheapest way between two hexes.
//!
//! Stored orders are replayed through this search, so how it breaks ties must never change. That is
//! why it is not a library's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Mover, Scenario};
use crate::geometry::{Hex, Hexside};

/// What known enemies make of a hex.
#[derive(Clone, Copy, PartialEq)]
pub enum Hindrance {
    Free,
    /// A move would end there, so it is crossed only for want of another way.
    Zone,
    Held,
}

/// Dearer than any way round that a unit could afford.
const ZONE_TOLL: u32 = 1_000;
/// Few searches for one move try more.
const USUAL_HEXES: usize = 200;

pub struct Search<'a> {
    pub scenario: &'a Scenario,
    pub mover: Mover,
    pub hindrance: &'a dyn Fn(Hex) -> Hindrance,
    /// No way may be longer.
    pub most_hexes: u32,
    /// No step costs less. The more it is the quicker the search, but ties may then fall another way.
    pub least_step: u32,
    /// How many more hexes may be tried. Searches that share it share one limit.
    pub effort: &'a mut usize,
}

impl Search<'_> {
    /// The hexes entered on the way to within `short_by` of `to`, and their cost.
    pub fn cheapest(&mut self, from: Hex, to: Hex, short_by: u32) -> Option<(Vec<Hex>, u32)> {
        let left = |hex: Hex| hex.distance(to).saturating_sub(short_by);
        // Of ways equally cheap: the shortest, then the straightest.
        let mut frontier = BinaryHeap::with_capacity(USUAL_HEXES);
        frontier.push(Reverse((0, 0, 0, 0, from, from, 0)));
        let mut came_from = FxHashMap::with_capacity_and_hasher(USUAL_HEXES, FxBuildHasher);
        while let Some(Reverse((_, steps, swerve, cost, here, before, tolls))) = frontier.pop() {
            let Entry::Vacant(unvisited) = came_from.entry(here) else { continue };
            unvisited.insert(before);
            if left(here) == 0 {
                let back = std::iter::successors(Some(here), |hex| came_from.get(hex).copied());
                let mut path: Vec<_> = back.take_while(|hex| *hex != from).collect();
                path.reverse();
                return Some((path, cost));
            }
            *self.effort = self.effort.checked_sub(1)?;
            let tolls =
                tolls + if here != from && (self.hindrance)(here) == Hindrance::Zone { ZONE_TOLL } else { 0 };
            for side in Hexside::ALL {
                let next = here.step(side);
                let is_open = next == to || (self.hindrance)(next) != Hindrance::Held;
                if is_open
                    && steps + 1 + left(next) <= self.most_hexes
                    && !came_from.contains_key(&next)
                    && let Some(step) = self.scenario.step(self.mover, here, side).cost()
                {
                    let cost = cost + step;
                    let swerve = swerve + off_line(from, to, next);
                    frontier.push(Reverse((
                        cost + tolls + left(next) * self.least_step,
                        steps + 1,
                        swerve,
                        cost,
                        next,
                        here,
                        tolls,
                    )));
                }
            }
        }
        None
    }
}

/// Grows with the distance of `hex` from the straight line.
fn off_line(from: Hex, to: Hex, hex: Hex) -> u32 {
    let offset = |hex: Hex| (hex.x - from.x, 2 * (hex.y - from.y) - hex.x % 2 + from.x % 2);
    let (line_x, line_y) = offset(to);
    let (x, y) = offset(hex);
    (line_x * y - line_y * x).unsigned_abs()
}
