//! Lists of one side's units that are dear to draw up. Each is made when first needed, and stands until the army changes.

use std::sync::{Arc, OnceLock};

use strum::EnumCount;

use super::{Counter, Position, Unit, UnitKey};
use crate::geometry::{Hex, HexIndex};
use crate::ruling::Side;

/// The units that a search need look at. Those that a rule wants may be a few among thousands.
#[derive(Clone, Copy, EnumCount)]
pub enum Among {
    Everyone,
    Battalions,
    /// Every unit that any book calls formed is one of these.
    CloseOrder,
}

impl Among {
    pub fn includes(self, unit: &Unit) -> bool {
        match self {
            Self::Everyone => true,
            Self::Battalions => unit.is_battalion(),
            Self::CloseOrder => unit.arm.fights() && !unit.is_skirmishers(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct ArmyIndex {
    by_place: [OnceLock<Arc<HexIndex<UnitKey>>>; Among::COUNT],
    /// In order of their commands' paths.
    by_command: OnceLock<Arc<[UnitKey]>>,
}

impl Position {
    /// The side's nearest unit that is `wanted`. Ties go to the unit listed first.
    pub fn nearest(
        &self,
        side: Side,
        hex: Hex,
        among: Among,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<&Counter> {
        let index = &self.indexes[side].by_place[among as usize];
        // Most searches end close by, and then no index is needed.
        if index.get().is_none() {
            for radius in [4, 16] {
                let near = self.near(side, hex, radius).filter(|unit| among.includes(unit) && wanted(unit));
                if let Some(nearest) = near.min_by_key(|unit| (unit.at.distance(hex), unit.key)) {
                    return Some(nearest);
                }
            }
        }
        let index = index.get_or_init(|| {
            let units = self.army(side).filter(|unit| among.includes(unit));
            HexIndex::new(units.map(|unit| (unit.key, unit.at))).into()
        });
        index.nearest(hex, |key| wanted(&self[key])).map(|(key, _)| &self[key])
    }

    /// The side's units on the map that are in this command or in one below it, in the order in which they are listed.
    pub fn under(&self, side: Side, command: &str) -> Vec<&Counter> {
        let path = |key: &UnitKey| self[*key].command.as_deref().unwrap_or_default();
        let sorted = self.indexes[side].by_command.get_or_init(|| {
            let mut keys = self.keys_of(side);
            keys.sort_by_key(path);
            keys.into()
        });
        let starting_with = |start: &str| {
            let rest = &sorted[sorted.partition_point(|key| path(key) < start)..];
            &rest[..rest.partition_point(|key| path(key).starts_with(start))]
        };
        let same = starting_with(command).iter().take_while(|key| path(key) == command);
        let below = starting_with(&format!("{command}/"));
        let mut units: Vec<_> = same.chain(below).map(|key| &self[*key]).collect();
        units.sort_by_key(|unit| unit.key);
        units
    }
}
