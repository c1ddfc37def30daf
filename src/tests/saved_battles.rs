//! Whole battles sent as saves: honest ones, and the same with a scene from `cases/planted.txt` in their midst.
//!
//! `docs/reference/judging-saves.md` has the figures that this prints.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use super::saves::save_after;
use super::sketch::{Sketch, source};
use crate::bench::drill;
use crate::hexgame::files::read_scenario;
use crate::hexgame::model::{Agreement, Light};
use crate::hexgame::play::Battle;
use crate::ruling::{Finding, Level, Reader, Report, Side};

const HONEST: &str = "honest";
const LANES: i32 = 4;
/// How the commands end of the lane that is left empty for the scenes, between brigades that fight.
const EMPTY_LANE: &str = "/2";

struct Scene {
    book: &'static str,
    rule: &'static str,
    sketch: Sketch,
    start: Battle,
}

fn scenes() -> Vec<Scene> {
    let scene = |text: &'static str| {
        let (heading, lines) = text.split_once('\n').unwrap();
        let (book, rule) = heading.split_once(' ').unwrap();
        let mut sketch = Sketch::new(&format!("french spare wagon 1 0,0; {lines}"));
        sketch.scenario["map"]["height"] = json!(44);
        let start = sketch.battle().unwrap_or_else(|refusal| panic!("{heading}: {refusal}"));
        Scene { book, rule, sketch, start }
    };
    include_str!("cases/planted.txt").split("\n# ").skip(1).map(scene).collect()
}

/// The players' game, which knows every action, and the arbiter, which is sent its saves.
#[derive(Clone)]
struct Game {
    scenario: Value,
    played: Battle,
    arbiter: Battle,
}

impl Game {
    fn new(rng: &mut Rng, book: &str, play: &str) -> Self {
        let mut sketch = Sketch::new("");
        sketch.scenario = drill::scenario(rng, book, LANES);
        sketch.scenario["play"] = json!(play);
        sketch.scenario["fog"] = json!(false);
        let units = sketch.scenario["units"].as_array_mut().unwrap();
        units.retain(|unit| !unit["command"].as_str().unwrap().ends_with(EMPTY_LANE));
        let scenario = sketch.scenario.clone();
        let played = sketch.battle().unwrap();
        sketch.scenario = imported(&scenario);
        Self { scenario, played, arbiter: sketch.battle().unwrap() }
    }

    fn send(&mut self, turn: &Value) -> Vec<Finding> {
        let save = save_after(&self.played, turn).unwrap_or_else(|refusal| panic!("{refusal}\n{turn}"));
        let judgement = self.arbiter.play("turn.bte", save.as_bytes()).unwrap();
        // A reinforcement that came too early is refused as an order, and such a game goes no further.
        let _ = self.played.play("turn.json", turn.to_string().as_bytes());
        let mut findings = Report::of(&self.arbiter, &judgement, Reader::Umpire).findings;
        findings.retain(|finding| finding.level != Level::Note);
        findings
    }

    /// The findings on the scene's last move. `None` if the moment does not suit it.
    fn play_scene(&self, rng: &mut Rng, scene: &Scene) -> Option<Vec<Finding>> {
        let by_phases = self.scenario["play"] == "phases";
        if self.played.state.in_hand.sender() != Side::First
            || self.played.light() != scene.start.light()
            || by_phases && scene.sketch.turns.len() > 1
        {
            return None;
        }
        let mut game = self.clone();
        let mut findings = Vec::new();
        for (index, moves) in scene.sketch.turns.iter().enumerate() {
            game.played.to_play()?;
            let mut turn = drill::careful_turn(rng, &game.played);
            let phases = moves["phases"].as_object().unwrap();
            turn["phases"].get("movement").filter(|_| phases.is_empty()).or(phases.values().next())?;
            for (phase, orders) in phases {
                turn["phases"].get_mut(phase)?.as_array_mut()?.extend(orders.as_array()?.iter().cloned());
            }
            if index == 0 {
                game.set_stage(scene);
            }
            findings = game.send(&turn);
        }
        Some(findings)
    }

    /// Adds the scene's ground and units, as if they had been there all along.
    fn set_stage(&mut self, scene: &Scene) {
        let mut scenario = self.scenario.clone();
        let given = &scene.sketch.scenario;
        for (to, from) in [("/map", &given["map"]), ("", given)] {
            let parts = ["terrain", "edges", "reinforcements"]
                .into_iter()
                .filter_map(|part| Some((part, from.get(part)?)));
            parts.for_each(|(part, value)| scenario.pointer_mut(to).unwrap()[part] = value.clone());
        }
        let staged = &scene.start.scenario;
        for (battle, scenario) in [(&mut self.arbiter, imported(&scenario)), (&mut self.played, scenario)] {
            battle.scenario = read_scenario("scenario.json", scenario.to_string().as_bytes()).unwrap().into();
            let state = &mut battle.state;
            state.is_set_up_noted = true;
            for unit in staged.reinforcements.iter().flat_map(|group| &group.units) {
                state.position.enlist(unit.clone());
            }
            for unit in &staged.units[1..] {
                let key = state.position.enlist(unit.clone());
                state.position.place(key, unit.at);
                if let Some(night) = state.night.as_mut().filter(|_| battle.book.terms.is_formed(unit)) {
                    state.position.edit(key).memory.dusk_hex = Some(unit.at);
                    night.lines[unit.side].own.push(unit.at);
                    night.lines[unit.side.enemy()].enemy.push(unit.at);
                    night.lines[unit.side].own.sort();
                    night.lines[unit.side.enemy()].enemy.sort();
                }
            }
            // This has both sides look round.
            battle.agree(Agreement::Position);
        }
    }
}

/// With the fog and the guesses of a scenario from the game's own files.
pub fn imported(scenario: &Value) -> Value {
    let mut scenario = scenario.clone();
    scenario["source"] = source();
    scenario["fog"] = json!(true);
    scenario["assumed"] = json!(["movement", "sight", "stacking", "stack_order", "weapon", "range"]);
    scenario
}

/// How many saves drew nothing, a query at worst, and a violation.
#[derive(Debug, Default)]
struct Tally {
    nothing: u32,
    query: u32,
    violation: u32,
}

impl Tally {
    fn add(&mut self, level: Option<Level>) {
        match level {
            Some(Level::Violation) => self.violation += 1,
            Some(_) => self.query += 1,
            None => self.nothing += 1,
        }
    }
}

#[test]
fn honest_saves_draw_no_violation_and_a_breach_of_each_rule_that_a_save_can_judge_is_caught() {
    let scenes = scenes();
    let mut honest = Tally::default();
    let mut planted = Tally::default();
    let mut caught = BTreeSet::new();
    let mut judged = BTreeSet::new();
    let mut lights = BTreeSet::new();
    let kinds =
        ["turns", "phases"].map(|play| ["battleground", "nhwc", "ladder"].map(|book| (book, play))).concat();
    for (seed, (book, play)) in (0..(super::seeds() / 12).max(6)).zip(kinds.into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let mut game = Game::new(rng, book, play);
        let rules = game.arbiter.book.rules.iter().filter(|entry| entry.in_save.is_run());
        let rules = rules.filter(|entry| book == "battleground" || !entry.is_common());
        judged.extend(rules.map(|entry| format!("{book} {}", entry.id)));
        while game.played.to_play().is_some() {
            for scene in scenes.iter().filter(|scene| scene.book == book) {
                let name = format!("{book} {}", scene.rule);
                // Only the tries that chance chose are counted.
                let is_counted = rng.u8(..6) == 0;
                let is_due = is_counted || scene.rule != HONEST && !caught.contains(&name);
                let Some(findings) = is_due.then(|| game.play_scene(rng, scene)).flatten() else { continue };
                let own = findings.iter().filter(|finding| [HONEST, &finding.rule].contains(&scene.rule));
                let level = own.map(|finding| finding.level).max();
                if scene.rule == HONEST {
                    assert_ne!(level, Some(Level::Violation), "seed {seed}: {findings:#?}");
                    honest.add(level);
                    continue;
                }
                caught.extend(level.map(|_| name));
                is_counted.then(|| planted.add(level));
            }
            lights.insert(game.played.light() == Light::Night);
            let turn = drill::careful_turn(rng, &game.played);
            let findings = game.send(&turn);
            let level = findings.iter().map(|finding| finding.level).max();
            assert_ne!(level, Some(Level::Violation), "seed {seed}: {findings:#?}");
            honest.add(level);
        }
    }
    println!("honest: {honest:?}\nplanted: {planted:?}");
    assert_eq!(
        judged.difference(&caught).collect::<Vec<_>>(),
        [""; 0],
        "never caught; has each a scene in cases/planted.txt?"
    );
    assert!(lights.len() == 2 && honest.query * 10 <= honest.nothing, "{honest:?}");
    assert!(planted.nothing * 5 <= planted.query + planted.violation, "{planted:?}");
}
