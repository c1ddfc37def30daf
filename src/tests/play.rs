//! The game itself: sequence, sight, memory, stacks, arrivals, and orders that fog defeats.

use serde_json::{Value, json};

use super::sketch::Sketch;
use crate::engine::read_rulebook;
use crate::geometry::Hex;
use crate::hexgame::model::Light;
use crate::hexgame::play::Battle;
use crate::ruling::{Level, Reader, Side, Situation};

fn played(text: &str) -> Battle {
    let sketch = Sketch::new(text);
    let mut battle = sketch.battle().unwrap();
    for turn in &sketch.turns {
        battle.play("turn.json", turn.to_string().as_bytes()).unwrap_or_else(|refusal| panic!("{refusal}"));
    }
    battle
}

/// The named fields of each unit, in the order of the stacks.
fn units(text: &str, fields: &[&str]) -> Value {
    let situation = json!(Situation::of(&played(text), Reader::Umpire));
    let row = |unit: &Value| fields.iter().map(|field| unit[field].clone()).collect::<Value>();
    situation["units"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn play_by_phases_takes_six_files_a_turn() {
    let sketch = Sketch::new("phases; > french; > allied; > french; > allied; > french; > allied");
    let next: Vec<_> =
        sketch.try_reports("public").unwrap().iter().map(|report| json!(report.next)).collect();
    let summary: Vec<_> =
        next.iter().map(|next| json!([next["turn"], next["side"], next["phases"][0]])).collect();
    let expected = json!([
        [1, "allied", "defensive_fire"],
        [1, "french", "offensive_fire"],
        [1, "allied", "movement"],
        [1, "french", "defensive_fire"],
        [1, "allied", "offensive_fire"],
        [2, "french", "movement"]
    ]);
    assert_eq!(json!(summary), expected);
}

#[test]
fn the_game_ends_with_its_last_turn() {
    assert!(Sketch::new("set clock.turns 1; > french; > allied").last_report("umpire").next.is_none());
    let refusal =
        Sketch::new("set clock.turns 1; > french; > allied; > french").try_reports("umpire").unwrap_err();
    assert_eq!(refusal.to_string(), "turn.json: the game ended with turn 1");
}

#[test]
fn sight_runs_over_terrain_and_height() {
    let sees = |ground: &str, to: Hex, light| {
        let scenario = played(ground).scenario;
        let visibility = crate::hexgame::model::Visibility {
            range: scenario.parameters.sight_range(light),
            is_sure: false,
        };
        let seen = scenario.in_sight(Hex::new(20, 20), to, visibility);
        assert_eq!(seen, scenario.in_sight(to, Hex::new(20, 20), visibility), "{ground}");
        seen
    };
    let south = Hex::new(20, 24);
    assert!(sees("field 20,22; woods 20,20 20,24", south, Light::Day));
    assert!(!sees("orchard 20,22", south, Light::Day));
    assert!(!sees("height 3 20,22", south, Light::Day));
    assert!(sees("woods 20,22; height 20 20,20", south, Light::Day));
    assert!(!sees("woods 20,22; height 19 20,20", south, Light::Day));
    assert!(sees("woods 21,20", Hex::new(22, 20), Light::Day));
    assert!(!sees("woods 21,20 21,21", Hex::new(22, 20), Light::Day));
    for light in [Light::Night, Light::FirstLight] {
        assert!(sees("", south, light) && !sees("", Hex::new(20, 25), light));
    }
}

#[test]
fn a_side_remembers_where_it_last_saw_the_enemy() {
    let report = Sketch::new(
        "fog; at 23:00; french b line 600 20,20 se; allied e column 600 20,23 nw
         > french; > allied; move e 20,24 20,25 20,26; result e 500; > french",
    )
    .last_report("french");
    let seen = &report.enemy[0];
    assert_eq!((seen.at, seen.in_view, seen.seen_turn, seen.strength), (Hex::new(20, 24), false, 1, 600));
}

#[test]
fn a_unit_that_enters_a_hex_goes_to_the_bottom_until_it_restacks() {
    let start = "french a line 100 20,19 se; french b line 100 20,20 se; french c line 100 20,20 se; > french; move a 20,20";
    assert_eq!(units(start, &["id"]), json!([["b"], ["c"], ["a"]]));
    assert_eq!(units(&format!("{start}; restack a"), &["id"]), json!([["a"], ["b"], ["c"]]));
}

#[test]
fn a_detachment_takes_after_its_parent_and_can_rejoin_and_leave_again() {
    let start = "french b line 600 20,20 se light disordered; > french; detach b as=s 100";
    let fields = ["id", "class", "state", "formation", "strength", "parent"];
    let expected = json!([
        ["b", "light", "disordered", "line", 500, null],
        ["s", "light", "disordered", "skirmish", 100, "b"]
    ]);
    assert_eq!(units(start, &fields), expected);
    assert_eq!(units(&format!("{start}; rejoin s"), &["id", "strength"]), json!([["b", 600]]));
    assert_eq!(
        units(&format!("{start}; rejoin s; detach b as=s 50"), &["id", "strength"]),
        json!([["b", 550], ["s", 50]])
    );
}

#[test]
fn a_charge_ends_facing_its_target() {
    let text =
        "french c mounted 400 20,20 ne; allied e line 600 20,22 se; > french; charge c 20,21 target=20,22";
    assert_eq!(units(text, &["id", "at", "facing"])[0], json!(["c", [20, 21], "se"]));
}

const AMBUSH: &str = "fog; at 05:00; french b column 600 20,16 se; allied e line 600 20,21 nw; > french";

#[test]
fn a_hidden_enemy_cuts_a_move_short_and_nobody_is_blamed() {
    let text = format!("{AMBUSH}; move b 20,17 20,18 20,19 20,20 20,21; move b 20,22; fire b 20,24");
    let report = Sketch::new(&text).last_report("french");
    assert!(report.findings.iter().all(|finding| finding.level == Level::Note), "{report}");
    assert_eq!(report.findings.len(), 3);
    assert_eq!(
        report.findings[0].message,
        "b ran into e at (20, 21) and stopped at (20, 20). Nobody is blamed for that."
    );
    assert_eq!(units(&text, &["at"])[0], json!([[20, 20]]));
}

#[test]
fn an_enemy_first_met_in_the_file_is_named_by_its_hex() {
    let approach = format!("{AMBUSH}; move b 20,17 20,18 20,19; fire b 20,21");
    assert_eq!(units(&format!("{approach}; result 20,21 550"), &["strength"])[1], json!([550]));
    let refusal = Sketch::new(&format!("{approach}; result e 550")).try_reports("french").unwrap_err();
    assert!(refusal.to_string().ends_with("this side knows of no unit \"e\""));
}

#[test]
fn a_result_on_an_unseen_hex_reads_the_same_whether_or_not_an_enemy_is_there() {
    let told =
        |hex| json!(Sketch::new(&format!("{AMBUSH}; result {hex} 0")).last_report("french")).to_string();
    assert_eq!(told("20,21").replace("21", "22"), told("20,22"));
    assert_eq!(units(&format!("{AMBUSH}; result 20,21 0"), &["id"]), json!([["b"], ["e"]]));
}

#[test]
fn a_made_up_id_cannot_clash_with_a_hidden_one() {
    let text = format!(
        "{AMBUSH}; detach b as=e 60; move b 20,17 20,18; > allied; > french; result e 50; result allied:e 590"
    );
    assert_eq!(
        units(&text, &["side", "id", "strength"]),
        json!([["french", "e", 50], ["french", "b", 540], ["allied", "e", 590]])
    );
}

const RELIEF: &str = r#"french b line 600 20,10 se; allied e line 600 20,20 nw
    set reinforcements [{"id": "r", "time": "1815-06-18T12:15", "at": [20, 24], "or_at": [[20, 20]], "units": [{"id": "x", "side": "french", "formation": "column", "strength": 500, "facing": "ne"}, {"id": "y", "side": "french", "arm": "leader"}]}]"#;

#[test]
fn reinforcements_come_on_when_they_are_due_and_their_side_says_so() {
    let early = Sketch::new(&format!("{RELIEF}; > french; arrive r")).try_reports("french").unwrap_err();
    assert!(early.to_string().ends_with("\"r\" is not due until 12:15 on 18 June"));
    let due = format!("{RELIEF}; > french; > allied");
    assert_eq!(Sketch::new(&due).last_report("french").due[0].units, ["x", "y"]);
    assert!(Sketch::new(&due).last_report("allied").due.is_empty());
    assert_eq!(units(&format!("{due}; > french; arrive r"), &["id"]), json!([["b"], ["x"], ["y"], ["e"]]));
    assert_eq!(units(&format!("{due}; > french; move x 20,23"), &["id", "at"])[1], json!(["x", [20, 23]]));
}

#[test]
fn reinforcements_wait_while_the_enemy_holds_their_entry_hex() {
    let report =
        Sketch::new(&format!("{RELIEF}; > french; > allied; > french; arrive r at=20,20; move x 20,19"))
            .last_report("french");
    assert_eq!(report.findings[0].message, "x could not come on: the enemy holds its entry hex.");
    assert_eq!(report.due[0].units, ["x", "y"]);
}

#[test]
fn reinforcements_may_make_for_their_lines_at_night() {
    let night =
        format!("at 23:00; {}; > french", RELIEF.replace("12:15", "23:00").replace("20,20 nw", "20,30 nw"));
    let breaches = |path| {
        let findings = Sketch::new(&format!("{night}; move x {path}")).last_report("umpire").findings;
        findings.iter().filter(|finding| finding.rule == "night-movement").count()
    };
    assert_eq!((breaches("20,23 20,22"), breaches("20,25")), (0, 1));
}

#[test]
fn a_release_is_told_to_its_own_side_only() {
    let sketch = Sketch::new(
        r#"french b line 600 20,20 se fixed; set releases [{"time": "1815-06-18T12:10", "units": ["b"]}]; > french; > allied"#,
    );
    assert_eq!(sketch.last_report("french").events[0].units, ["b"]);
    assert!(sketch.last_report("allied").events.is_empty());
}

#[test]
fn a_stored_position_and_book_play_on_as_the_originals_do() {
    for (seed, book) in (0..10).zip(["battleground", "nhwc", "ladder"].into_iter().cycle()) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut sketch = Sketch::new("");
        sketch.scenario = super::random::scenario(rng, book);
        let mut battle = sketch.battle().unwrap();
        for _ in 0..6 {
            let turn = super::random::turn(rng, &battle).to_string();
            let book = read_rulebook("stored", battle.book.rulebook.to_toml().as_bytes(), &|_, _| None);
            let start = Battle::begin(battle.scenario.clone(), book.unwrap());
            let mut restored = start.at(&battle.stored().unwrap()).unwrap();
            let [original, copy] = [&mut battle, &mut restored].map(|battle| {
                let judgement = battle.play("turn.json", turn.as_bytes()).unwrap();
                json!(
                    [Reader::Umpire, Reader::Side(Side::First)]
                        .map(|reader| crate::ruling::Report::of(battle, &judgement, reader))
                )
            });
            assert_eq!(original, copy, "seed {seed}");
        }
    }
}
