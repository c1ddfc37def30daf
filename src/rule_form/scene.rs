//! A few units on a row of hexes, and one move. It is drawn for the rule's writer, and judged like any move.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::troops::{Sample, Troops};
use crate::geometry::Hex;
use crate::hexgame::files::read_scenario;
use crate::hexgame::model::{Arm, Attack, Formation, Terrain};
use crate::hexgame::play::Battle;
use crate::input::Refusal;
use crate::moves::LocalGame;
use crate::rulebook::Rulebook;
use crate::ruling::{Finding, Reader};

/// Far from the map's edges, so that no unit can seem to have left by one.
const ORIGIN: Hex = Hex::new(21, 20);

/// The hex so many hexes along the row.
pub fn along(hexes: u32) -> Hex {
    Hex::new(ORIGIN.x + hexes as i32, ORIGIN.y)
}

#[derive(Clone, Default)]
pub struct Scene {
    pub caption: String,
    /// Any other hex is clear.
    pub terrain: BTreeMap<Hex, Terrain>,
    /// Two neighbours that a road joins.
    pub road: Option<[Hex; 2]>,
    pub pieces: Vec<Piece>,
    /// What the first piece does to the enemy in a hex. A melee drives him out.
    pub attack: Option<(Attack, Hex)>,
    /// Two hexes whose distance the rule turns on.
    pub measured: Option<[Hex; 2]>,
}

/// One unit in a scene.
#[derive(Clone)]
pub struct Piece {
    pub unit: Sample,
    pub is_enemy: bool,
    /// Where it stands as movement ends.
    pub at: Hex,
    /// The neighbouring hex that it came from, if it moved.
    pub from: Option<Hex>,
    /// The place, among the scene's pieces, of the unit that it was detached from.
    pub parent: Option<usize>,
    /// Its strength after the attack, if that changes it.
    pub left: Option<u32>,
}

impl Piece {
    pub(super) fn own(troops: Troops, at: Hex) -> Self {
        Self { unit: troops.sample(), is_enemy: false, at, from: None, parent: None, left: None }
    }

    pub(super) fn enemy(troops: Troops, at: Hex) -> Self {
        Self { is_enemy: true, ..Self::own(troops, at) }
    }

    pub(super) fn coming_from(self, from: Hex) -> Self {
        Self { from: Some(from), ..self }
    }

    pub(super) fn of_strength(self, strength: u32) -> Self {
        Self { unit: Sample { strength, ..self.unit }, ..self }
    }

    /// Whether it unlimbers at the end of its move. Guns that move do so limbered.
    fn unlimbers(&self) -> bool {
        self.from.is_some() && self.unit.formation == Some(Formation::Unlimbered)
    }

    fn in_scenario(&self, place: usize) -> Value {
        let Sample { name, arm, class, formation, strength } = self.unit;
        json!({
            "id": id(place),
            "name": format!("The {}{name}", if self.is_enemy { "enemy " } else { "" }),
            "side": if self.is_enemy { "allied" } else { "french" },
            "facing": if self.is_enemy { "w" } else { "e" },
            "command": "1",
            "arm": arm,
            "class": class,
            "formation": if self.unlimbers() { Some(Formation::Limbered) } else { formation },
            "strength": (arm != Arm::Leader).then_some(strength),
            "at": self.from.unwrap_or(self.at),
            "parent": self.parent.map(id),
        })
    }
}

fn id(place: usize) -> String {
    format!("u{place}")
}

impl Scene {
    /// The battle before the move, under `book`.
    pub fn battle(&self, book: Rulebook) -> Result<Battle, Refusal> {
        let mut terrain = BTreeMap::<String, Vec<Hex>>::new();
        for (hex, kind) in &self.terrain {
            terrain.entry(kind.to_string()).or_default().push(*hex);
        }
        let road = self
            .road
            .and_then(|[from, to]| Some(json!([from.x, from.y, from.side_towards(to)?.to_string()])));
        let units: Vec<_> =
            self.pieces.iter().enumerate().map(|(place, piece)| piece.in_scenario(place)).collect();
        let scenario = json!({
            "rulebook": book.name, "sides": ["french", "allied"], "fog": false,
            "clock": {"start": "1815-06-18T12:00", "first_light": "05:00", "nightfall": "20:00", "turns": 40},
            "map": {"width": 64, "height": 40, "terrain": terrain, "edges": {"road": Vec::from_iter(road)}},
            "units": units,
        });
        Ok(Battle::begin(read_scenario("scene", scenario.to_string().as_bytes())?, book))
    }

    /// The move, as a turn file.
    pub fn turn(&self) -> Value {
        let mut movement = Vec::new();
        for (place, piece) in self.pieces.iter().enumerate() {
            if piece.from.is_some() {
                movement.push(json!({"do": "move", "unit": id(place), "path": [piece.at]}));
            }
            if piece.unlimbers() {
                movement.push(json!({"do": "form", "unit": id(place), "formation": Formation::Unlimbered}));
            }
        }
        let mut phases = json!({"movement": movement});
        if let Some((attack, target)) = self.attack {
            let phase = if attack == Attack::Fire { "offensive_fire" } else { "melee" };
            phases[phase] = self.fighting(attack, target).into();
        }
        json!({"turn": 1, "side": "french", "phases": phases})
    }

    fn fighting(&self, attack: Attack, target: Hex) -> Vec<Value> {
        let is_melee = attack != Attack::Fire;
        let verb = if is_melee { "melee" } else { "fire" };
        let mut actions = vec![json!({"do": verb, "units": [id(0)], "target": target})];
        for (place, piece) in self.pieces.iter().enumerate() {
            let Some(left) = piece.left else { continue };
            let retreat = is_melee.then(|| Hex::new(target.x + 1, target.y));
            actions.push(json!({"do": "result", "unit": id(place), "strength": left, "at": retreat}));
        }
        if is_melee {
            actions.push(json!({"do": "result", "unit": id(0), "at": target}));
        }
        actions
    }

    /// What the book's rule with this id says of the move, if anything.
    pub fn finding(&self, book: &Rulebook, rule: &str) -> Result<Option<Finding>, Refusal> {
        let mut game = LocalGame::begin(Box::new(self.battle(book.clone())?), None);
        let report = game.play("move.json", self.turn().to_string().into(), None)?.read_by(Reader::Umpire);
        Ok(report.findings.into_iter().find(|finding| finding.rule == rule))
    }
}
