//! Who is cut off from the main body, going by the enemy that the side knows of.

use std::cell::OnceCell;
use std::collections::VecDeque;

use super::Facts;
use crate::geometry::{Hex, Hexside};
use crate::hexgame::model::{Among, Counter, Mover};
use crate::hexgame::rules::STEPS_A_HEX;

/// The regions for each arm, worked out when first needed. Ground that stops a wagon may not stop infantry.
pub type Memo = [OnceCell<Regions>; 5];

/// An island or a corner beyond a river is a backwater if the widest region is this many times its size.
const BACKWATER: usize = 20;

/// The map divided into regions, between which a unit cannot pass.
pub struct Regions {
    /// For each hex, by the map's index: its place in `regions`. `None` if it cannot be entered.
    of_hex: Vec<Option<usize>>,
    regions: Vec<Region>,
}

struct Region {
    area: usize,
    men: u64,
    /// Whether the enemy closes some way out of it, and not the ground alone.
    invested: bool,
}

impl Regions {
    /// The region with the highest rank holds the main body: it has the most men, or of equals the most ground.
    fn rank(&self, region: usize) -> (u64, usize) {
        (self.regions[region].men, self.regions[region].area)
    }

    /// The other regions that could hold the main body. Nobody is cut off from a backwater: real
    /// maps have them.
    fn rivals(&self, own: Option<usize>) -> impl Iterator<Item = usize> {
        let widest = self.regions.iter().map(|region| region.area).max().unwrap_or_default();
        let counts = move |region: &Region| region.invested || region.area * BACKWATER >= widest;
        (0..self.regions.len()).filter(move |region| Some(*region) != own && counts(&self.regions[*region]))
    }
}

impl<'a> Facts<'a> {
    /// As the players' game says, or failing that by the arbiter's own reckoning.
    pub fn isolated(self, unit: &Counter) -> bool {
        unit.isolated.unwrap_or_else(|| self.cut_off(unit))
    }

    /// Whether the main body is in another region, whatever the unit's flag says.
    pub fn cut_off(self, unit: &Counter) -> bool {
        let regions = self.regions(unit);
        let own = self.region_of(regions, unit.at);
        regions.rivals(own).any(|rival| own.is_none_or(|own| regions.rank(rival) > regions.rank(own)))
    }

    /// The formed unit of the main body that is nearest to `hex`, and its distance.
    pub fn own_lines(self, unit: &Counter, hex: Hex) -> Option<(&'a Counter, u32)> {
        let regions = self.regions(unit);
        let main = (0..regions.regions.len()).map(|region| regions.rank(region)).max();

        self.nearest_among(Among::CloseOrder, unit, hex, |friend| {
            let in_main_body = self.region_of(regions, friend.at).map(|region| regions.rank(region)) == main;
            let is_isolated = friend.isolated.unwrap_or(!in_main_body);
            self.terms.is_formed(friend) && !is_isolated
        })
    }

    fn region_of(self, regions: &Regions, hex: Hex) -> Option<usize> {
        regions.of_hex[self.scenario.map.index(hex)?]
    }

    fn regions(self, unit: &Counter) -> &'a Regions {
        self.scene.regions[unit.arm as usize]
            .get_or_init(|| self.with_hindsight().in_terms(self.context.terms).divide(Mover::of(unit)))
    }

    /// For each hex, by the map's index: whether a known enemy or its zone of control closes it. A friend keeps
    /// it open.
    fn closed_hexes(self) -> Vec<bool> {
        let map = &self.scenario.map;
        let position = self.scene.position;
        let mut closed = vec![false; map.area()];
        for enemy in position.army(self.side.enemy()).filter(|enemy| self.threats.contains(&enemy.key)) {
            for index in self.terms.hexes_held(enemy).filter_map(|hex| map.index(hex)) {
                closed[index] = true;
            }
        }
        for index in position.army(self.side).filter_map(|friend| map.index(friend.at)) {
            closed[index] = false;
        }
        closed
    }

    /// Floods the map from each hex that has no region yet, and then counts the side's men in each region.
    fn divide(self, mover: Mover) -> Regions {
        let map = &self.scenario.map;
        self.spend(map.area() * STEPS_A_HEX);
        let closed = self.closed_hexes();
        let passable = |from: Hex, side: Hexside| self.scenario.step(mover, from, side).cost().is_some();
        let can_enter =
            |hex: Hex| Hexside::ALL.into_iter().any(|side| passable(hex.step(side), side.opposite()));

        let mut of_hex = vec![None; map.area()];
        let mut regions = Vec::new();
        for (index, seed) in map.hexes().enumerate() {
            if closed[index] || of_hex[index].is_some() || !can_enter(seed) {
                continue;
            }
            let number = Some(regions.len());
            let mut region = Region { area: 0, men: 0, invested: false };
            of_hex[index] = number;
            let mut waiting = VecDeque::from([seed]);
            while let Some(hex) = waiting.pop_front() {
                region.area += 1;
                for side in Hexside::ALL {
                    let Some(next) = map.index(hex.step(side)) else { continue };
                    if closed[next] {
                        region.invested |= passable(hex, side);
                    } else if of_hex[next].is_none() && passable(hex, side) {
                        of_hex[next] = number;
                        waiting.push_back(hex.step(side));
                    }
                }
            }
            regions.push(region);
        }

        for friend in self.scene.position.army(self.side).filter(|friend| friend.arm.fights()) {
            if let Some(number) = map.index(friend.at).and_then(|index| of_hex[index]) {
                regions[number].men += u64::from(friend.weight());
            }
        }
        Regions { of_hex, regions }
    }
}
