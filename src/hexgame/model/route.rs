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
    /// An enemy stands there, so it can only be the last hex of a way.
    Held,
}

/// What the search adds for moving on from a zone of control. It is more than any way round that a unit could afford.
const ZONE_TOLL: u32 = 1_000;

/// How the search reckons the least that the rest of a way can cost.
#[derive(Clone, Copy, PartialEq)]
pub enum Estimate {
    /// One point for each hex. Orders use this, so that stored ones find the same way.
    PointAHex,
    /// By the cheapest terrain and the distance from any road. It tries far fewer hexes.
    ByGround,
}

pub struct Search<'a> {
    pub scenario: &'a Scenario,
    pub mover: Mover,
    pub hindrance: &'a dyn Fn(Hex) -> Hindrance,
    /// No way may be longer.
    pub most_hexes: u32,
    pub estimate: Estimate,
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

/// A hex that the search has got to.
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
    /// How far its hexes lie from the straight line, added up.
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

/// Reckons the least that the rest of a way can cost.
struct CostFloor<'a> {
    least_step: u32,
    /// What a step must cost besides, if it cannot be along a road.
    off_road_extra: u32,
    /// As [`Map::hexes_to_road`]. It is empty if roads save nothing.
    to_road: &'a [u8],
    /// The steps at the end of the way that must be off the road.
    from_last_road: u32,
}

impl<'a> CostFloor<'a> {
    fn new(search: &Search<'a>, to: Hex, short_by: u32) -> Self {
        let scenario = search.scenario;
        let mut floor = Self { least_step: 1, off_road_extra: 0, to_road: &[], from_last_road: 0 };
        if search.estimate == Estimate::ByGround {
            floor.least_step = scenario.least_step(search.mover);
            floor.off_road_extra = scenario.least_step(search.mover.across_country()) - floor.least_step;
        }
        if floor.off_road_extra > 0 {
            floor.to_road = scenario.map.hexes_to_road();
            let end_to_road = scenario.map.index(to).map_or(0, |map_index| floor.hexes_to_road(map_index));
            floor.from_last_road = end_to_road.saturating_sub(short_by);
        }
        floor
    }

    fn hexes_to_road(&self, map_index: usize) -> u32 {
        self.to_road.get(map_index).copied().map_or(0, u32::from)
    }

    /// From a hex that has `to_go` steps left. Those before the first road and after the last must be off the road.
    fn least_cost(&self, map_index: usize, to_go: u32) -> u32 {
        let off_road = to_go.min(self.hexes_to_road(map_index) + self.from_last_road);
        to_go * self.least_step + off_road * self.off_road_extra
    }
}

impl Search<'_> {
    /// The hexes entered on the way to within `short_by` of `to`, and their cost. It is an A* search. `None` if there
    /// is no way, or if the router's limit is used up.
    pub fn cheapest(&mut self, from: Hex, to: Hex, short_by: u32) -> Option<(Vec<Hex>, u32)> {
        let hexes_to_go = |hex: Hex| hex.distance(to).saturating_sub(short_by);
        let map = &self.scenario.map;
        let floor = CostFloor::new(self, to, short_by);
        let router = &mut *self.router;
        router.clear(map);
        router.offer(from, map.index(from)?, Way::default());
        while let Some(Reverse((_, here))) = router.frontier.pop() {
            let reached = router.reached(map.index(here)?)?;
            if reached.is_tried {
                continue;
            }
            reached.is_tried = true;
            let Way { steps, swerve, cost, mut tolls, .. } = reached.way;
            if hexes_to_go(here) == 0 {
                return Some((router.path_to(map, here)?, cost));
            }
            router.hexes_left = router.hexes_left.checked_sub(1)?;
            if here != from && (self.hindrance)(here) == Hindrance::Zone {
                tolls += ZONE_TOLL;
            }
            for side in Hexside::ALL {
                let next = here.step(side);
                let Some(map_index) = map.index(next) else { continue };
                let to_go = hexes_to_go(next);
                let without_step = cost + tolls + floor.least_cost(map_index, to_go);
                let is_beaten = router.reached(map_index).is_some_and(|known| {
                    known.is_tried || known.way.estimate < without_step + floor.least_step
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hexgame::model::{Arm, Edge, Terrain};
    use crate::tests::sketch::Sketch;

    #[test]
    fn the_estimate_by_ground_finds_as_cheap_a_way() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut hex = || Hex::new(random.i32(0..42), random.i32(0..42));
        let mut scenario =
            Scenario::clone(&Sketch::new("french b line 600 1,1 se").battle().unwrap().scenario);
        for side in Hexside::ALL.repeat(2) {
            let road = std::iter::successors(Some(hex()), |hex| Some(hex.step(side)));
            road.take(12).for_each(|hex| scenario.map.add_edge(hex, side, Edge::Pike));
            (0..20).for_each(|_| scenario.map.set_terrain(hex(), Terrain::Woods));
        }
        let router = &mut Router::with_limit(usize::MAX);
        for short_by in [0, 1, 3].repeat(30) {
            let [from, to] = [hex(), hex()];
            let [plain, quick] = [Estimate::PointAHex, Estimate::ByGround].map(|estimate| {
                let mover = Mover::quickest(Arm::Infantry);
                let hindrance = &|_| Hindrance::Free;
                let mut search =
                    Search { scenario: &scenario, mover, hindrance, most_hexes: 200, estimate, router };
                search.cheapest(from, to, short_by).unwrap().1
            });
            assert_eq!(plain, quick, "{from} to {to}");
        }
    }
}
