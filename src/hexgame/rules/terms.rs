//! A book's terms: what it calls formed, covered, or short range.

use serde::Deserialize;

use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Formation, State, Terrain, Unit, Weapon};

/// A book's definitions, which several of its rules share.
#[derive(Clone, Debug, Deserialize)]
pub struct Terms {
    pub covered: Vec<Terrain>,
    /// Whether walls, creeks and the like cover infantry from the enemies behind them.
    pub linear_cover: bool,
    /// Whether a turn may go back to moving and firing once a melee has been fought.
    pub moves_after_melees: bool,
    /// Whether a detached squadron counts as a regiment.
    pub squadrons_are_formed: bool,
    pub short_range: ShortRange,
    #[serde(default)]
    pub standoff: Standoff,
    #[serde(default)]
    pub road_column: RoadColumn,
    /// A regiment of fewer men counts as a squadron.
    pub squadron_below: u32,
    /// The front line's depth, in hexes from the enemy.
    pub front_line: u32,
    /// How far an attack can push a unit, or draw the attacker on.
    pub retreat_hexes: u32,
    pub rout_hexes: u32,
    #[serde(default)]
    pub tether: Tether,
}

/// How near to their own troops skirmishers must stay.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Tether {
    pub hexes: u32,
    /// If so, any formed unit of their brigade serves, cover frees them, and it binds those that began the phase too
    /// far away as well.
    pub near_brigade: bool,
    pub hexes_in_cover: u32,
    /// If so, it does not bind disordered or routed skirmishers.
    pub good_order_only: bool,
    pub light_near_any_battalion: bool,
    /// If so, those whose parent is gone must stay near a battalion of their brigade.
    pub orphans_near_brigade: bool,
    /// So many light or guard companies, of under `chateau_men_below` men in all, may hold a chateau alone.
    pub chateau_units: usize,
    pub chateau_men_below: u32,
}

/// How far skirmishers and piquets in the open keep from the enemy.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Standoff {
    pub cavalry_front: u32,
    pub cavalry_elsewhere: u32,
    pub infantry_front: u32,
}

/// What one hex of road holds.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct RoadColumn {
    pub infantry: u32,
    pub cavalry: u32,
    pub guns: u32,
    pub wagons: u32,
    /// Ground that leaves a road no verges.
    pub restrictive: Vec<Terrain>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ShortRange {
    musket: u32,
    rifle: u32,
    /// A battery's longest range is divided by this.
    artillery_divisor: u32,
}

impl Terms {
    pub fn short_range(&self, unit: &Unit, longest: u32) -> u32 {
        match (unit.arm, unit.weapon) {
            (Arm::Artillery, _) => (longest / self.short_range.artillery_divisor.max(1)).max(1),
            (_, Weapon::Rifle) => self.short_range.rifle,
            (_, Weapon::Musket | Weapon::Carbine) => self.short_range.musket,
        }
    }

    pub fn is_regiment(&self, unit: &Unit) -> bool {
        unit.arm == Arm::Cavalry && self.is_formed(unit)
    }

    pub fn is_squadron(&self, unit: &Unit) -> bool {
        unit.arm == Arm::Cavalry && !self.is_regiment(unit)
    }

    pub fn is_formed(&self, unit: &Unit) -> bool {
        self.formed(unit.arm, unit.formation, unit.strength)
    }

    pub fn formed(&self, arm: Arm, formation: Option<Formation>, strength: u32) -> bool {
        match arm {
            Arm::Infantry => formation != Some(Formation::Skirmish),
            Arm::Cavalry if formation == Some(Formation::Squadron) => self.squadrons_are_formed,
            Arm::Cavalry => formation == Some(Formation::Mounted) && strength >= self.squadron_below,
            Arm::Artillery => true,
            Arm::Leader | Arm::Wagon => false,
        }
    }

    /// Whether `hex` is in the unit's zone of control.
    pub fn controls(&self, unit: &Unit, hex: Hex) -> bool {
        let has_zone =
            self.is_formed(unit) && unit.state != State::Routed && !unit.is_in(Formation::Limbered);
        has_zone && unit.front_hexes().contains(&hex)
    }

    /// The unit's own hex, and those in its zone of control.
    pub fn hexes_held(&self, unit: &Unit) -> impl Iterator<Item = Hex> {
        unit.front_hexes().into_iter().filter(move |hex| self.controls(unit, *hex)).chain([unit.at])
    }
}
