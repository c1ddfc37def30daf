//! A shorthand for small battles, so that a test shows only what matters to it.
//!
//! ```text
//! at 23:00                          also: fog, imported, phases, book NAME, and set PATH JSON for any other (SIDE is french)
//! woods 21,21 21,22                 terrain; also: height 10 HEX..., and edges, as road 20,20,s
//! french b line 600 20,20 se light  side, id, then in any order: formation, strength, hex, facing, class, state
//! > french                          starts a file, and "> french save" one that is sent as a save
//! move b 20,21 20,22                each action goes in its usual phase, unless "in PHASE" came before
//! result e strength=0
//! ```
//!
//! Hexes in one column are as far apart as their rows. The board is 42 hexes square.

use serde_json::{Value, json};

use crate::engine::built_in_rulebook;
use crate::geometry::{Facing, Hex, Hexside};
use crate::hexgame::files::read_scenario;
use crate::hexgame::model::{Arm, Class, Edge, Formation, State, Terrain};
use crate::hexgame::play::Battle;
use crate::input::Refusal;
use crate::rulebook::Rulebook;
use crate::ruling::{Reader, Report};

const CENTRE: Hex = Hex::new(20, 20);

/// A scenario may name this book of CEL, which asks all that it can of the enemy.
pub const PRYING_BOOK: &str = "prying.toml";

/// Makes a scenario count as imported from the game's files.
pub fn source() -> Value {
    json!({"title": "Untitled battle", "map": "A.map", "oob": "A.oob", "first_turn": 1})
}

/// A change to the whole battle that must change no verdict.
#[derive(Clone, Copy, Debug, Default)]
pub struct Symmetry {
    pub sixths: usize,
    pub mirrored: bool,
    pub swapped: bool,
}

impl Symmetry {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..12).map(|n| Self { sixths: n % 6, mirrored: n >= 6, swapped: n % 4 >= 2 })
    }

    pub fn side(self, side: Hexside) -> Hexside {
        Hexside::N.turned(if self.mirrored { 6 - side as usize } else { side as usize } + self.sixths)
    }

    pub fn facing(self, facing: Facing) -> Facing {
        let front = facing.front().map(|side| self.side(side));
        Facing::ALL.into_iter().find(|other| front.iter().all(|side| other.front().contains(side))).unwrap()
    }

    /// Walks from the centre to the hex, and makes the same walk turned.
    pub fn hex(self, hex: Hex) -> Hex {
        let (mut plain, mut turned) = (CENTRE, CENTRE);
        while plain != hex {
            let side = Hexside::ALL.into_iter().min_by_key(|side| plain.step(*side).distance(hex)).unwrap();
            (plain, turned) = (plain.step(side), turned.step(self.side(side)));
        }
        turned
    }

    pub fn army(self, side: &str) -> &'static str {
        if (side == "french") != self.swapped { "french" } else { "allied" }
    }
}

#[derive(Clone)]
pub struct Sketch {
    pub scenario: Value,
    pub turns: Vec<Value>,
    /// In place of the one that the scenario names.
    pub book: Option<std::sync::Arc<Rulebook>>,
    symmetry: Symmetry,
    phase: Option<String>,
    last_phase: &'static str,
}

impl Sketch {
    pub fn new(text: &str) -> Self {
        Self::turned(text, Symmetry::default())
    }

    pub fn turned(text: &str, symmetry: Symmetry) -> Self {
        let scenario = json!({
            "format": 1, "rulebook": "battleground", "play": "turns", "fog": false,
            "sides": [symmetry.army("french"), symmetry.army("allied")],
            "clock": {"start": "1815-06-18T12:00", "first_light": "05:00", "nightfall": "20:00", "turns": 40},
            "map": {"width": 42, "height": 42},
            "units": [],
        });
        let mut sketch =
            Self { scenario, turns: Vec::new(), book: None, symmetry, phase: None, last_phase: "movement" };
        for line in text.split(['\n', ';']) {
            sketch.line(&line.split_whitespace().collect::<Vec<_>>());
        }
        sketch
    }

    pub fn battle(&self) -> Result<Battle, Refusal> {
        let scenario = read_scenario("scenario.json", self.scenario.to_string().as_bytes())?;
        let book = match scenario.rulebook.as_str() {
            PRYING_BOOK => super::club_books::read(include_str!("cases/prying.toml"))?,
            name => built_in_rulebook("scenario.json", name)?,
        };
        Ok(Battle::begin(scenario, self.book.clone().unwrap_or(book.into())))
    }

    /// One report for each file.
    pub fn try_reports(&self, view: &str) -> Result<Vec<Report>, Refusal> {
        let mut battle = self.battle()?;
        let reader = Reader::named(view, &battle.scenario.sides).unwrap();
        let report = |turn: &Value| {
            let judgement = match turn.get("as_save") {
                Some(_) => battle.play("turn.btl", super::saves::save_after(&battle, turn)?.as_bytes())?,
                None => battle.play("turn.json", turn.to_string().as_bytes())?,
            };
            Ok(Report::of(&battle, &judgement, reader))
        };
        self.turns.iter().map(report).collect()
    }

    pub fn last_report(&self, view: &str) -> Report {
        self.try_reports(view).unwrap_or_else(|refusal| panic!("refused:\n{refusal}")).pop().unwrap()
    }

    fn line(&mut self, words: &[&str]) {
        match *words {
            [] => {}
            ["at", time] => self.scenario["clock"]["start"] = json!(format!("1815-06-18T{time}")),
            ["fog"] => self.scenario["fog"] = json!(true),
            ["imported"] => {
                self.scenario["fog"] = json!(true);
                self.scenario["source"] = source();
            }
            ["phases"] => self.scenario["play"] = json!("phases"),
            ["book", name] => self.scenario["rulebook"] = json!(name),
            ["set", path, ref value @ ..] => {
                let root = self.turns.last_mut().unwrap_or(&mut self.scenario);
                *path.split('.').fold(root, |value, step| &mut value[step]) =
                    serde_json::from_str(&value.join(" ").replace("SIDE", self.symmetry.army("french")))
                        .unwrap();
            }
            ["height", metres, ref hexes @ ..] => {
                self.scenario["map"]["elevation"][metres] = self.hexes(hexes)
            }
            [word, ref hexes @ ..] if word.parse::<Terrain>().is_ok() => {
                self.scenario["map"]["terrain"][word] = self.hexes(hexes)
            }
            [word, ref sides @ ..] if word.parse::<Edge>().is_ok() => {
                self.scenario["map"]["edges"][word] = sides.iter().map(|side| self.hexside(side)).collect();
            }
            [side @ ("french" | "allied"), id, ref traits @ ..] => {
                let unit = self.unit(side, id, traits);
                self.scenario["units"].as_array_mut().unwrap().push(unit);
            }
            [">", side] => {
                let turn = self.turns.len() / if self.scenario["play"] == "phases" { 6 } else { 2 } + 1;
                self.turns
                    .push(json!({"format": 1, "turn": turn, "side": self.symmetry.army(side), "phases": {}}));
                (self.phase, self.last_phase) = (None, "movement");
            }
            [">", side, "save"] => {
                self.line(&[">", side]);
                self.line(&["set", "as_save", "true"]);
            }
            ["in", phase] => self.phase = Some(phase.into()),
            [verb, subject, ref rest @ ..] => self.action(verb, subject, rest),
            _ => panic!("cannot read {words:?}"),
        }
    }

    fn hex(&self, word: &str) -> Option<Value> {
        let (x, y) = word.split_once(',')?;
        Some(json!(self.symmetry.hex(Hex::new(x.parse().ok()?, y.parse().ok()?))))
    }

    fn hexes(&self, words: &[&str]) -> Value {
        words.iter().filter_map(|word| self.hex(word)).collect()
    }

    fn hexside(&self, word: &str) -> Value {
        let (hex, side) = word.rsplit_once(',').unwrap();
        let hex = self.hex(hex).unwrap();
        json!([hex[0], hex[1], self.symmetry.side(side.parse().unwrap()).to_string()])
    }

    fn unit(&self, side: &str, id: &str, traits: &[&str]) -> Value {
        let mut unit = json!({"id": id, "side": self.symmetry.army(side), "command": format!("{side}/1/1")});
        self.describe(&mut unit, traits);
        let formation = unit["formation"].as_str().and_then(|word| word.parse::<Formation>().ok());
        let arms = [Arm::Infantry, Arm::Cavalry, Arm::Artillery];
        if let Some(arm) = arms
            .into_iter()
            .find(|arm| formation.is_some_and(|formation| arm.formations().contains(&formation)))
        {
            unit["arm"] = json!(arm);
        }
        unit
    }

    /// Each word goes in the field that it can only belong to. `name=value` sets any other.
    fn describe(&self, object: &mut Value, words: &[&str]) {
        for &word in words {
            let (field, value) = match word.split_once('=') {
                Some((field, value)) => {
                    (field, self.hex(value).or(serde_json::from_str(value).ok()).unwrap_or(json!(value)))
                }
                None if word.contains(',') => ("at", self.hex(word).unwrap()),
                None if word.parse::<u32>().is_ok() => ("strength", json!(word.parse::<u32>().unwrap())),
                None if word.parse::<Facing>().is_ok() => {
                    ("facing", json!(self.symmetry.facing(word.parse().unwrap())))
                }
                None if word.parse::<Formation>().is_ok() => ("formation", json!(word)),
                None if word.parse::<Class>().is_ok() => ("class", json!(word)),
                None if word.parse::<State>().is_ok() => ("state", json!(word)),
                None if word.parse::<Arm>().is_ok() => ("arm", json!(word)),
                None => (word, json!(true)),
            };
            object[field] = value;
        }
    }

    fn action(&mut self, verb: &str, subject: &str, rest: &[&str]) {
        let mut action = json!({"do": verb});
        let (hexes, others): (Vec<_>, Vec<_>) =
            rest.iter().partition(|word| verb != "result" && self.hex(word).is_some());
        match verb {
            "fire" | "melee" => {
                (action["units"], action["target"]) =
                    (subject.split('+').collect(), self.hexes(&hexes)[0].clone())
            }
            "move" | "charge" => (action["unit"], action["path"]) = (json!(subject), self.hexes(&hexes)),
            "arrive" => action["group"] = json!(subject),
            _ if subject.contains(',') => action["hex"] = self.hex(subject).unwrap(),
            _ => action["unit"] = json!(subject),
        }
        self.describe(&mut action, &others);
        let defends = self.scenario["play"] == "phases" && self.turns.len() % 3 == 2;
        self.last_phase = match verb {
            _ if defends => "defensive_fire",
            "fire" => "offensive_fire",
            "charge" => "charge",
            "melee" => "melee",
            _ => self.last_phase,
        };
        let list =
            &mut self.turns.last_mut().unwrap()["phases"][self.phase.as_deref().unwrap_or(self.last_phase)];
        if list.is_null() {
            *list = json!([]);
        }
        list.as_array_mut().unwrap().push(action);
    }
}
