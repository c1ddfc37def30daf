//! The shapes of the JSON files that people write, for their JSON Schemas.
//!
//! The readers go field by field, to list every fault at once. A test holds them to these shapes.
#![expect(dead_code)]

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::geometry::{Facing, Hex};
use crate::hexgame::model::{
    Ammo, Arm, Assumption, Class, Edge, FlagMeaning, Formation, Play, Source, State, Terrain, Weapon,
};

/// A battle as it starts.
#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    #[schema(minimum = 1, maximum = 1)]
    format: Option<u32>,
    title: Option<String>,
    /// A built-in book's name, an uploaded one's id, or the path of a club's TOML file.
    rulebook: String,
    /// The first moves first in each turn.
    #[schema(min_items = 2, max_items = 2)]
    sides: Vec<String>,
    /// The side that sends the first file.
    to_play: Option<String>,
    source: Option<Source>,
    play: Option<Play>,
    fog: Option<bool>,
    clock: Clock,
    twilight: Option<Twilight>,
    weather: Option<Vec<Weather>>,
    /// What the bits of a counter's flags mean, by their numbers from 0 to 31. They add to the defaults.
    flags: Option<BTreeMap<String, FlagMeaning>>,
    map: Map,
    /// Changes to the default allowances, costs, sight, stacking and ranges.
    #[schema(value_type = Option<Object>)]
    parameters: Option<()>,
    assumed: Option<Vec<Assumption>>,
    units: Vec<Unit>,
    reinforcements: Option<Vec<Reinforcement>>,
    releases: Option<Vec<Release>>,
    /// Units that the players' game may take off the map from a time on.
    withdrawals: Option<Vec<Release>>,
    objectives: Option<Vec<Objective>>,
    /// An imported battle without it has the levels in its `source`.
    victory: Option<VictoryLevels>,
    places: Option<Vec<Place>>,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct VictoryLevels {
    /// Whose points are held against the levels.
    side: String,
    /// The least points for a minor defeat, a draw, a minor victory and a major victory.
    #[schema(min_items = 4, max_items = 4)]
    levels: Vec<i32>,
    losses: Option<LossValues>,
}

/// Victory points for a hundred men, and for one gun.
#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LossValues {
    infantry: Option<u32>,
    cavalry: Option<u32>,
    artillery: Option<u32>,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Clock {
    /// Such as 1815-06-18T04:00.
    start: String,
    /// Such as 05:00.
    first_light: String,
    nightfall: String,
    day_minutes: Option<u32>,
    night_minutes: Option<u32>,
    /// The number of the turn that starts at `start`. 1 unless given.
    first_turn: Option<u32>,
    /// How many are played.
    turns: u32,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Map {
    width: u32,
    height: u32,
    terrain: Option<BTreeMap<Terrain, Vec<Hex>>>,
    /// Hexes by their height in metres.
    elevation: Option<BTreeMap<String, Vec<Hex>>>,
    /// Each is a column, a row and a hexside, such as [5, 5, "se"].
    edges: Option<BTreeMap<Edge, Vec<Vec<serde_json::Value>>>>,
    /// Hexes where the game's map has something that the import could not read.
    unknown: Option<Vec<Hex>>,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Twilight {
    /// Such as 05:00.
    dawn: String,
    dusk: String,
    #[schema(maximum = 12)]
    hours: u32,
    /// In hexes.
    visibility: u32,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Weather {
    time: String,
    #[schema(maximum = 100)]
    chance: Option<u32>,
    /// In hexes.
    visibility: u32,
    name: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Unit {
    id: String,
    name: Option<String>,
    side: String,
    arm: Option<Arm>,
    class: Option<Class>,
    formation: Option<Formation>,
    /// Men, guns or wagons. A leader has none.
    strength: Option<u32>,
    /// A reinforcement has none.
    at: Option<Hex>,
    /// Leaders and wagons need none.
    facing: Option<Facing>,
    /// A path from the top down, such as II/6/1.
    command: Option<String>,
    parent: Option<String>,
    state: Option<State>,
    #[schema(maximum = 9)]
    fatigue: Option<u32>,
    ammo: Option<Ammo>,
    weapon: Option<Weapon>,
    range: Option<u32>,
    /// The nearest and furthest range at which a battery's fire factor is 1.
    factor_one: Option<Vec<u32>>,
    /// The id of a battery's ammunition wagon.
    train: Option<String>,
    /// Whether a wagon's strength counts supplies.
    supplies: Option<bool>,
    tags: Option<Vec<String>>,
    assumed: Option<Vec<Assumption>>,
    fixed: Option<bool>,
    isolated: Option<bool>,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Reinforcement {
    id: String,
    time: String,
    at: Hex,
    or_at: Option<Vec<Hex>>,
    units: Vec<Unit>,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Release {
    time: String,
    #[schema(minimum = 1, maximum = 100)]
    chance: Option<u32>,
    units: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Objective {
    at: Hex,
    points: Option<u32>,
    side: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Place {
    at: Hex,
    name: String,
}

/// One side's move.
#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    #[schema(minimum = 1, maximum = 1)]
    format: Option<u32>,
    /// The scenario's title.
    battle: Option<String>,
    #[schema(minimum = 1)]
    turn: u32,
    /// The sender.
    side: String,
    confirm: Option<Vec<Assumption>>,
    phases: Phases,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Phases {
    movement: Option<Vec<Action>>,
    defensive_fire: Option<Vec<Action>>,
    offensive_fire: Option<Vec<Action>>,
    charge: Option<Vec<Action>>,
    melee: Option<Vec<Action>>,
}

#[derive(Serialize, ToSchema)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
enum Action {
    /// `path` is each hex entered. `route`, in its place, is waypoints.
    Move {
        unit: String,
        path: Option<Vec<Hex>>,
        route: Option<Vec<Hex>>,
        facing: Option<Facing>,
    },
    Face {
        unit: String,
        facing: Facing,
    },
    Form {
        unit: String,
        formation: Formation,
        declared: Option<bool>,
    },
    Detach {
        unit: String,
        r#as: String,
        strength: u32,
        formation: Option<Formation>,
    },
    Rejoin {
        unit: String,
    },
    Restack {
        unit: String,
    },
    Fire {
        units: Vec<String>,
        target: Hex,
    },
    Charge {
        unit: String,
        path: Option<Vec<Hex>>,
        route: Option<Vec<Hex>>,
        target: Option<Hex>,
        overrun_failed: Option<bool>,
    },
    Melee {
        units: Vec<String>,
        target: Hex,
    },
    /// What the players' game did to a `unit`, or to the enemy in a `hex`.
    Result {
        unit: Option<String>,
        hex: Option<Hex>,
        nth: Option<u32>,
        strength: Option<u32>,
        loses: Option<u32>,
        state: Option<State>,
        fatigue: Option<u32>,
        ammo: Option<Ammo>,
        isolated: Option<bool>,
        at: Option<Hex>,
        captured: Option<bool>,
    },
    Arrive {
        group: String,
        at: Option<Hex>,
    },
    Exit {
        unit: String,
    },
    Surrender {
        unit: String,
    },
    Escort {
        unit: String,
        to: Hex,
    },
}
