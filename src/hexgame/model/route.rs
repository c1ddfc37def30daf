//! The cheapest way between two hexes.
//!
//! Stored orders are replayed through this search, so how it breaks ties must never change. That is
//! why it is not a library's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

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

/// The best way to a hex that has been found so far. The lesser of two is the better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    /// The least that the whole journey can cost by this way, tolls included.
    estimate: u32,
    /// Of ways equally cheap: the shortest, then the straightest.
    steps: u32,
    swerve: u32,
    cost: u32,
    before: Option<Hex>,
    tolls: u32,
}

impl Way {
    /// Its first four fields as one number, which is quicker to compare.
    fn rank(self) -> u128 {
        [self.estimate, self.steps, self.swerve, self.cost]
            .into_iter()
            .fold(0, |rank, field| rank << 32 | u128::from(field))
    }
}

impl Search<'_> {
    /// The hexes entered on the way to within `short_by` of `to`, and their cost.
    pub fn cheapest(&mut self, from: Hex, to: Hex, short_by: u32) -> Option<(Vec<Hex>, u32)> {
        let left = |hex: Hex| hex.distance(to).saturating_sub(short_by);
        let mut frontier = BinaryHeap::with_capacity(USUAL_HEXES);
        frontier.push(Reverse((0, from)));
        // With whether the hex has been tried, after which its way is final.
        let mut best = FxHashMap::with_capacity_and_hasher(USUAL_HEXES, FxBuildHasher);
        best.insert(from, (Way::default(), false));
        while let Some(Reverse((_, here))) = frontier.pop() {
            let (way, is_tried) = best.get_mut(&here)?;
            if std::mem::replace(is_tried, true) {
                continue;
            }
            let Way { steps, swerve, cost, tolls, .. } = *way;
            if left(here) == 0 {
                let back = std::iter::successors(Some(here), |hex| best[hex].0.before);
                let mut path: Vec<_> = back.take_while(|hex| *hex != from).collect();
                path.reverse();
                return Some((path, cost));
            }
            *self.effort = self.effort.checked_sub(1)?;
            let tolls =
                tolls + if here != from && (self.hindrance)(here) == Hindrance::Zone { ZONE_TOLL } else { 0 };
            for side in Hexside::ALL {
                let next = here.step(side);
                let to_go = left(next);
                let without_step = cost + tolls + to_go * self.least_step;
                let known = best.get(&next);
                let is_beaten = known.is_some_and(|(way, is_tried)| {
                    *is_tried || way.estimate < without_step + self.least_step
                });
                if is_beaten || steps + 1 + to_go > self.most_hexes {
                    continue;
                }
                let is_open = next == to || (self.hindrance)(next) != Hindrance::Held;
                let Some(step) = self.scenario.step(self.mover, here, side).cost().filter(|_| is_open) else {
                    continue;
                };
                let way = Way {
                    estimate: without_step + step,
                    steps: steps + 1,
                    swerve: swerve + off_line(from, to, next),
                    cost: cost + step,
                    before: Some(here),
                    tolls,
                };
                if known.is_none_or(|(known, _)| way < *known) {
                    best.insert(next, (way, false));
                    frontier.push(Reverse((way.rank(), next)));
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
