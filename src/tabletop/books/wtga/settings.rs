//! The numbers of `config/rulebooks/wtga.toml`, by rule. Those of a rule that is switched off are 0.

use serde::Deserialize;

use crate::tabletop::measure::Length;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub terrain_contact: TerrainContact,
    pub cavalry_in_town: CavalryInTown,
    pub fire_modifier: FireModifier,
    pub deployed_artillery_arc: DeployedArtilleryArc,
    pub combat_modifier: CombatModifier,
    pub cavalry_recall_limit: CavalryRecallLimit,
    pub lock_down: LockDown,
    pub about_face: AboutFace,
    pub skirmish_spacing: SkirmishSpacing,
    pub bounce_move: BounceMove,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TerrainContact {
    pub clip_thousandths: i64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CavalryInTown {
    pub penalty_to_fight: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FireModifier {
    pub flank: i32,
    pub column: i32,
    pub square: i32,
    pub disordered: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DeployedArtilleryArc {
    pub penalty_to_fire: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CombatModifier {
    pub flank: i32,
    pub charged: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CavalryRecallLimit {
    pub recalls: i32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LockDown {
    pub inches: Length,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AboutFace {
    pub inches: Length,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkirmishSpacing {
    pub inches: Length,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BounceMove {
    pub gap_inches: Length,
}
