//! The numbers of the players' own game. `config/parameters.toml` holds the defaults.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use strum::EnumCount;

use super::{Arm, Edge, Formation, Light, Terrain, Unit, Weapon};

#[derive(Clone, Debug, Deserialize)]
pub struct Parameters {
    pub movement: Movement,
    pub sight: Sight,
    pub stacking: Stacking,
    pub ranges: Ranges,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Movement {
    pub zoc_ends_move: bool,
    road_formations: Vec<Formation>,
    allowance: Allowances,
    pub uphill: Costs,
    #[serde(deserialize_with = "by_terrain")]
    pub terrain: [Costs; Terrain::COUNT],
    pub edges: BTreeMap<Edge, Costs>,
}

#[derive(Clone, Debug, Deserialize)]
struct Allowances {
    infantry: u32,
    cavalry: u32,
    artillery: u32,
    leader: u32,
    wagon: u32,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Costs {
    pub line: u32,
    pub column: u32,
    pub cavalry: u32,
    pub artillery: u32,
    pub wagon: u32,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Sight {
    day: u32,
    first_light: u32,
    night: u32,
    /// The height of an observer's eye above the ground, in metres.
    pub eye: i32,
    /// How far each terrain rises above the ground, in metres.
    #[serde(deserialize_with = "by_terrain")]
    pub heights: [i32; Terrain::COUNT],
}

#[derive(Clone, Debug, Deserialize)]
pub struct Stacking {
    pub infantry: u32,
    pub cavalry: u32,
    pub units: u32,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Ranges {
    musket: u32,
    carbine: u32,
    rifle: u32,
    artillery: u32,
}

impl Movement {
    /// Whether a unit in this formation gets the road rate. Leaders and wagons, which have no formation, do.
    pub fn is_road_formation(&self, formation: Option<Formation>) -> bool {
        formation.is_none_or(|formation| self.road_formations.contains(&formation))
    }
}

impl Parameters {
    pub const DEFAULTS: &str = include_str!("../../../config/parameters.toml");

    /// The most that an allowance, a range or a height may be. It keeps searches over the map small.
    pub const GREATEST: u32 = 200;

    pub fn in_bounds(&self) -> bool {
        let Allowances { infantry, cavalry, artillery, leader, wagon } = self.movement.allowance;
        let Ranges { musket, carbine, rifle, artillery: guns } = self.ranges;
        let Sight { day, first_light, night, eye, heights } = self.sight;
        let allowances = [infantry, cavalry, artillery, leader, wagon];
        let ranges = [musket, carbine, rifle, guns, day, first_light, night];
        let metres = heights.into_iter().chain([eye]).map(i32::unsigned_abs);
        allowances.into_iter().chain(ranges).chain(metres).all(|number| number <= Self::GREATEST)
    }

    pub fn allowance(&self, arm: Arm) -> u32 {
        let allowance = &self.movement.allowance;
        match arm {
            Arm::Infantry => allowance.infantry,
            Arm::Cavalry => allowance.cavalry,
            Arm::Artillery => allowance.artillery,
            Arm::Leader => allowance.leader,
            Arm::Wagon => allowance.wagon,
        }
    }

    /// Never below 1: a unit always sees what it is about to walk into.
    pub fn sight_range(&self, light: Light) -> u32 {
        let range = match light {
            Light::Day => self.sight.day,
            Light::FirstLight => self.sight.first_light,
            Light::Night => self.sight.night,
        };
        range.max(1)
    }

    /// The furthest that the unit's weapons carry.
    pub fn fire_range(&self, unit: &Unit) -> u32 {
        unit.range.unwrap_or(match (unit.arm, unit.weapon) {
            (Arm::Leader | Arm::Wagon, _) => 0,
            (Arm::Artillery, _) => self.ranges.artillery,
            (_, Weapon::Musket) => self.ranges.musket,
            (_, Weapon::Carbine) => self.ranges.carbine,
            (_, Weapon::Rifle) => self.ranges.rifle,
        })
    }
}

fn by_terrain<'de, D: Deserializer<'de>, T: Deserialize<'de> + Copy + Default>(
    deserializer: D,
) -> Result<[T; Terrain::COUNT], D::Error> {
    let mut table = [T::default(); Terrain::COUNT];
    for (terrain, value) in BTreeMap::<Terrain, T>::deserialize(deserializer)? {
        table[terrain as usize] = value;
    }
    Ok(table)
}
