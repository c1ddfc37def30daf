//! The ways by which a unit can have got to where a save shows it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::Facts;
use crate::geometry::{Hex, Hexside};
use crate::hexgame::model::{Counter, Mover};
use crate::hexgame::rules::{Journey, Leeway};

/// One hex entered.
#[derive(Clone, Copy)]
pub struct Stride {
    pub from: Hex,
    pub to: Hex,
    pub cost: u32,
}

impl Facts<'_> {
    /// For a save, the way that the unit most likely went. With orders, it is the way that it did go.
    pub fn likeliest_journey(self, unit: &Counter) -> Journey {
        match self.context.journal.ways.get(&unit.key) {
            Some(way) => way.likeliest.clone(),
            None => self.journey(unit),
        }
    }

    /// Gives each step a weight, and finds the least total of any way that the unit could afford. With a weight of 1
    /// for woods, that is the fewest woods hexes that it can have crossed. `None` if its ways are not known, or if
    /// `weigh` gives up.
    pub fn lightest_way(self, unit: &Counter, mut weigh: impl FnMut(Stride) -> Option<u32>) -> Option<u32> {
        let way = self.context.journal.ways.get(&unit.key)?;
        let Leeway { points, ends } = way.leeway.as_ref()?;
        let start = way.likeliest.start;
        let mover = Mover::quickest(unit.arm);
        let least_step = self.scenario.least_step(mover);
        let can_finish =
            |hex: Hex, spent: u32| ends.iter().any(|end| spent + end.distance(hex) * least_step <= *points);

        let mut weights = FxHashMap::default();
        // Lighter ways come first, so a hex is worth another visit only with more points in hand.
        let mut least_spent: FxHashMap<Hex, u32> = FxHashMap::default();
        let mut frontier = BinaryHeap::from([Reverse((0, 0, start))]);
        while let Some(Reverse((weight, spent, from))) = frontier.pop() {
            if ends.contains(&from) {
                return Some(weight);
            }
            if least_spent.get(&from).is_some_and(|least| *least <= spent) {
                continue;
            }
            least_spent.insert(from, spent);
            self.spend_for_club_rule(Hexside::ALL.len());
            for side in Hexside::ALL {
                let to = from.step(side);
                let Some(cost) = self.scenario.step(mover, from, side).cost() else { continue };
                let is_only_step = from == start && ends.contains(&to);
                if !(is_only_step || can_finish(to, spent + cost)) || self.is_held_throughout(to) {
                    continue;
                }
                let added = match weights.get(&(from, to)) {
                    Some(known) => *known,
                    None => weigh(Stride { from, to, cost })?,
                };
                weights.insert((from, to), added);
                frontier.push(Reverse((weight + added, spent + cost, to)));
            }
        }
        None
    }

    /// Whether enemy troops stood in the hex for the whole move.
    fn is_held_throughout(self, hex: Hex) -> bool {
        self.with_hindsight()
            .enemies_near(hex, 0)
            .any(|enemy| enemy.arm.fights() && !self.is_driven_off(enemy))
    }
}
