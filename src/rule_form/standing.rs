//! Forms about what may stand in a hex: stacking limits, and terrain that is barred.

use serde::Deserialize;

use super::blanks::{Number, Terrains, fault, terrain_in_words};
use super::scene::{Piece, Scene, along};
use super::troops::Troops::{self, *};
use super::{AskedOf, Draft};
use crate::hexgame::model::Terrain;
use crate::input::{Refusal, capital};

#[derive(Deserialize)]
pub struct Stacking {
    troops: Troops,
    #[serde(default)]
    limit: Number,
    counted_in: Count,
    /// With none, the limit holds everywhere.
    #[serde(default)]
    terrain: Terrains,
    /// One large battalion may be unable to keep any limit.
    #[serde(default)]
    spares_lone_units: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Count {
    Strength,
    Units,
}

impl Stacking {
    pub const TROOPS: &[Troops] =
        &[Infantry, Battalions, Line, Column, Skirmishers, Cavalry, InfantryAndCavalry, Guns, Fighting];

    pub(super) fn draft(&self) -> Result<Draft, Refusal> {
        let troops = self.troops.among("troops", Self::TROOPS)?;
        let (counted, range) = match (self.counted_in, troops) {
            (Count::Strength, Fighting) => {
                return Err(fault("counted_in", "men and guns cannot be added up, so count units"));
            }
            (Count::Strength, Guns) => ("guns".to_owned(), 2..=100),
            (Count::Strength, _) => (format!("men of {}", troops.in_words()), 2..=10_000),
            (Count::Units, Fighting) => (troops.in_words().to_owned(), 1..=7),
            (Count::Units, _) => (format!("units of {}", troops.in_words()), 1..=7),
        };
        let limit = self.limit.within("limit", range)?;
        let stack = format!("unit.stack.filter(u, {})", troops.test("u"));
        let total = match self.counted_in {
            Count::Strength => format!("{stack}.map(u, u.strength).sum()"),
            Count::Units => format!("{stack}.size()"),
        };
        let mut reading = match self.terrain.first() {
            Some(_) => format!("In {}, a hex holds at most {{most}} {counted}", self.terrain.in_words()),
            None => format!("A hex holds at most {{most}} {counted}"),
        };
        let mut conditions = vec![troops.test("unit")];
        conditions.extend(self.terrain.test("unit.hex"));
        conditions.push(format!("{total} > settings.most"));
        if self.spares_lone_units && self.counted_in == Count::Strength {
            reading += ", unless they are all in one unit";
            conditions.push(format!("{stack}.size() > 1"));
        }
        Ok(Draft {
            id: format!("stacking-of-{}", troops.slug()),
            reading: reading + ".",
            setting: Some(("most", limit)),
            asked_of: AskedOf::Unit,
            conditions,
            message: format!(
                "{{unit}} is in a hex that holds {{{total}}} {counted}. The limit is {{settings.most}}."
            ),
            guilty: self.scene(limit + 1, &counted),
            innocent: self.scene(limit, &counted),
        })
    }

    /// A unit joins a stack, which then comes to `total`.
    fn scene(&self, total: u32, counted: &str) -> Scene {
        let piece = Piece::own(self.troops, along(1));
        let mut pieces = match self.counted_in {
            Count::Strength => {
                vec![piece.clone().of_strength(total / 2), piece.of_strength(total - total / 2)]
            }
            Count::Units => vec![piece; total as usize],
        };
        pieces[0].from = Some(along(0));
        Scene {
            caption: format!("A unit marches in, which makes {total} {counted}."),
            terrain: self.terrain.first().map(|terrain| (along(1), terrain)).into_iter().collect(),
            pieces,
            ..Scene::default()
        }
    }
}

#[derive(Deserialize)]
pub struct BarredTerrain {
    troops: Troops,
    #[serde(default)]
    terrain: Terrains,
    #[serde(default)]
    spares_roads: bool,
}

impl BarredTerrain {
    pub const TROOPS: &[Troops] = &[
        Line,
        Column,
        Battalions,
        Skirmishers,
        Infantry,
        Cavalry,
        HeavyCavalry,
        Squadrons,
        Guns,
        UnlimberedGuns,
        Formed,
        Leaders,
        Wagons,
    ];

    pub(super) fn draft(&self) -> Result<Draft, Refusal> {
        let troops = self.troops.among("troops", Self::TROOPS)?;
        let barred = self.terrain.first().ok_or_else(|| fault("", "tick at least one terrain"))?;
        let mut conditions = vec![troops.test("unit")];
        conditions.extend(self.terrain.test("unit.hex"));
        if self.spares_roads {
            conditions.push("!unit.hex.has_road".into());
        }
        let exception = if self.spares_roads { ", except on a road or path" } else { "" };
        let who = capital(troops.in_words());
        let [guilty, innocent] = self.scenes(barred)?;
        Ok(Draft {
            id: format!("no-{}-in-{barred}", troops.slug()),
            reading: format!("{who} may not end a move in {}{exception}.", self.terrain.in_words()),
            setting: None,
            asked_of: AskedOf::Unit,
            conditions,
            message: format!(
                "{{unit}} stands in the {{unit.hex.terrain}} hex at {{unit.hex}}, where {} may not.",
                troops.in_words()
            ),
            guilty,
            innocent,
        })
    }

    /// A scene that breaks the rule, and one that does not.
    fn scenes(&self, barred: Terrain) -> Result<[Scene; 2], Refusal> {
        let name = self.troops.sample().name;
        let place = terrain_in_words(barred);
        let enters = |troops| vec![Piece::own(troops, along(1)).coming_from(along(0))];
        let guilty = Scene {
            caption: format!(
                "The {name} moves into {place}{}.",
                if self.troops == Line { " in line" } else { "" }
            ),
            terrain: [(along(1), barred)].into(),
            pieces: enters(self.troops),
            ..Scene::default()
        };
        let mut innocent = guilty.clone();
        if self.spares_roads {
            innocent.caption = format!("The {name} keeps to the road.");
            innocent.road = Some([along(0), along(1)]);
        } else if self.troops == Line {
            innocent.caption = format!("The {name} moves into {place} in column.");
            innocent.pieces = enters(Column);
        } else {
            innocent.caption = format!("The {name} stops short of {place}.");
            innocent.terrain = [(along(1), self.terrain.other()?), (along(2), barred)].into();
        }
        Ok([guilty, innocent])
    }
}
