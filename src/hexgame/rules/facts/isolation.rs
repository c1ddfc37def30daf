//! Who is cut off from the main body, going by the enemy that the side knows of.

use std::cell::OnceCell;

use super::Facts;
use crate::geometry::{Hex, Hexside};
use crate::hexgame::model::{Among, Counter, Mover};
use crate::hexgame::rules::STEPS_A_HEX;

/// One for each arm, since ground that stops a wagon may not stop infantry.
pub type Memo = [OnceCell<Regions>; 5];

/// An island or a corner beyond a river is a backwater if the widest region is this many times its size.
const BACKWATER: usize = 20;

/// The map divided into parts between which a unit cannot pass.
pub struct Regions {
    /// By the map's index of a hex.
    of_hex: Vec<Option<usize>>,
    parts: Vec<Region>,
}

struct Region {
    area: usize,
    men: u64,
    /// The enemy, and not the ground alone, closes it.
    invested: bool,
}

impl Regions {
    /// The most strength makes the main body, and of equals the most ground.
    fn rank(&self, region: usize) -> (u64, usize) {
        (self.parts[region].men, self.parts[region].area)
    }

    /// The other regions that could hold the main body. Nobody is cut off from a backwater: real
    /// maps have them.
    fn rivals(&self, own: Option<usize>) -> impl Iterator<Item = usize> {
        let widest = self.parts.iter().map(|part| part.area).max().unwrap_or_default();
        let counts = move |part: &Region| part.invested || part.area * BACKWATER >= widest;
        (0..self.parts.len()).filter(move |region| Some(*region) != own && counts(&self.parts[*region]))
    }
}

impl<'a> Facts<'a> {
    pub fn isolated(self, unit: &Counter) -> bool {
        unit.isolated.unwrap_or_else(|| self.cut_off(unit))
    }

    /// The arbiter's own reckoning, whatever the unit's flag says.
    pub fn cut_off(self, unit: &Counter) -> bool {
        let regions = self.regions(unit);
        let own = self.region_of(regions, unit.at);
        regions.rivals(own).any(|rival| Some(regions.rank(rival)) > own.map(|own| regions.rank(own)))
    }

    /// The nearest formed unit of the main body.
    pub fn own_lines(self, unit: &Counter, hex: Hex) -> Option<(&'a Counter, u32)> {
        let regions = self.regions(unit);
        let main = (0..regions.parts.len()).map(|region| regions.rank(region)).max();

        self.nearest_among(Among::CloseOrder, unit, hex, |friend| {
            let in_main_body = self.region_of(regions, friend.at).map(|region| regions.rank(region)) == main;
            self.terms.is_formed(friend) && friend.isolated.map_or(in_main_body, |isolated| !isolated)
        })
    }

    fn region_of(self, regions: &Regions, hex: Hex) -> Option<usize> {
        regions.of_hex[self.scenario.map.index(hex)?]
    }

    fn regions(self, unit: &Counter) -> &'a Regions {
        self.scene.regions[unit.arm as usize]
            .get_or_init(|| self.with_hindsight().in_terms(self.context.terms).divide(Mover::of(unit)))
    }

    fn divide(self, mover: Mover) -> Regions {
        let map = &self.scenario.map;
        let position = self.scene.position;
        self.charge(map.area() * STEPS_A_HEX);
        let mut closed = vec![false; map.area()];
        let mut mark = |hex, value| map.index(hex).into_iter().for_each(|index| closed[index] = value);
        for enemy in position.army(self.side.enemy()).filter(|enemy| self.threats.contains(&enemy.key)) {
            mark(enemy.at, true);
            enemy
                .front_hexes()
                .into_iter()
                .filter(|hex| self.terms.controls(enemy, *hex))
                .for_each(|hex| mark(hex, true));
        }
        position.army(self.side).for_each(|friend| mark(friend.at, false));

        let passable = |from: Hex, side: Hexside| self.scenario.step(mover, from, side).cost().is_some();
        let mut regions = Regions { of_hex: vec![None; map.area()], parts: Vec::new() };
        for (index, seed) in map.hexes().enumerate() {
            let enterable =
                || Hexside::ALL.into_iter().any(|side| passable(seed.step(side), side.opposite()));
            if closed[index] || regions.of_hex[index].is_some() || !enterable() {
                continue;
            }
            let region = Some(regions.parts.len());
            regions.of_hex[index] = region;
            let mut hexes = vec![seed];
            let mut next = 0;
            let mut invested = false;
            while let Some(&hex) = hexes.get(next) {
                next += 1;
                for side in Hexside::ALL {
                    let Some(index) = map.index(hex.step(side)) else { continue };
                    invested |= closed[index] && passable(hex, side);
                    if !closed[index] && regions.of_hex[index].is_none() && passable(hex, side) {
                        regions.of_hex[index] = region;
                        hexes.push(hex.step(side));
                    }
                }
            }
            regions.parts.push(Region { area: hexes.len(), men: 0, invested });
        }

        for friend in position.army(self.side).filter(|friend| friend.arm.fights()) {
            if let Some(region) = self.region_of(&regions, friend.at) {
                regions.parts[region].men += u64::from(friend.weight());
            }
        }
        regions
    }
}
