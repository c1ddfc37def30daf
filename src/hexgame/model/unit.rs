//! A unit as a scenario or a save gives it.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use utoipa::ToSchema;

use super::{Ammo, Arm, Assumption, Class, Formation, State};
use crate::geometry::{Facing, Hex};
use crate::ruling::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Weapon {
    Musket,
    Carbine,
    Rifle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display)]
#[strum(serialize_all = "lowercase")]
pub enum UnitKind {
    Battalion,
    #[strum(to_string = "skirmish company")]
    SkirmishCompany,
    #[strum(to_string = "cavalry regiment")]
    CavalryRegiment,
    Squadron,
    Battery,
    Leader,
    Wagon,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// Unique within its side only, so that an id made up in play cannot clash with a hidden one.
    pub id: String,
    pub name: Option<String>,
    pub side: Side,
    pub arm: Arm,
    pub class: Option<Class>,
    pub formation: Option<Formation>,
    /// Zero for a leader.
    pub strength: u32,
    pub at: Hex,
    pub facing: Facing,
    pub command: Option<String>,
    pub parent: Option<String>,
    pub state: State,
    pub fatigue: u8,
    pub ammo: Ammo,
    pub weapon: Weapon,
    pub range: Option<u32>,
    /// For a battery: the ranges at which its fire factor is 1.
    pub factor_one: Option<[u32; 2]>,
    /// For a battery: the id of the wagon that is its ammunition train.
    pub train: Option<String>,
    /// For a wagon: its strength counts supplies, not wagons.
    pub supplies: bool,
    /// Free words, for a club's own rules.
    pub tags: Vec<String>,
    /// Those of its values that an import only guessed.
    pub assumed: Vec<Assumption>,
    pub fixed: bool,
    /// What the players' game says. `None` if that is not known.
    pub isolated: Option<bool>,
}

impl Unit {
    /// Becomes a copy of `other`. It reuses its own strings and lists, because every save sets every unit and those
    /// seldom change.
    pub fn set_to(&mut self, other: &Self) {
        fn reused<T: Clone + Default>(own: &mut T, other: &T) -> T {
            own.clone_from(other);
            std::mem::take(own)
        }
        *self = Self {
            id: reused(&mut self.id, &other.id),
            name: reused(&mut self.name, &other.name),
            command: reused(&mut self.command, &other.command),
            parent: reused(&mut self.parent, &other.parent),
            train: reused(&mut self.train, &other.train),
            tags: reused(&mut self.tags, &other.tags),
            assumed: reused(&mut self.assumed, &other.assumed),
            ..*other
        };
    }

    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    /// What it is, as anyone who sees it can tell.
    pub fn kind(&self) -> UnitKind {
        match (self.arm, self.formation) {
            (Arm::Infantry, Some(Formation::Skirmish)) => UnitKind::SkirmishCompany,
            (Arm::Infantry, _) => UnitKind::Battalion,
            (Arm::Cavalry, Some(Formation::Mounted)) => UnitKind::CavalryRegiment,
            (Arm::Cavalry, _) => UnitKind::Squadron,
            (Arm::Artillery, _) => UnitKind::Battery,
            (Arm::Leader, _) => UnitKind::Leader,
            (Arm::Wagon, _) => UnitKind::Wagon,
        }
    }

    /// So much of its strength, in words: "600 men", "227 supply points".
    pub fn count(&self, strength: u32) -> String {
        match (self.supplies, strength) {
            (true, 1) => "1 supply point".into(),
            (true, _) => format!("{strength} supply points"),
            (false, _) => self.arm.count(strength),
        }
    }

    pub fn is_in(&self, formation: Formation) -> bool {
        self.formation == Some(formation)
    }

    pub fn is_skirmishers(&self) -> bool {
        self.is_in(Formation::Skirmish)
    }

    pub fn is_battalion(&self) -> bool {
        self.arm == Arm::Infantry && !self.is_skirmishers()
    }

    pub fn is_light_or_guard(&self) -> bool {
        self.arm == Arm::Infantry && matches!(self.class, Some(Class::Light | Class::Guard))
    }

    pub fn is_guns_or_skirmishers(&self) -> bool {
        self.arm == Arm::Artillery || self.is_skirmishers()
    }

    /// Skirmishers, or a cavalry piquet.
    pub fn is_detached_screen(&self) -> bool {
        self.is_skirmishers() || self.is_in(Formation::Piquet)
    }

    /// Its strength when it is weighed against other arms.
    pub fn weight(&self) -> u32 {
        self.arm.weight(self.strength)
    }

    pub fn in_good_order(&self) -> bool {
        self.state == State::Good
    }

    pub fn front_hexes(&self) -> [Hex; 2] {
        self.facing.front().map(|side| self.at.step(side))
    }

    /// Whether this leader commands `unit`. A leader of "I/2" commands "I/2" and "I/2/a", but not "I/21".
    pub fn commands(&self, unit: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.command, &unit.command) else { return false };
        other.strip_prefix(own.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// Names one unit for the whole game. Keys are numbered across hidden units too, so no reader is ever shown one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UnitKey(pub(super) u32);
