//! The game's own save as a turn. `cases/saves.txt` has what each rule makes of one.

use fastrand::Rng;
use serde_json::Value;

use super::sketch::Sketch;
use crate::bench::drill;
use crate::bench::saves::{counter_line, save_of};
use crate::hexgame::open_file;
use crate::hexgame::play::{Battle, PassedOn, Rejection, Sending};
use crate::input::Refusal;
use crate::ruling::{Evidence, Level, Reader, Report, Side};

/// What the players' game would save once this turn file had been played in it.
pub fn save_after(battle: &Battle, turn: &Value) -> Result<String, Refusal> {
    let (mut after, mut turn) = (battle.clone(), turn.clone());
    turn.as_object_mut().unwrap().remove("as_save");
    // The players' game is taken to let any reinforcement on.
    let mut lenient = crate::hexgame::model::Scenario::clone(&after.scenario);
    lenient.reinforcements.iter_mut().for_each(|group| group.time = lenient.clock.start);
    after.scenario = lenient.into();
    after.play("turn.json", turn.to_string().as_bytes())?;
    Ok(save_of(&after))
}

fn armies(battle: &Battle) -> Vec<String> {
    let units = Side::BOTH.into_iter().flat_map(|side| battle.state.position.army(side));
    let mut lines: Vec<_> = units.map(counter_line).collect();
    lines.sort();
    lines
}

#[test]
fn a_careful_player_who_sends_saves_is_never_accused_and_the_positions_agree() {
    for (seed, book) in (0..super::seeds() / 6).zip(["battleground", "nhwc", "ladder"].into_iter().cycle()) {
        let (rng, mut sketch) = (&mut Rng::with_seed(seed), Sketch::new(""));
        sketch.scenario = drill::scenario(rng, book, 3);
        let mut typed = sketch.battle().unwrap();
        let mut saved = typed.clone();
        while typed.to_play().is_some() {
            let turn = drill::careful_turn(rng, &typed);
            let judgement = saved.play("turn.btl", save_after(&typed, &turn).unwrap().as_bytes()).unwrap();
            typed.play("turn.json", turn.to_string().as_bytes()).unwrap();
            let report = Report::of(&saved, &judgement, Reader::Umpire);
            assert!(!report.has_violation(), "seed {seed}, {book}:\n{report}");
            assert_eq!(armies(&saved), armies(&typed), "seed {seed}");
        }
    }
}

const TWO_LINES: &str = "french b line 600 20,20 se; allied e line 600 20,26 nw";

fn first_save(sketch: &str) -> (Battle, String) {
    let sketch = Sketch::new(sketch);
    let battle = sketch.battle().unwrap();
    let save = save_after(&battle, &sketch.turns[0]).unwrap();
    (battle, save)
}

#[test]
fn every_rule_that_needs_actions_is_listed_with_its_reason() {
    let report = Sketch::new(&format!("{TWO_LINES}; > french save")).last_report("allied");
    let reason =
        |rule| report.not_checked.iter().find(|entry| entry.rule == rule).map(|entry| &*entry.reason);
    assert_eq!(report.evidence, Evidence::Position);
    assert_eq!(reason("interleaved-melees"), Some("A saved game does not record the order of melees."));
    assert_eq!(reason("skirmisher-tether"), None);
}

#[test]
fn a_save_of_another_battle_or_turn_is_refused_and_a_garbled_one_is_a_gap() {
    let (battle, save) = first_save(&format!("{TWO_LINES}; > french"));
    let outcome = |from: &str, to: &str| {
        let edited = save.replace(from, to);
        battle
            .clone()
            .judge(&open_file("turn.btl", edited.as_bytes()).unwrap(), Default::default())
            .unwrap_err()
    };
    let refused = |from, to, cause| {
        assert!(
            matches!(outcome(from, to), Rejection::Refused(why) if why.to_string().contains(cause)),
            "{cause}"
        );
    };
    refused(&*battle.scenario.title, "Elsewhere", "another game's file");
    refused(" 0 1 40", " 0 3 40", "the game is only at turn 1");
    refused("1815 6 18", "1815 6 19", "not of this turn");
    assert!(matches!(outcome("1 b 4", "1 b 3"), Rejection::Unreadable(_)));
}

#[test]
fn the_save_after_an_unread_move_resumes_the_judging_and_blames_nobody_for_that_move() {
    let sketch = Sketch::new(&format!(
        "{TWO_LINES}; > french; move b 20,19 20,18; > allied; detach e as=s strength=100; move s 20,25 20,24 20,23"
    ));
    let (mut game, mut arbiter) = (sketch.battle().unwrap(), sketch.battle().unwrap());
    game.play("turn.json", sketch.turns[0].to_string().as_bytes()).unwrap();
    let unread = arbiter.pass_unread("Unread.", None, crate::hexgame::play::Unread::HandsOver);
    assert_eq!(Report::of(&arbiter, &unread, Reader::Umpire).not_checked.len(), arbiter.book.rules.len());

    let judgement =
        arbiter.play("turn.btl", save_after(&game, &sketch.turns[1]).unwrap().as_bytes()).unwrap();
    let findings = Report::of(&arbiter, &judgement, Reader::Umpire).findings;
    let found: Vec<_> = findings.iter().map(|finding| (&*finding.rule, finding.level)).collect();
    assert_eq!(found, [("skirmisher-tether", Level::Violation)]);
    assert_eq!(arbiter.state.position.find(Side::First, "b").unwrap().at.y, 18);
}

#[test]
fn a_save_tells_its_sender_nothing_of_a_hidden_unit_that_it_moves() {
    let (mut battle, save) = first_save(&format!(
        "fog; {TWO_LINES}; allied hidden line 300 41,0 nw; woods 40,0 40,1 41,1; > french"
    ));
    let judgement = battle.play("turn.btl", save.replace(" 41 0\n", " 41 1\n").as_bytes()).unwrap();
    let [french, allied] = Side::BOTH.map(|side| Report::of(&battle, &judgement, Reader::Side(side)));
    assert!(french.has_violation() && !serde_json::to_string(&french).unwrap().contains("hidden"));
    assert!(allied.to_string().contains("hidden (allied/1/1), at (41, 0), was moved to (41, 1)"));
}

#[test]
fn what_a_save_adds_to_an_army_is_found() {
    let rules = |start: &str, from: &str, to: &str| {
        let group = format!(
            r#"[{{"id": "r", "time": "1815-06-18T{start}", "at": [0, 0], "units": [{{"id": "late", "side": "french", "strength": 9, "facing": "e"}}]}}]"#
        );
        let (mut battle, save) = first_save(&format!(
            "{TWO_LINES}; french chief leader 20,20; set reinforcements {group}; > french"
        ));
        let judgement = battle.play("turn.btl", save.replace(from, to).as_bytes()).unwrap();
        Report::of(&battle, &judgement, Reader::Umpire)
            .findings
            .into_iter()
            .map(|finding| finding.rule)
            .collect::<Vec<_>>()
    };
    assert_eq!(rules("12:30", "1 b ", "1 late 2 1 9 0 0 0 0 0\n1 b "), ["early-arrival"]);
    assert_eq!(rules("12:15", "1 b ", "1 late 2 1 9 0 0 0 0 0\n1 b "), [""; 0]);
    assert_eq!(rules("12:30", "1 b ", "1 chief 2 1 1 0 0 262144 20 21\n1 b "), ["strength-grew"]);
}

fn found(sketch: &str) -> Vec<String> {
    super::fog::rules(&Sketch::new(sketch).last_report("umpire"))
}

#[test]
fn a_fight_excuses_only_what_it_could_have_brought_about() {
    let fight = "french a line 600 18,19 se; allied e line 600 18,20 nw; french b line 500 20,18 se";
    let win = "melee a 18,20; result e strength=550 at=18,21; result a at=18,20 strength=570 disordered";
    let beside =
        |units: &str, moves: &str| found(&format!("{fight}; {units}; > french save; {moves}; {win}"));
    assert_eq!(beside("french s skirmish 100 18,18 se parent=a", ""), [""; 0]);
    assert_eq!(
        beside("french s skirmish 100 20,18 se parent=b", "move s 20,19 20,20"),
        ["violation skirmisher-tether s"]
    );
    assert_eq!(
        beside("chateau 20,17; french g limbered 6 20,17 se", "form g unlimbered"),
        ["violation artillery-in-chateau g"]
    );
}

#[test]
fn a_parent_that_won_a_hex_where_no_enemy_troops_began_leaves_its_skirmishers_blameless() {
    let armies = "french a line 600 18,19 se; french s skirmish 100 18,18 se parent=a";
    let lone_leader = format!(
        "{armies}; allied l leader 18,20; allied e line 600 18,30 nw
         > french save; melee a 18,20; result l at=18,21; result a at=18,20 strength=590 disordered"
    );
    assert_eq!(found(&lone_leader), [""; 0]);
    let driven_there = |loss: &str| {
        found(&format!(
            "{armies}; french b line 600 20,19 sw; allied e line 600 19,20 ne
             > french save; melee b 19,20; result e strength=550 at=18,20; result b at=19,20 strength=570
             melee a 18,20; result e strength=500 at=17,21; result a at=18,20 {loss}"
        ))
    };
    assert_eq!(driven_there("strength=570 disordered"), [""; 0]);
    // A battalion that shows no sign of a fight only walked there.
    assert_eq!(driven_there(""), ["violation skirmisher-tether s"]);
}

#[test]
fn walking_up_to_an_enemy_whom_the_game_may_have_shown_draws_a_query() {
    let approach = |ground: &str| {
        Sketch::new(&format!(
            "imported; {ground}; french w wagon 2 20,15; allied e line 600 20,21 nw; > french save; move w 20,16 20,17 20,18"
        ))
    };
    let in_the_open = approach("").last_report("french");
    assert_eq!(super::fog::rules(&in_the_open), ["query wagon-standoff w"]);
    assert!(in_the_open.findings[0].message.ends_with("Did the game show him?"));
    assert!(approach("").last_report("allied").findings.is_empty());
    assert!(
        approach("woods 20,16")
            .last_report("umpire")
            .findings
            .iter()
            .all(|finding| finding.rule != "wagon-standoff")
    );
}

#[test]
fn running_into_a_hidden_enemy_does_not_excuse_skirmishers_who_were_leaving_their_parent() {
    let met = |parent_ends: &str| {
        found(&format!(
            "imported; woods 20,20; french b line 600 20,18 se; french s skirmish 60 20,18 se parent=b
             allied e line 600 20,22 nw; > french save; {parent_ends}; move s 20,19 20,20 20,21"
        ))
    };
    assert_eq!(met(""), ["violation skirmisher-tether s"]);
    assert_eq!(met("move b 21,19 22,19 22,20 22,21 22,22"), [""; 0]);
}

#[test]
fn attacks_that_could_not_be_read_from_a_save_are_listed_as_unchecked_for_both_sides() {
    let sketch = Sketch::new(
        "imported; at 05:00; french b line 600 20,19 se; allied e line 600 20,20 nw; > french
         > allied; melee e 20,19; result 20,19 loses=50 at=20,18; result e at=20,19",
    );
    let mut battle = sketch.battle().unwrap();
    let first = save_after(&battle, &sketch.turns[0]).unwrap();
    let sending = Sending { passed_on: PassedOn::Other, ..Sending::default() };
    battle.judge(&open_file("a.bte", first.as_bytes()).unwrap(), sending).unwrap();
    let second = save_after(&battle, &sketch.turns[1]).unwrap();
    let judgement = battle.play("b.bte", second.as_bytes()).unwrap();
    for side in Side::BOTH {
        let report = Report::of(&battle, &judgement, Reader::Side(side));
        let gap = report.not_checked.iter().find(|gap| gap.rule == "first-light-assault").unwrap();
        assert!(
            gap.reason.contains("no attack could be read")
                && report.to_string().contains("no attack could be")
        );
    }
}

#[test]
fn an_undecoded_flag_means_a_rout_only_with_a_cause_and_never_towards_the_enemy() {
    let flagged = |state: &str, to: &str| {
        found(&format!(
            "french b line 500 20,18 se; french s skirmish 100 20,18 se parent=b {state}; allied e line 600 20,30 nw
             > french save; result s routed at={to}"
        ))
    };
    assert_eq!(flagged("disordered", "20,15"), ["query skirmisher-tether s"]);
    assert_eq!(flagged("disordered", "20,21"), ["violation skirmisher-tether s"]);
    assert_eq!(flagged("", "20,15"), ["violation skirmisher-tether s"]);
}

#[test]
fn a_guess_is_a_range() {
    let ride = |assumed: &str, hexes: i32| {
        let path: String = (1..=hexes).map(|row| format!(" 20,{row}")).collect();
        found(&format!(
            "set assumed {assumed}; french l leader army 20,0; allied e line 600 2,40 nw; > french save; move l{path}"
        ))
    };
    assert_eq!(ride("[]", 7), ["violation over-allowance l"]);
    assert_eq!(ride(r#"["movement"]"#, 7), [""; 0]);
    assert_eq!(ride(r#"["movement"]"#, 10), ["query over-allowance l"]);
    assert_eq!(ride(r#"["movement"]"#, 11), ["violation over-allowance l"]);
    assert_eq!(ride(r#"["movement", "map"]"#, 14), [""; 0]);

    let wagon = |time: &str| {
        found(&format!(
            r#"fog; at {time}; set assumed ["sight"]; french w wagon 2 20,20; allied e line 600 20,22 nw; > french"#
        ))
    };
    assert_eq!(
        [wagon("12:00"), wagon("23:00")],
        [["violation wagon-standoff w"], ["query wagon-standoff w"]]
    );
    let stack = r#"book nhwc; set assumed ["map"]; french s skirmish 60 20,20 se; french t skirmish 60 20,20 se; > french save"#;
    assert!(found(stack)[0].starts_with("query skirmisher-stacking"));
}

#[test]
fn the_designers_set_up_is_one_note_until_the_unit_moves_or_attacks() {
    let after = |moves: &str| {
        found(&format!("imported; french b line 80 20,20 se; allied e line 600 20,22 nw; > french; {moves}"))
    };
    assert_eq!(after(""), ["note weak-battalion-in-front b"]);
    assert_eq!(after("> allied save; > french save"), [""; 0]);
    assert_eq!(after("move b 20,21"), ["violation weak-battalion-in-front b"]);
    assert_eq!(after("fire b 20,22"), ["violation weak-battalion-in-front b"]);
}

#[test]
fn a_fallen_leader_comes_back_under_his_id_and_nobody_is_blamed() {
    let sketch =
        Sketch::new(&format!("{TWO_LINES}; french chief leader brigade 20,20; > french; > allied; > french"));
    let mut game = sketch.battle().unwrap();
    let mut arbiter = game.clone();
    let mut last = Vec::new();
    for (number, turn) in sketch.turns.iter().enumerate() {
        let save = save_after(&game, turn).unwrap();
        game.play("turn.json", turn.to_string().as_bytes()).unwrap();
        let kept: Vec<_> = save.lines().filter(|line| number != 1 || !line.contains("chief")).collect();
        let judgement = arbiter.play("turn.bte", kept.join("\n").as_bytes()).unwrap();
        last = Report::of(&arbiter, &judgement, Reader::Umpire).findings;
    }
    assert_eq!(last, []);
    assert!(arbiter.state.position.find(Side::First, "chief").unwrap().on_map());
}

#[test]
fn a_clubs_own_rule_on_actions_judges_a_melee_that_a_save_proves() {
    let book = "extends = [\"battleground\"]\n[rules.no-assault-in-line]\nclause = \"1\"\non = \"action\"\n\
        when = 'action.kind == \"melee\" && unit.formation == \"line\"'\nmessage = \"In line.\"";
    let mut sketch = Sketch::new(
        "french b line 600 20,19 se; allied e line 600 20,20 nw
         > french save; melee b 20,20; result e strength=550 at=20,21; result b at=20,20",
    );
    sketch.book =
        Some(crate::engine::read_rulebook("club.toml", book.as_bytes(), &|_, _| None).unwrap().into());
    let findings = sketch.last_report("umpire").findings;
    assert_eq!((findings.len(), findings[0].level), (1, Level::Violation));
    assert_eq!(
        findings[0].message,
        "In line. The save shows it in the hex from which the enemy was driven with losses."
    );
}

#[test]
fn a_clean_report_of_a_great_battle_fits_in_thirty_lines_and_spells_out_only_new_gaps() {
    let rng = &mut Rng::with_seed(1);
    let mut sketch = Sketch::new("");
    sketch.scenario = drill::scenario(rng, "battleground", 30);
    sketch.scenario["play"] = "turns".into();
    let mut battle = sketch.battle().unwrap();
    let save = save_after(&battle, &drill::careful_turn(rng, &battle)).unwrap();
    let judgement = battle.play("turn.bte", save.as_bytes()).unwrap();
    let report = Report::of(&battle, &judgement, Reader::Side(Side::First));
    let text = report.to_string();
    assert!(report.events.len() >= 200 && text.lines().count() <= 30, "{text}");
    assert!(
        text.contains("french/0: 7 moved")
            && text.contains("\nChecked: 18 rules in full and 12 in part. Not checked: 6."),
        "{text}"
    );

    let night = |moves: &str| {
        let sketch = Sketch::new(&format!(
            "fog; at 23:00; french b skirmish 60 20,2 se; allied e line 600 20,40 nw; {moves}"
        ));
        sketch.last_report("french").to_string().contains("no lines to measure")
    };
    assert!(night("> french; move b 20,3"));
    assert!(!night("> french; move b 20,3; > allied; > french; move b 20,4"));
}
