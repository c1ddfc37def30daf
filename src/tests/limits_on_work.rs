//! Past a limit on work, the turn stands and the report says what went unchecked.

use serde_json::{Value, json};

use super::sketch::Sketch;
use crate::bench::saves::save_of;
use crate::hexgame::model::{Among, Position};
use crate::input::limits;
use crate::ruling::{Reader, Report, Side};

fn unchecked_for(report: &Report, words: &str) -> Vec<String> {
    let gaps = report.not_checked.iter().filter(|gap| gap.reason.contains(words));
    gaps.map(|gap| gap.rule.clone()).collect()
}

#[test]
fn a_stack_past_the_limit_is_still_overstacked_and_the_books_rules_say_that_they_stopped() {
    let report = |count: usize| {
        let stack: String = (1..count).map(|n| format!("french b{n} line 100 20,20 se; ")).collect();
        let game = format!("book nhwc; {stack} french c column 100 20,19 se; > french; move c 20,20");
        Sketch::new(&game).last_report("french")
    };
    let [within, past] = [limits::STACK, limits::STACK + 1].map(report);
    assert_eq!(unchecked_for(&within, "limit of 100 units"), [""; 0]);
    assert!(unchecked_for(&past, "limit of 100 units").contains(&"skirmisher-standoff".into()));
    assert!(past.findings.iter().any(|finding| finding.rule == "overstacked"));
}

/// Regiments in columns of 500, all on one bank of a river that has no crossing. `x` is that of the first column.
fn regiments_by_a_river(count: i32, x: i32) -> Sketch {
    let regiment = |n: i32| {
        json!({"id": format!("r{n}"), "side": "french", "arm": "cavalry", "formation": "mounted", "strength": 400,
            "at": [x + n / 500, n % 500], "facing": "e"})
    };
    let mut sketch = Sketch::new("allied e line 600 0,0 nw");
    sketch.scenario["units"].as_array_mut().unwrap().extend((0..count).map(regiment));
    let river: Value = (0..500).map(|y| json!([50, y])).collect();
    sketch.scenario["map"] = json!({"width": 100, "height": 500, "terrain": {"water": river}});
    sketch
}

#[test]
fn five_thousand_regiments_that_jump_a_river_are_all_flagged_or_the_report_says_that_checking_stopped() {
    const REGIMENTS: i32 = 5_000;
    let mut battle = regiments_by_a_river(REGIMENTS, 40).battle().unwrap();
    let mut across = regiments_by_a_river(REGIMENTS, 51).battle().unwrap();
    across.play("turn.json", br#"{"turn": 1, "side": "french", "phases": {}}"#).unwrap();
    let judgement = battle.play("turn.btl", save_of(&across).as_bytes()).unwrap();
    let report = Report::of(&battle, &judgement, Reader::Umpire);
    let flagged = report.findings.iter().filter(|finding| finding.rule == "over-allowance").count();
    let stopped = unchecked_for(&report, "too many ways");
    assert!(flagged > 0);
    assert!(
        flagged == REGIMENTS as usize || stopped.contains(&"over-allowance".into()),
        "{flagged}, {stopped:?}"
    );
}

#[test]
fn a_search_of_the_army_follows_its_changes() {
    let game = "french a line 600 0,0 se command=I/1; french b line 600 0,41 se command=I/10; \
        french c line 600 1,41 se command=I/1/x; french s skirmish 50 41,0 se";
    let mut position = Sketch::new(game).battle().unwrap().state.position;
    let [a, b, s] = ["a", "b", "s"].map(|id| position.find(Side::First, id).unwrap().clone());
    let nearest = |position: &Position| {
        position.nearest(Side::First, s.at, Among::Battalions, |_| true).unwrap().id.clone()
    };
    let brigade = |position: &Position| {
        Vec::from_iter(position.under(Side::First, "I/1").into_iter().map(|unit| unit.id.clone())).concat()
    };
    assert_eq!([nearest(&position), brigade(&position)], ["a", "ac"]);
    position.place(b.key, crate::geometry::Hex::new(20, 0));
    position.remove(a.key);
    assert_eq!([nearest(&position), brigade(&position)], ["b", "c"]);
    position.edit(b.key).unit.formation = s.formation;
    assert_eq!(nearest(&position), "c");
}
