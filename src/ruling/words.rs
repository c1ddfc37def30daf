//! The wargamer's words that reports and rulebooks use.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantNames};
use utoipa::ToSchema;

/// How files write a date and time in the battle.
pub const TIME_FORMAT: &str = "%Y-%m-%dT%H:%M";

/// A date and time in the battle, as a player reads it: "14:30 on 21 June 1813".
pub fn time_in_words(time: NaiveDateTime) -> impl std::fmt::Display {
    time.format("%H:%M on %-d %B %Y")
}

/// The words that a list among a book's or a scenario's settings may hold.
pub const SETTING_WORDS: &[&[&str]] = &[Formation::VARIANTS, Terrain::VARIANTS];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, utoipa::ToSchema)]
#[derive(strum::Display, strum::VariantNames)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::enum_variant_names, reason = "first light is the clubs' term")]
#[strum(serialize_all = "snake_case")]
pub enum Light {
    Day,
    Night,
    FirstLight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Movement,
    DefensiveFire,
    OffensiveFire,
    Charge,
    Melee,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, EnumCount, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Terrain {
    #[default]
    Clear,
    Field,
    Woods,
    Orchard,
    Village,
    Building,
    Chateau,
    Marsh,
    Rough,
    Water,
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Arm {
    Infantry,
    Cavalry,
    Artillery,
    Leader,
    Wagon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Class {
    Line,
    Light,
    Guard,
    Heavy,
    Foot,
    Horse,
    Regimental,
    Brigade,
    Division,
    Artillery,
    Corps,
    Army,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Formation {
    Line,
    Column,
    Square,
    Skirmish,
    Mounted,
    Squadron,
    Piquet,
    Limbered,
    Unlimbered,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    Good,
    Disordered,
    Routed,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Ammo {
    Normal,
    Low,
    Out,
}

impl Light {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Night => "night",
            Self::FirstLight => "first light",
        }
    }

    pub fn as_a_time(self) -> &'static str {
        match self {
            Self::Day => "by day",
            Self::Night => "at night",
            Self::FirstLight => "at first light",
        }
    }
}

impl Arm {
    /// The classes that a unit of this arm may have. The default comes first.
    pub fn classes(self) -> &'static [Class] {
        use Class::*;
        match self {
            Self::Infantry => &[Line, Light, Guard],
            Self::Cavalry => &[Heavy, Light],
            Self::Artillery => &[Foot, Horse, Regimental],
            Self::Leader => &[Brigade, Division, Artillery, Corps, Army],
            Self::Wagon => &[],
        }
    }

    /// The formations that a unit of this arm may take. The default comes first.
    pub fn formations(self) -> &'static [Formation] {
        use Formation::*;
        match self {
            Self::Infantry => &[Line, Column, Square, Skirmish],
            Self::Cavalry => &[Mounted, Squadron, Piquet],
            Self::Artillery => &[Limbered, Unlimbered],
            Self::Leader | Self::Wagon => &[],
        }
    }

    /// The formations that a detachment may take. The default comes first.
    pub fn detachments(self) -> &'static [Formation] {
        match self {
            Self::Infantry => &[Formation::Skirmish],
            Self::Cavalry => &[Formation::Squadron, Formation::Piquet],
            Self::Artillery | Self::Leader | Self::Wagon => &[],
        }
    }

    pub fn fights(self) -> bool {
        !matches!(self, Self::Leader | Self::Wagon)
    }

    /// A strength in men, to be weighed against other arms.
    pub fn weight(self, strength: u32) -> u32 {
        const MEN_A_GUN: u32 = 25;
        match self {
            Self::Infantry | Self::Cavalry => strength,
            Self::Artillery => strength * MEN_A_GUN,
            Self::Leader | Self::Wagon => 0,
        }
    }

    /// A strength in words: "600 men", "1 gun".
    pub fn count(self, strength: u32) -> String {
        format!("{strength} {}", self.noun(strength))
    }

    pub fn noun(self, strength: u32) -> &'static str {
        let (one, many) = match self {
            Self::Artillery => ("gun", "guns"),
            Self::Wagon => ("wagon", "wagons"),
            Self::Infantry | Self::Cavalry | Self::Leader => ("man", "men"),
        };
        if strength == 1 { one } else { many }
    }
}

/// A value that an import had to guess. If a scenario lists one that belongs to units, it is a guess for every unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Assumption {
    Clock,
    Map,
    Movement,
    Sight,
    Stacking,
    StackOrder,
    Arm,
    Class,
    Formation,
    Strength,
    Facing,
    Command,
    Parent,
    State,
    Fatigue,
    Ammo,
    Weapon,
    Range,
    Fixed,
    Isolated,
    /// Which side opens each turn.
    TurnOrder,
}

impl Assumption {
    /// What was guessed, as a player would say it.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Clock => "the hours of night",
            Self::Map => "the ground",
            Self::Movement => "movement points and costs",
            Self::Sight => "how far units see",
            Self::Stacking => "how many a hex holds",
            Self::StackOrder => "the order of units in a stack",
            Self::Arm => "which units are guns",
            Self::Class => "which units are line, light or guard, and what each leader commands",
            Self::Formation => "what formation a unit is in",
            Self::Strength => "how strong a unit is",
            Self::Facing => "which way a unit faces",
            Self::Command => "which brigade a unit belongs to",
            Self::Parent => "which battalion a detachment came from",
            Self::State => "which of the game's marks mean disordered or routed",
            Self::Fatigue => "how tired a unit is",
            Self::Ammo => "how much ammunition a unit has",
            Self::Weapon => "which units have rifles",
            Self::Range => "how far guns fire",
            Self::Fixed => "which units are fixed",
            Self::Isolated => "which units are isolated",
            Self::TurnOrder => "which side opens each turn",
        }
    }
}

/// A brigade by the last two steps of its path, since brigades of different divisions often share a name.
pub fn brigade_name(command: &str) -> String {
    let is_number = |step: &str| step.parse::<u32>().is_ok();
    let mut steps = command.rsplit('/');
    match (steps.next(), steps.next()) {
        // "2, 1" would read as a hex.
        (Some(brigade), Some(division)) if !is_number(brigade) && !is_number(division) => {
            [brigade, ", ", division].concat()
        }
        _ => command.into(),
    }
}
