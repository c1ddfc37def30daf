//! A position as one reader knows it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Ammo, Arm, Assumption, Class, EnemyView, Formation, Light, State};
use crate::geometry::{Facing, Hex};

/// The move in hand.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ToPlay {
    /// Absent, like `time` and `light`, in a game that is custody only.
    pub turn: Option<u32>,
    /// On a table: how many turns the game has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_turn: Option<u32>,
    pub side: String,
    pub phases: Vec<String>,
    pub time: Option<String>,
    pub light: Option<Light>,
}

impl ToPlay {
    pub fn in_custody(side: &str) -> Self {
        Self { turn: None, last_turn: None, side: side.into(), phases: Vec::new(), time: None, light: None }
    }
}

/// A group of reinforcements that may come on.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Due {
    pub group: String,
    pub entries: Vec<Hex>,
    pub units: Vec<String>,
}

impl Due {
    pub fn in_words(&self) -> String {
        let counters = if self.units.len() == 1 { "counter" } else { "counters" };
        format!("Group {}: {} {counters}, at {}.", self.group, self.units.len(), self.entries[0])
    }
}

/// A position as one reader knows it.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Situation {
    /// On a measured table, in place of `units` and `enemy`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stands: Vec<super::Stands>,
    pub view: String,
    pub to_play: Option<ToPlay>,
    /// The reader's own units, or for the umpire both armies. Each stack is listed from the top down.
    pub units: Vec<UnitView>,
    pub enemy: Vec<EnemyView>,
    /// In a side's narrow view: it is shown only enemies within this many hexes, on a clear line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sure_sight: Option<u32>,
    pub due: Vec<Due>,
    /// Both sides see these.
    pub prisoners: Vec<Prisoners>,
    /// Victory points forfeited so far, by side, as far as the reader has been told.
    pub penalties: std::collections::BTreeMap<String, u64>,
    /// Of the armies that the reader may see whole: one for each command that has units of its own.
    pub strengths: Vec<Strength>,
    pub objectives: Vec<HeldObjective>,
    pub places: Vec<Place>,
    /// The scenario's guessed values that the two sides have not both confirmed.
    pub assumed: Vec<Assumption>,
    /// What each of those was taken to be.
    pub assumed_in_words: Vec<String>,
    /// At night, by side: the lines as nightfall froze them. A side is told only its own.
    pub night_lines: std::collections::BTreeMap<String, NightLines>,
}

/// What one command has on the field, and what it has lost. On a table, `men` counts figures.
#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Strength {
    pub side: String,
    pub command: Option<String>,
    pub men: u64,
    pub guns: u64,
    pub men_lost: u64,
    /// How many of `men_lost` were cavalry, for the score.
    #[serde(skip)]
    pub cavalry_lost: u64,
    pub guns_lost: u64,
    /// Viewers are not told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_come: Option<ToCome>,
}

/// Those of a command's units that have yet to arrive.
#[derive(Debug, Serialize, ToSchema)]
pub struct ToCome {
    pub units: u32,
    /// When the first of them may come on.
    pub time: String,
    /// Where they usually do.
    pub at: Hex,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct HeldObjective {
    #[serde(flatten)]
    pub objective: Objective,
    /// Under fog, a side is told who held it when it last saw a unit there.
    pub held_by: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct NightLines {
    pub own: Vec<Hex>,
    /// As the side had last seen it.
    pub enemy: Vec<Hex>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Prisoners {
    pub id: String,
    pub name: Option<String>,
    pub side: String,
    pub strength: u32,
    pub at: Hex,
    pub ordered_to: Option<Hex>,
}

/// A unit that the reader may know all about.
#[derive(Debug, Serialize, ToSchema)]
pub struct UnitView {
    pub id: String,
    pub name: Option<String>,
    pub side: String,
    pub arm: Arm,
    pub class: Option<Class>,
    pub formation: Option<Formation>,
    pub strength: u32,
    pub at: Hex,
    pub facing: Facing,
    pub command: Option<String>,
    pub parent: Option<String>,
    pub state: State,
    pub fatigue: u8,
    pub ammo: Ammo,
    pub fixed: bool,
    /// For a wagon whose `strength` counts supplies, and not wagons.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub supplies: bool,
    /// When a fixed unit may first move, if the scenario says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<String>,
    pub isolated: Option<bool>,
}

#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Objective {
    pub at: Hex,
    pub points: u32,
    /// Who held it at the start.
    pub side: Option<String>,
}

/// A named place on the map.
#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct Place {
    pub at: Hex,
    pub name: String,
}
