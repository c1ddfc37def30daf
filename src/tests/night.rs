//! The hours that saves show, the night zone and the briefing. `cases/darkness.txt` has the rules' plain results.

use std::collections::BTreeSet;

use chrono::Timelike;
use fastrand::Rng;
use serde_json::{Value, json};

use super::random;
use super::sketch::Sketch;
use crate::bench::saves::save_of;
use crate::geometry::Hex;
use crate::hexgame::model::Mover;
use crate::hexgame::play::Battle;
use crate::ruling::{Briefing, Finding, Level, Light, Reader, Report, Side};

/// A game whose hours the arbiter has wrong, or only guesses. Each side fires in every turn.
struct Firefight {
    real: Battle,
    arbiters: Battle,
}

impl Firefight {
    fn new(dusk: u32, dawn: u32, is_guess: bool) -> Self {
        let mut sketch = Sketch::new(
            "imported; at 15:00; set clock.turns 90; french b line 9000 20,20 se; allied e line 9000 20,21 nw",
        );
        let mut real = sketch.clone();
        real.scenario["clock"]["nightfall"] = json!(format!("{dusk}:00"));
        real.scenario["clock"]["first_light"] = json!(format!("0{dawn}:00"));
        if is_guess {
            sketch.scenario["assumed"] = json!(["clock"]);
        }
        Self { real: real.battle().unwrap(), arbiters: sketch.battle().unwrap() }
    }

    /// The next move's real light, and the report on its save.
    fn play(&mut self) -> (Light, Report) {
        let light = self.real.light();
        let target = self.real.state.position.army(self.real.state.in_hand.sender().enemy()).next().unwrap();
        let (key, left) = (target.key, target.strength - 10);
        self.real.state.position.edit(key).unit.strength = left;
        self.real.play("orders.txt", b"pass").unwrap();
        let judgement = self.arbiters.play("turn.btl", save_of(&self.real).as_bytes()).unwrap();
        (light, Report::of(&self.arbiters, &judgement, Reader::Umpire))
    }
}

#[test]
fn whatever_the_real_hours_the_saves_prove_each_night_attack_and_no_other() {
    for (dusk, dawn, is_guess) in
        [(16, 8, true), (17, 7, false), (20, 5, true), (22, 4, true), (22, 4, false)]
    {
        let mut game = Firefight::new(dusk, dawn, is_guess);
        let (mut by_night, mut convicted) = (BTreeSet::new(), BTreeSet::new());
        for part in 1.. {
            let (light, report) = game.play();
            by_night.extend((light == Light::Night).then_some(part));
            for finding in report.findings.iter().filter(|finding| finding.rule == "night-combat") {
                let part = finding.earlier.as_ref().map_or(part, |earlier| earlier.part);
                match finding.level {
                    Level::Violation => _ = convicted.insert(part),
                    Level::Note => _ = convicted.remove(&part),
                    Level::Query => {}
                }
            }
            if game.real.state.time.hour() == 10 {
                break;
            }
        }
        assert_eq!(convicted, by_night, "night from {dusk} to {dawn}");
        let hours = &game.arbiters.state.hours;
        assert_eq!([hours.nightfall().hour(), hours.first_light().hour()], [dusk, dawn]);
    }
}

#[test]
fn a_guessed_hour_convicts_nobody_before_a_save_shows_it() {
    let mut game = Firefight::new(22, 4, true);
    while game.real.light() == Light::Day {
        let (_, report) = game.play();
        assert!(!report.has_violation(), "{report}");
    }
}

#[test]
fn an_undo_keeps_the_hours_and_the_next_save_raises_the_breach_again() {
    let mut game = Firefight::new(16, 8, true);
    while game.real.light() == Light::Day {
        game.play();
    }
    game.play();
    let before = game.arbiters.clone();
    let real_before = game.real.clone();
    let raised = |report: &Report| report.findings.iter().filter(|finding| finding.earlier.is_some()).count();
    assert_eq!(raised(&game.play().1), 1);
    game.arbiters.rewind(&before);
    game.real = real_before;
    assert_eq!(game.arbiters.state.hours.nightfall().hour(), 16);
    assert_eq!(raised(&game.play().1), 1);
}

#[test]
fn one_wrong_clock_in_the_afternoon_mends_itself() {
    let mut hours = Firefight::new(20, 5, true).arbiters.state.hours;
    let at = |time: &str| format!("1815-06-18T{time}:00").parse().unwrap();
    hours.learn(at("16:15"), at("17:15"));
    assert_eq!(hours.light_at(at("17:15")), Light::Night);
    hours.learn(at("17:15"), at("17:30"));
    assert_eq!([hours.light_at(at("17:30")), hours.light_at(at("20:00"))], [Light::Day, Light::Night]);
}

#[test]
fn moves_missing_after_dark_leave_the_zone_as_it_was() {
    let mut game = Firefight::new(16, 8, true);
    while game.real.state.time.hour() < 18 {
        game.play();
    }
    let zone = |battle: &Battle| Briefing::of(battle).unwrap().night_zone;
    let before = zone(&game.arbiters);
    (0..2).for_each(|_| drop(game.real.play("orders.txt", b"pass").unwrap()));
    assert!(game.play().1.remarks.concat().contains("missing"));
    game.play();
    assert!(before.is_some() && zone(&game.arbiters) == before);
}

#[test]
fn many_queries_that_wait_on_the_light_are_told_as_one() {
    let pairs = (10..18).map(|x| format!("french b{x} line 600 {x},20 se; allied e{x} line 600 {x},21 nw;"));
    let text = format!("imported; at 20:00; set assumed [\"clock\"]; {}", String::from_iter(pairs));
    let mut battle = Sketch::new(&text).battle().unwrap();
    let mut after = battle.clone();
    for key in after.state.position.keys_of(Side::Second) {
        after.state.position.edit(key).unit.strength = 590;
    }
    after.play("orders.txt", b"pass").unwrap();
    let judgement = battle.play("turn.btl", save_of(&after).as_bytes()).unwrap();
    let mut findings = Report::of(&battle, &judgement, Reader::Side(Side::First)).findings;
    findings.retain(|finding| finding.rule == "night-combat");
    let [only] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!((only.level, only.hexes.len()), (Level::Query, 8));
    assert!(only.message.ends_with("There are 7 more like it."), "{}", only.message);
}

fn reminders(sketch: &str) -> String {
    let armies = "french b line 600 20,16 se; french o line 600 24,16 se; allied e line 600 20,24 nw";
    Briefing::of(&Sketch::new(&format!("{sketch}; {armies}")).battle().unwrap()).unwrap().reminders.join(" ")
}

#[test]
fn a_briefing_reminds_of_the_light_only_when_it_matters() {
    assert_eq!(reminders("at 12:00"), "");
    assert_eq!(reminders("at 23:00; book nhwc"), "");
    assert_eq!(reminders("at 05:00"), "First light: fire and move, but no charges or melees.");
    assert!(reminders("at 23:00").starts_with("Night: no fire, charges or melees"));
    let dusk = reminders("at 19:45");
    assert!(dusk.starts_with("This is your last move by day") && dusk.contains("(24, 16)"), "{dusk}");
    assert!(
        reminders("imported; at 19:45; set assumed [\"clock\"]")
            .starts_with("This may be your last move by day")
    );
}

#[test]
fn only_the_side_that_moves_next_is_briefed() {
    let sketch =
        Sketch::new("fog; at 23:00; french b line 600 20,16 se; allied e line 600 20,24 nw; > french");
    let has_zone =
        |view| sketch.last_report(view).briefing.is_some_and(|briefing| briefing.night_zone.is_some());
    assert_eq!(["french", "allied", "umpire", "public"].map(has_zone), [false, true, false, false]);
}

fn random_battle(rng: &mut Rng, book: &str, start: &str) -> (Value, Battle) {
    let mut scenario = random::scenario(rng, book);
    scenario["clock"]["start"] = json!(format!("1815-06-18T{start}"));
    scenario["play"] = json!("turns");
    let battle = begin(&scenario);
    (scenario, battle)
}

fn begin(scenario: &Value) -> Battle {
    let mut sketch = Sketch::new("");
    sketch.scenario = scenario.clone();
    sketch.battle().unwrap()
}

fn play_moves(battle: &mut Battle, moves: Vec<Value>) -> Report {
    let side = &battle.scenario.sides[battle.state.in_hand.sender()];
    let turn = json!({"turn": battle.state.in_hand.turn, "side": side, "phases": {"movement": moves}});
    let judgement = battle.play("turn.json", turn.to_string().as_bytes()).unwrap();
    Report::of(battle, &judgement, Reader::Umpire)
}

#[test]
fn no_walk_inside_the_zone_draws_a_finding_however_long_the_night() {
    let mut steps = 0;
    for seed in 0..super::seeds() {
        let rng = &mut Rng::with_seed(seed);
        let (_, mut battle) = random_battle(rng, "battleground", "21:00");
        for _ in 0..6 {
            let zone = Briefing::of(&battle).unwrap().night_zone.unwrap_or_default();
            let mut moves = Vec::new();
            for unit in battle.state.position.army(battle.state.in_hand.sender()) {
                let next = |hex: &Hex| {
                    rng.choice(Vec::from_iter(hex.disc(1).filter(|to| to != hex && zone.contains(to))))
                };
                let path: Vec<_> = std::iter::successors(Some(unit.at), next).skip(1).take(4).collect();
                steps += path.len();
                moves
                    .extend((!path.is_empty()).then(|| json!({"do": "move", "unit": unit.id, "path": path})));
            }
            let report = play_moves(&mut battle, moves);
            assert!(
                report.findings.iter().all(|finding| finding.rule != "night-movement"),
                "seed {seed}: {report}"
            );
        }
    }
    assert!(steps > 1000, "{steps}");
}

#[test]
fn enemies_that_a_side_does_not_know_change_nothing_in_its_briefing() {
    let mut removed = 0;
    for (seed, book) in (0..super::seeds()).zip(["battleground", "nhwc"].into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let start = random::pick(rng, &["12:00", "19:45", "23:00"]);
        let (mut scenario, battle) = random_battle(rng, book, start);
        let known: Vec<_> =
            battle.state.knowledge[Side::First].sightings().map(|(_, seen)| &seen.id).collect();
        let units = scenario["units"].as_array_mut().unwrap();
        let is_named = |id: &str| known.iter().any(|known| known.starts_with(id));
        let is_kept = |unit: &Value| unit["side"] == "french" || is_named(unit["id"].as_str().unwrap());
        let kept: Vec<_> = units.iter().filter(|unit| is_kept(unit)).cloned().collect();
        let count = std::mem::replace(units, kept).len() - units.len();
        let mut sketch = Sketch::new("");
        sketch.scenario = scenario;
        let Ok(without) = sketch.battle() else { continue };
        removed += count;
        assert_eq!(json!(Briefing::of(&battle)), json!(Briefing::of(&without)), "seed {seed}");
    }
    assert!(removed > 100, "{removed}");
}

/// The cheapest way that keeps off the enemy's hexes.
fn way_to(battle: &Battle, id: &str, goal: Hex) -> Vec<Hex> {
    let side = battle.state.in_hand.sender();
    let unit = battle.state.position.find(side, id).unwrap();
    let mut ways = BTreeSet::from([(0, unit.at, Vec::new())]);
    let mut reached = BTreeSet::new();
    loop {
        let (cost, at, path) = ways.pop_first().unwrap();
        if at == goal {
            return path;
        }
        if !reached.insert(at) {
            continue;
        }
        for next in at.neighbours().into_iter().filter(|hex| battle.scenario.map.contains(*hex)) {
            let step = battle.scenario.step(Mover::of(unit), at, at.side_towards(next).unwrap()).cost();
            let is_free = battle.state.position.near(side.enemy(), next, 0).next().is_none() || next == goal;
            ways.extend(
                step.filter(|_| is_free).map(|step| (cost + step, next, [&path[..], &[next]].concat())),
            );
        }
    }
}

#[test]
fn a_side_that_does_what_its_briefing_says_draws_no_finding_for_those_duties() {
    let mut mended = 0;
    for (seed, book) in (0..super::seeds()).zip(["battleground", "nhwc"].into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let start = random::pick(rng, &["12:00", "23:00"]);
        let (_, mut battle) = random_battle(rng, book, start);
        for _ in 0..2 {
            let turn = random::turn(rng, &battle);
            battle.play("turn.json", turn.to_string().as_bytes()).unwrap();
        }
        let mut duties = Briefing::of(&battle).unwrap().duties;
        duties.retain(|duty| duty.legal_place.is_some());
        let places: BTreeSet<_> =
            duties.iter().map(|duty| (&duty.units[0], duty.legal_place.unwrap())).collect();
        let ways = places.iter().map(|(id, place)| (id, way_to(&battle, id, *place)));
        let moves = ways
            .filter(|(_, path)| !path.is_empty())
            .map(|(id, path)| json!({"do": "move", "unit": id, "path": path}));
        let moves = moves.collect();
        let report = play_moves(&mut battle, moves);
        // The players' game would not have allowed such a way.
        let cut_through = report.findings.iter().filter(|finding| finding.rule == "zone-of-control");
        let cut_through: Vec<_> = cut_through.flat_map(|finding| &finding.units).collect();
        duties.retain(|duty| !cut_through.contains(&&duty.units[0]));
        for duty in &duties {
            let is_same = |finding: &&Finding| {
                finding.rule == duty.rule
                    && finding.level > Level::Note
                    && finding.units.contains(&duty.units[0])
            };
            let found = report.findings.iter().find(is_same);
            assert!(found.is_none(), "seed {seed}: told \"{}\", and then:\n{report}", duty.message);
        }
        mended += duties.len();
    }
    assert!(mended > 50, "{mended}");
}
