//! The cheapest way between two hexes.
//!
//! Stored orders are replayed through this search, so how it breaks ties must never change. That is
//! why it is not a library's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Map, Mover, Scenario};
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

pub struct Search<'a> {
    pub scenario: &'a Scenario,
    pub mover: Mover,
    pub hindrance: &'a dyn Fn(Hex) -> Hindrance,
    /// No way may be longer.
    pub most_hexes: u32,
    /// No step costs less. The more it is the quicker the search, but ties may then fall another way.
    pub least_step: u32,
    pub router: &'a mut Router,
}

/// What one file's searches share: a limit, and their working memory.
#[derive(Default)]
pub struct Router {
    /// How many more hexes may be tried.
    pub hexes_left: usize,
    /// For each hex of the map, one more than its place in `reached`, or 0.
    places: Vec<u32>,
    reached: Vec<Reached>,
    frontier: BinaryHeap<Reverse<(u128, Hex)>>,
}

struct Reached {
    map_index: usize,
    way: Way,
    /// Once a hex has been tried, its way is final.
    is_tried: bool,
}

impl Router {
    pub fn with_limit(hexes_left: usize) -> Self {
        Self { hexes_left, ..Self::default() }
    }

    fn clear(&mut self, map: &Map) {
        if self.places.len() != map.area() {
            self.places = vec![0; map.area()];
        }
        for reached in self.reached.drain(..) {
            self.places[reached.map_index] = 0;
        }
        self.frontier.clear();
    }

    fn reached(&mut self, map_index: usize) -> Option<&mut Reached> {
        let place = self.places[map_index].checked_sub(1)?;
        Some(&mut self.reached[place as usize])
    }

    /// Keeps a way to a hex, unless a better one is known.
    fn offer(&mut self, hex: Hex, map_index: usize, way: Way) {
        match self.reached(map_index) {
            Some(known) if known.way <= way => return,
            Some(known) => known.way = way,
            None => {
                self.reached.push(Reached { map_index, way, is_tried: false });
                self.places[map_index] = self.reached.len() as u32;
            }
        }
        self.frontier.push(Reverse((way.rank(), hex)));
    }

    /// The hexes entered on the best way to `end`.
    fn path_to(&mut self, map: &Map, end: Hex) -> Option<Vec<Hex>> {
        let mut path = Vec::new();
        let mut hex = end;
        while let Some(before) = self.reached(map.index(hex)?)?.way.before {
            path.push(hex);
            hex = before;
        }
        path.reverse();
        Some(path)
    }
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
        let map = &self.scenario.map;
        let router = &mut *self.router;
        router.clear(map);
        router.offer(from, map.index(from)?, Way::default());
        while let Some(Reverse((_, here))) = router.frontier.pop() {
            let reached = router.reached(map.index(here)?)?;
            if std::mem::replace(&mut reached.is_tried, true) {
                continue;
            }
            let Way { steps, swerve, cost, mut tolls, .. } = reached.way;
            if left(here) == 0 {
                return Some((router.path_to(map, here)?, cost));
            }
            router.hexes_left = router.hexes_left.checked_sub(1)?;
            if here != from && (self.hindrance)(here) == Hindrance::Zone {
                tolls += ZONE_TOLL;
            }
            for side in Hexside::ALL {
                let next = here.step(side);
                let Some(map_index) = map.index(next) else { continue };
                let to_go = left(next);
                let without_step = cost + tolls + to_go * self.least_step;
                let is_beaten = router.reached(map_index).is_some_and(|known| {
                    known.is_tried || known.way.estimate < without_step + self.least_step
                });
                if is_beaten || steps + 1 + to_go > self.most_hexes {
                    continue;
                }
                if next != to && (self.hindrance)(next) == Hindrance::Held {
                    continue;
                }
                let Some(step) = self.scenario.step(self.mover, here, side).cost() else { continue };
                let way = Way {
                    estimate: without_step + step,
                    steps: steps + 1,
                    swerve: swerve + off_line(from, to, next),
                    cost: cost + step,
                    before: Some(here),
                    tolls,
                };
                router.offer(next, map_index, way);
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
