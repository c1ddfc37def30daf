//! The numbers of `config/rulebooks/ddwg.toml`, by rule. Those of a rule that is switched off are 0.

use serde::Deserialize;

use crate::tabletop::measure::Length;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub army_list: ArmyList,
    pub general_control: GeneralControl,
    pub move_distance: MoveDistance,
    pub building_capacity: BuildingCapacity,
    pub visibility: Visibility,
    pub early_surrender: EarlySurrender,
    pub consolation_hit: ConsolationHit,
    pub counter_battery: CounterBattery,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ArmyList {
    pub points: i32,
    pub squadron_figures: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GeneralControl {
    pub direct_paces: Length,
    pub indirect_paces: Length,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveDistance {
    pub march_times: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuildingCapacity {
    pub figures: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Visibility {
    pub woods_paces: Length,
    pub town_paces: Length,
    pub into_woods_paces: Length,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EarlySurrender {
    pub surrounded_paces: Length,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConsolationHit {
    pub models: i32,
    pub total: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CounterBattery {
    pub gunners: i32,
    pub gunners_by_consolation: i32,
}
