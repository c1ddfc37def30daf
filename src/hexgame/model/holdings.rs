//! Who holds each objective.

use serde::{Deserialize, Serialize};

use super::{Knowledge, Position, Scenario};
use crate::geometry::Hex;
use crate::ruling::{Reader, Side};

/// In the order of the scenario's objectives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Holdings(Vec<Holding>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Holding {
    at: Hex,
    holder: Option<Side>,
    /// The holder as each side last saw it. Telling a side that an unseen enemy has taken the hex would give that
    /// enemy away.
    known: [Option<Side>; 2],
}

impl Holdings {
    pub fn at_start(scenario: &Scenario) -> Self {
        let holdings = scenario.objectives.iter().map(|objective| {
            let holder = objective.side.as_ref().and_then(|name| Side::named(name, &scenario.sides));
            Holding { at: objective.at, holder, known: [holder; 2] }
        });
        Self(holdings.collect())
    }

    /// A save says who holds each, and so shows one that was taken in passing.
    pub fn take_from_save(&mut self, holders: &[(Hex, Side)]) {
        let holders: rustc_hash::FxHashMap<_, _> = holders.iter().copied().collect();
        for holding in &mut self.0 {
            holding.holder = holders.get(&holding.at).copied().or(holding.holder);
        }
    }

    /// At the end of a move, troops hold the objective that they stand on.
    pub fn occupy(&mut self, position: &Position, knowledge: &[Knowledge; 2]) {
        for holding in &mut self.0 {
            let there = Side::BOTH.into_iter().flat_map(|side| position.near(side, holding.at, 0));
            for unit in there.filter(|unit| unit.arm.fights()) {
                holding.holder = Some(unit.side);
                holding.known[unit.side] = Some(unit.side);
                if knowledge[unit.side.enemy()].in_view(unit.key).is_some() {
                    holding.known[unit.side.enemy()] = Some(unit.side);
                }
            }
        }
    }

    /// The objectives that `side`'s enemy holds.
    pub fn held_against(&self, side: Side) -> impl Iterator<Item = Hex> {
        self.0.iter().filter(move |holding| holding.holder == Some(side.enemy())).map(|holding| holding.at)
    }

    /// Whether `side` knows the hex for an objective that its enemy holds.
    pub fn is_known_to_be_held_against(&self, side: Side, hex: Hex) -> bool {
        self.0.iter().any(|holding| holding.at == hex && holding.known[side] == Some(side.enemy()))
    }

    /// The holder of each objective, as this reader may be told it. The public is told of none.
    pub fn holders(&self, reader: Reader, has_fog: bool) -> impl Iterator<Item = Option<Side>> {
        self.0.iter().map(move |holding| match reader {
            Reader::Public => None,
            Reader::Side(side) if has_fog => holding.known[side],
            Reader::Side(_) | Reader::Umpire => holding.holder,
        })
    }
}
