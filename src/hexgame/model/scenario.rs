//! A battle as it starts: its map, armies, clock and timetable.

use chrono::NaiveDateTime;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantNames};
use utoipa::ToSchema;

use super::{
    Assumption, Clock, FlagTable, Map, Objective, Parameters, Place, Source, Twilight, Unit, VictoryLevels,
    Weather,
};
use crate::geometry::{Hex, HexIndex};
use crate::ruling::Side;

/// A battle as it starts, already validated.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub title: String,
    pub rulebook: String,
    pub sides: [String; 2],
    pub play: Play,
    /// Who sends the first file. It is the second side if the battle is taken up in the middle of a turn.
    pub opener: Side,
    pub source: Option<Source>,
    pub flags: FlagTable,
    pub fog: bool,
    pub clock: Clock,
    pub twilight: Option<Twilight>,
    /// In order of time.
    pub weather: Vec<Weather>,
    pub map: Map,
    pub parameters: Parameters,
    pub units: Vec<Unit>,
    pub reinforcements: Vec<Reinforcement>,
    pub releases: Vec<Release>,
    /// For each side's units, by id: the time of the earliest of those releases.
    pub first_releases: [FxHashMap<String, NaiveDateTime>; 2],
    /// For each side's units, by id: the time from which the players' game may take it off the map.
    pub first_withdrawals: [FxHashMap<String, NaiveDateTime>; 2],
    pub objectives: Vec<Objective>,
    pub victory: Option<VictoryLevels>,
    pub places: Vec<Place>,
    /// Finds the nearest place. Its values are indexes into `places`.
    pub place_index: HexIndex<usize>,
    /// The values that an import only guessed.
    pub assumed: Vec<Assumption>,
    /// The furthest that any unit fires.
    pub longest_range: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantNames, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Play {
    /// One file a side a turn.
    Turns,
    /// Three files a side a turn, the second being the other side's defensive fire.
    Phases,
}

/// Units that their side may bring on from `time`. The players' game rolls for any delay.
#[derive(Clone, Debug)]
pub struct Reinforcement {
    pub id: String,
    pub side: Side,
    pub time: NaiveDateTime,
    /// The usual entry hex first.
    pub entries: Vec<Hex>,
    pub units: Vec<Unit>,
}

/// The time from which some fixed units may move.
#[derive(Clone, Debug)]
pub struct Release {
    pub time: NaiveDateTime,
    /// If false, the players' game rolls for the release, and the units' first move shows that it came.
    pub certain: bool,
    pub units: Vec<(Side, String)>,
}

impl Scenario {
    /// The arbiter's number for a turn of the players' game. They differ only if the clock names no first turn.
    pub fn own_count(&self, games_turn: u32) -> u32 {
        games_turn.saturating_add(self.clock.first_turn).saturating_sub(self.games_first_turn())
    }

    /// The players' game's number for one of the arbiter's turns.
    pub fn games_count(&self, own_turn: u32) -> u32 {
        own_turn.saturating_add(self.games_first_turn()).saturating_sub(self.clock.first_turn)
    }

    fn games_first_turn(&self) -> u32 {
        self.source.as_ref().map_or(self.clock.first_turn, |source| source.first_turn)
    }

    /// The reinforcement with which a unit comes on.
    pub fn group_of(&self, unit: &Unit) -> Option<&Reinforcement> {
        let holds = |group: &&Reinforcement| group.units.iter().any(|other| other.id == unit.id);
        self.reinforcements.iter().filter(|group| group.side == unit.side).find(holds)
    }

    /// When a fixed unit may first move.
    pub fn release_of(&self, unit: &Unit) -> Option<NaiveDateTime> {
        self.first_releases[unit.side].get(&unit.id).copied()
    }

    /// Fixed, with no release yet due.
    pub fn is_held_fixed(&self, unit: &Unit, now: NaiveDateTime) -> bool {
        unit.fixed && self.release_of(unit).is_none_or(|time| now < time)
    }
}

impl Release {
    pub fn earliest(releases: &[Self]) -> [FxHashMap<String, NaiveDateTime>; 2] {
        let mut times: [FxHashMap<String, NaiveDateTime>; 2] = Default::default();
        for release in releases {
            for (side, id) in &release.units {
                let time = times[*side].entry(id.clone()).or_insert(release.time);
                *time = release.time.min(*time);
            }
        }
        times
    }
}
