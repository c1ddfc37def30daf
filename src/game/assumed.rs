use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

/// A value that an import had to guess. On a scenario, a unit's value stands for every unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
