//! Forms about distance: one to keep from the enemy, and one within which to stay near a friend.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::blanks::{Number, Terrains, fault, hexes};
use super::scene::{Piece, Scene, along};
use super::troops::Troops::{self, *};
use super::{AskedOf, Draft};
use crate::input::{Refusal, capital, one_of};

const DISTANCES: RangeInclusive<u32> = 1..=30;

/// The exceptions that end a rule's sentence, if it has any.
fn unless(exceptions: &[String]) -> String {
    if exceptions.is_empty() { String::new() } else { format!(", unless the unit {}", one_of(exceptions)) }
}

#[derive(Deserialize)]
pub struct Standoff {
    troops: Troops,
    #[serde(default)]
    distance: Number,
    enemy: Troops,
    /// The terrains in which the rule does not hold.
    #[serde(default)]
    terrain: Terrains,
    #[serde(default)]
    spares_escorted_units: bool,
    #[serde(default)]
    spares_still_units: bool,
}

impl Standoff {
    pub const TROOPS: &[Troops] = &[
        Wagons,
        Leaders,
        Skirmishers,
        Squadrons,
        Guns,
        Infantry,
        Battalions,
        Line,
        Column,
        Cavalry,
        Fighting,
    ];

    pub(super) fn draft(&self) -> Result<Draft, Refusal> {
        let troops = self.troops.among("troops", Self::TROOPS)?;
        let enemy = self.enemy.among("enemy", Troops::ENEMIES)?;
        let limit = self.distance.within("distance", DISTANCES)?;
        let nearest = format!("enemies(settings.hexes).filter(e, {}).first()", enemy.test("e"));
        let mut conditions = vec![troops.test("unit")];
        let mut exceptions = Vec::new();
        if let Some(is_sheltered) = self.terrain.test("unit.hex") {
            conditions.push(format!("!({is_sheltered})"));
            exceptions.push(format!("stands in {}", self.terrain.in_words()));
        }
        if self.spares_escorted_units {
            conditions.push("!friends(0).exists(f, f.formed)".into());
            exceptions.push("shares its hex with a formed friend".into());
        }
        if self.spares_still_units {
            conditions.push("unit.moved".into());
            exceptions.push("has not moved".into());
        }
        conditions.push(format!("enemies(settings.hexes).exists(e, {})", enemy.test("e")));
        Ok(Draft {
            id: format!("{}-away-from-enemy-{}", troops.slug(), enemy.slug()),
            reading: format!(
                "{} may not end a move within {{hexes}} {} of enemy {}{}.",
                capital(troops.in_words()),
                hexes(limit),
                enemy.in_words(),
                unless(&exceptions)
            ),
            setting: Some(("hexes", limit)),
            asked_of: AskedOf::Unit,
            conditions,
            message: format!(
                "{{unit}} stands at a distance of {{{nearest}.distance}} from {{{nearest}}}. It must be \
                 more than {{settings.hexes}}."
            ),
            guilty: self.scene(limit)?,
            innocent: self.scene(limit + 1)?,
        })
    }

    /// A unit comes up to this distance from the enemy.
    fn scene(&self, distance: u32) -> Result<Scene, Refusal> {
        let (own, enemy) = (along(1), along(1 + distance));
        Ok(Scene {
            caption: format!(
                "The {} comes to {distance} {} from the enemy's {}.",
                self.troops.sample().name,
                hexes(distance),
                self.enemy.sample().name
            ),
            terrain: [(own, self.terrain.other()?)].into(),
            pieces: vec![Piece::own(self.troops, own).coming_from(along(0)), Piece::enemy(self.enemy, enemy)],
            measured: Some([own, enemy]),
            ..Scene::default()
        })
    }
}

#[derive(Deserialize)]
pub struct Tether {
    troops: Troops,
    #[serde(default)]
    distance: Number,
    near: Friend,
    /// The terrains in which the rule does not hold.
    #[serde(default)]
    terrain: Terrains,
}

/// Whom a unit must stay near.
#[derive(Clone, Copy, PartialEq, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
enum Friend {
    Parent,
    Brigade,
    BrigadeLeader,
    Commander,
    FormedUnit,
}

impl Friend {
    fn in_words(self) -> &'static str {
        match self {
            Self::Parent => "its parent unit",
            Self::Brigade => "a formed unit of its brigade",
            Self::BrigadeLeader => "its brigade's leader",
            Self::Commander => "a leader who commands it",
            Self::FormedUnit => "a formed unit of its side",
        }
    }

    /// CEL for the nearest such friend.
    fn nearest(self) -> &'static str {
        match self {
            Self::Parent => "unit.parent",
            Self::Brigade => "unit.brigade.filter(f, f.formed).first()",
            Self::BrigadeLeader => "unit.brigade.filter(f, f.arm == 'leader').first()",
            Self::Commander => "unit.commanders.first()",
            Self::FormedUnit => "nearest_friend('formed')",
        }
    }
}

impl Tether {
    pub const TROOPS: &[Troops] =
        &[Skirmishers, Squadrons, Battalions, Infantry, Cavalry, Guns, Formed, Fighting, Leaders, Wagons];

    pub(super) fn draft(&self) -> Result<Draft, Refusal> {
        let troops = self.troops.among("troops", Self::TROOPS)?;
        let limit = self.distance.within("distance", DISTANCES)?;
        if self.near == Friend::Parent && ![Skirmishers, Squadrons].contains(&troops) {
            return Err(fault("near", "only skirmishers and squadrons have a parent unit"));
        }
        let (nearest, whom) = (self.near.nearest(), self.near.in_words());
        let mut conditions = vec![troops.test("unit")];
        let mut exceptions = Vec::new();
        if let Some(is_sheltered) = self.terrain.test("unit.hex") {
            conditions.push(format!("!({is_sheltered})"));
            exceptions.push(format!("stands in {}", self.terrain.in_words()));
        }
        conditions.push(format!("{nearest}.exists"));
        conditions.push(format!("{nearest}.distance > settings.hexes"));
        Ok(Draft {
            id: format!("{}-near-{}", troops.slug(), self.near),
            reading: format!(
                "{} must end a move within {{hexes}} {} of {}{}. A unit is free if it has no such friend on the map.",
                capital(troops.in_words()),
                hexes(limit),
                whom.replace("its ", "their ").replace("commands it", "commands them"),
                unless(&exceptions)
            ),
            setting: Some(("hexes", limit)),
            asked_of: AskedOf::Unit,
            conditions,
            message: format!(
                "{{unit}} stands {{{nearest}.distance}} hexes from {whom}. The limit is {{settings.hexes}}."
            ),
            guilty: self.scene(limit + 1)?,
            innocent: self.scene(limit)?,
        })
    }

    /// A unit goes off to this distance from its friend.
    fn scene(&self, distance: u32) -> Result<Scene, Refusal> {
        let friend = match (self.near, self.troops) {
            (Friend::BrigadeLeader | Friend::Commander, _) => Leaders,
            (_, Squadrons) => Cavalry,
            _ => Battalions,
        };
        let mut unit = Piece::own(self.troops, along(distance)).coming_from(along(distance - 1));
        if self.near == Friend::Parent {
            unit.parent = Some(0);
        }
        Ok(Scene {
            caption: format!(
                "The {} goes {distance} {} from {}.",
                unit.unit.name,
                hexes(distance),
                self.near.in_words()
            ),
            terrain: [(unit.at, self.terrain.other()?)].into(),
            measured: Some([along(0), unit.at]),
            pieces: vec![Piece::own(friend, along(0)), unit],
            ..Scene::default()
        })
    }
}
