//! The form for who may not attack whom, or where.

use serde::Deserialize;

use super::blanks::{Terrains, fault, terrain_in_words};
use super::scene::{Piece, Scene, along};
use super::troops::Troops::{self, *};
use super::{AskedOf, Draft};
use crate::hexgame::model::{Attack, Terrain};
use crate::input::{Refusal, capital};

#[derive(Deserialize)]
pub struct BarredAttack {
    troops: Troops,
    how: How,
    enemy: Troops,
    /// Where the enemy stands. With none, the rule holds everywhere.
    #[serde(default)]
    terrain: Terrains,
    #[serde(default)]
    allows_disordered_targets: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum How {
    Melee,
    Fire,
    Attack,
}

impl BarredAttack {
    pub const TROOPS: &[Troops] = &[
        Infantry,
        Battalions,
        Line,
        Column,
        Skirmishers,
        Cavalry,
        HeavyCavalry,
        LightCavalry,
        Squadrons,
        Guns,
        Fighting,
    ];

    pub(super) fn draft(&self) -> Result<Draft, Refusal> {
        let troops = self.troops.among("troops", Self::TROOPS)?;
        let enemy = self.enemy.among("enemy", Troops::ENEMIES)?;
        let (is_such_an_attack, verb) = match self.how {
            How::Melee if troops == Guns => return Err(fault("how", "artillery never attacks in melee")),
            How::Melee => ("action.kind in ['melee', 'charge']", "charge or melee"),
            How::Fire => ("action.kind == 'fire'", "fire on"),
            How::Attack => ("action.is_attack", "attack"),
        };
        let mut is_protected = enemy.test("t");
        let mut whom = format!("enemy {}", enemy.in_words());
        if self.allows_disordered_targets {
            is_protected += " && t.state == 'good'";
            whom += " in good order";
        }
        let mut conditions = vec![is_such_an_attack.to_owned(), troops.test("unit")];
        conditions.extend(self.terrain.test("action.target"));
        conditions.push(format!("action.targets.exists(t, {is_protected})"));
        let (end_of_id, target) = match self.terrain.first() {
            Some(terrain) => (format!("into-{terrain}"), format!("{whom} in {}", self.terrain.in_words())),
            None => (format!("on-{}", enemy.slug()), format!("a hex that holds {whom}")),
        };
        Ok(Draft {
            id: format!("no-{}-by-{}-{end_of_id}", self.how, troops.slug()),
            reading: format!("{} may not {verb} {target}.", capital(troops.in_words())),
            setting: None,
            asked_of: AskedOf::Action,
            conditions,
            message: format!(
                "{{unit}} attacked {whom} in the {{action.target.terrain}} hex at {{action.target}}."
            ),
            guilty: self.scene(enemy, self.terrain.first().unwrap_or_default()),
            innocent: self.innocent_scene()?,
        })
    }

    /// The same attack somewhere else, or on someone else. If the rule leaves neither, no attack.
    fn innocent_scene(&self) -> Result<Scene, Refusal> {
        if self.terrain.first().is_some() {
            return Ok(self.scene(self.enemy, self.terrain.other()?));
        }
        let other_enemy = match self.enemy {
            Formed => Skirmishers,
            Infantry | Battalions => Cavalry,
            Fighting => {
                let caption = format!(
                    "The {} stands beside the enemy, and does not attack.",
                    self.troops.sample().name
                );
                let pieces = vec![Piece::own(self.troops, along(0)), Piece::enemy(self.enemy, along(1))];
                return Ok(Scene { caption, pieces, ..Scene::default() });
            }
            _ => Battalions,
        };
        Ok(self.scene(other_enemy, Terrain::Clear))
    }

    /// An attack that a save shows: a melee that takes the hex, or fire that causes a loss.
    fn scene(&self, enemy: Troops, terrain: Terrain) -> Scene {
        let is_fire = self.how == How::Fire || self.troops == Guns;
        let (attack, verb) = if is_fire { (Attack::Fire, "fires on") } else { (Attack::Melee, "melees") };
        let mut target = Piece::enemy(enemy, along(1));
        target.left = Some(target.unit.strength * 19 / 20);
        Scene {
            caption: format!(
                "The {} {verb} the enemy's {} in {}.",
                self.troops.sample().name,
                target.unit.name,
                terrain_in_words(terrain)
            ),
            terrain: [(along(1), terrain)].into(),
            pieces: vec![Piece::own(self.troops, along(0)), target],
            attack: Some((attack, along(1))),
            ..Scene::default()
        }
    }
}
