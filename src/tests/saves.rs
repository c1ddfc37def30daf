//! The game's own save as a turn. `cases/saves.txt` has what each rule makes of one.

use fastrand::Rng;
use serde_json::Value;

use super::sketch::Sketch;
use crate::bench::drill;
use crate::geometry::Facing;
use crate::hexgame::model::{Arm, Counter, Formation, State};
use crate::hexgame::open_file;
use crate::hexgame::play::{Battle, Rejection};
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
    let (scenario, state) = (&after.scenario, &after.state);
    let allies_to_move = u8::from(scenario.sides[state.in_hand.sender()] == "allied");
    let clock = state.time.format("%Y %-m %-d %-H %-M");
    let heading = format!("{clock} {allies_to_move} 0 {} {}", state.in_hand.turn, scenario.clock.turns);
    let armies = Side::BOTH.into_iter().flat_map(|side| state.position.stacked(side));
    let counters: String = armies.map(counter_line).collect();
    Ok(format!("11\n{}\n{heading}\n0\n0\n0\nA.map\nA.oob\nA.pdt\n0\n0\n0\n0\n{counters}0\n", scenario.title))
}

fn counter_line(unit: &Counter) -> String {
    const UNDECODED: u32 = 1 << 3;
    let formation = match unit.formation {
        Some(Formation::Line | Formation::Unlimbered) => 0,
        Some(Formation::Square) => UNDECODED,
        Some(Formation::Skirmish) => 1 << 18 | 1 << 23,
        Some(Formation::Squadron | Formation::Piquet) => 1 << 18 | 1 << 25,
        _ => 1 << 18,
    };
    let state = match unit.state {
        State::Good => 0,
        State::Disordered => 1 << 12,
        State::Routed => UNDECODED,
    };
    format!(
        "1 {} {} 1 {} {} 0 {} {} {}\n",
        unit.parent.as_ref().unwrap_or(&unit.id),
        1 << Facing::ALL.iter().position(|facing| *facing == unit.facing).unwrap(),
        if unit.arm == Arm::Leader { 1 } else { unit.strength },
        u32::from(unit.fatigue) * 100,
        formation | state | u32::from(unit.fixed) << 9,
        unit.at.x,
        unit.at.y,
    )
}

fn armies(battle: &Battle) -> Vec<String> {
    let units = Side::BOTH.into_iter().flat_map(|side| battle.state.position.army(side));
    let mut lines: Vec<_> = units.map(counter_line).collect();
    lines.sort();
    lines
}

#[test]
fn a_careful_player_who_sends_saves_is_never_accused_and_the_positions_agree() {
    for (seed, book) in (0..super::seeds() / 6).zip(["battleground", "nhwc"].into_iter().cycle()) {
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
    assert_eq!(reason("charge-without-melee"), Some("A saved game does not record charges."));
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
    assert!(allied.to_string().contains("moves hidden"));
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
