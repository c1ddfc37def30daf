use serde::Deserialize;

use crate::game::{Arm, Formation, State, Terrain, Unit};
use crate::geometry::Hex;

/// A book's definitions, which several of its rules share.
#[derive(Clone, Debug, Deserialize)]
pub struct Terms {
    pub covered: Vec<Terrain>,
    /// A regiment of fewer men counts as a squadron.
    pub squadron_below: u32,
    /// The front line's depth, in hexes from the enemy.
    pub front_line: u32,
    /// How far an attack can push a unit, or draw the attacker on.
    pub retreat_hexes: u32,
    pub rout_hexes: u32,
    pub tether: Tether,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Tether {
    pub hexes: u32,
    pub chateau_units: usize,
    pub chateau_men_below: u32,
}

impl Terms {
    pub fn is_regiment(&self, unit: &Unit) -> bool {
        unit.is_in(Formation::Mounted) && unit.strength >= self.squadron_below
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
}
