//! The numbers of `config/rulebooks/lpe.toml`, by rule. Those of a rule that is switched off are 0.

use serde::Deserialize;

use crate::tabletop::measure::Length;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub move_distance: MoveDistance,
    pub coming_on_line: ComingOnLine,
    pub artillery_rally: ArtilleryRally,
    pub light_troop_fire: LightTroopFire,
    pub melee_modifier: MeleeModifier,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveDistance {
    pub line_inches: Length,
    pub column_inches: Length,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ComingOnLine {
    pub units: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArtilleryRally {
    pub score: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LightTroopFire {
    pub inches: Length,
    pub score: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeleeModifier {
    pub cavalry: i32,
    pub clock: i32,
    pub kept_when_charged: bool,
}
