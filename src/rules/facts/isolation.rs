//! Who is cut off from the main body, going by the enemy that the side knows of.

use std::cell::OnceCell;

use super::Facts;
use crate::game::{Counter, Mover};
use crate::geometry::{Hex, Hexside};

/// One for each arm, since ground that stops a wagon may not stop infantry.
pub type Memo = [OnceCell<Regions>; 5];

/// The map divided into parts between which a unit cannot pass.
pub struct Regions {
    /// By the map's index of a hex.
    of_hex: Vec<Option<usize>>,
    hexes: Vec<Vec<Hex>>,
    /// The region that holds the most strength, or of equals the widest.
    main: Option<usize>,
}

impl<'a> Facts<'a> {
    pub fn isolated(self, unit: &Counter) -> bool {
        unit.isolated.unwrap_or_else(|| self.cut_off(unit))
    }

    /// The arbiter's own reckoning, whatever the unit's flag says.
    pub fn cut_off(self, unit: &Counter) -> bool {
        let regions = self.regions(unit);
        let own = self.region_of(regions, unit.at);
        if self.witness.is_some() {
            // The opponent cannot tell which part holds the main body, unless he sees that no other could.
            let elsewhere = regions.hexes.iter().enumerate().filter(|(region, _)| Some(*region) != own);
            self.rely_on(elsewhere.flat_map(|(_, hexes)| hexes.iter().copied()));
            let rival = |friend: &Counter| {
                self.region_of(regions, friend.at).is_some_and(|region| Some(region) != own)
            };
            if self.scene.position.army(self.side).any(rival) {
                self.doubt();
            }
        }
        regions.main.is_some() && own != regions.main
    }

    /// The nearest formed unit of the main body.
    pub fn own_lines(self, unit: &Counter, hex: Hex) -> Option<(&'a Counter, u32)> {
        let regions = self.regions(unit);
        // Where the main body is, the opponent does not know.
        self.doubt();
        self.nearest_friend(unit, hex, |friend| {
            let in_main_body = self.region_of(regions, friend.at) == regions.main;
            self.terms.is_formed(friend) && friend.isolated.map_or(in_main_body, |isolated| !isolated)
        })
    }

    fn region_of(self, regions: &Regions, hex: Hex) -> Option<usize> {
        regions.of_hex[self.scenario.map.index(hex)?]
    }

    fn regions(self, unit: &Counter) -> &'a Regions {
        self.scene.regions[unit.arm as usize]
            .get_or_init(|| self.with_hindsight().in_terms(self.evidence.terms).divide(Mover::of(unit)))
    }

    fn divide(self, mover: Mover) -> Regions {
        let (map, position) = (&self.scenario.map, self.scene.position);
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
        let mut regions = Regions { of_hex: vec![None; map.area()], hexes: Vec::new(), main: None };
        for (index, seed) in map.hexes().enumerate() {
            let enterable =
                || Hexside::ALL.into_iter().any(|side| passable(seed.step(side), side.opposite()));
            if closed[index] || regions.of_hex[index].is_some() || !enterable() {
                continue;
            }
            let region = Some(regions.hexes.len());
            regions.of_hex[index] = region;
            let (mut hexes, mut next) = (vec![seed], 0);
            while let Some(&hex) = hexes.get(next) {
                next += 1;
                for side in Hexside::ALL {
                    let Some(index) = map.index(hex.step(side)) else { continue };
                    if !closed[index] && regions.of_hex[index].is_none() && passable(hex, side) {
                        regions.of_hex[index] = region;
                        hexes.push(hex.step(side));
                    }
                }
            }
            regions.hexes.push(hexes);
        }

        let mut men = vec![0; regions.hexes.len()];
        for friend in position.army(self.side).filter(|friend| friend.arm.fights()) {
            if let Some(region) = self.region_of(&regions, friend.at) {
                men[region] += u64::from(friend.weight());
            }
        }
        regions.main = (0..men.len()).max_by_key(|region| (men[*region], regions.hexes[*region].len()));
        regions
    }
}
