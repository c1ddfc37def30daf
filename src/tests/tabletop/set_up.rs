//! Armies as they are set up, and turns that an earlier release stored.

use serde_json::{Value, json};

use crate::engine::built_in_rulebook;
use crate::hexgame::open_file;
use crate::input::Wording;
use crate::ruling::{Level, Report};
use crate::tabletop::{self, Tabletop};

pub fn unit(id: &str, at: [i64; 2]) -> Value {
    json!({"id": id, "side": "blue", "at": at, "facing": 0, "stand": [10, 10], "strength": 4})
}

/// `value`, with the fields of `more`.
pub fn with(mut value: Value, more: Value) -> Value {
    more.as_object().unwrap().iter().for_each(|(name, field)| value[name] = field.clone());
    value
}

pub fn begin(book: &str, units: Value, more: Value) -> Box<dyn Tabletop> {
    let scenario = json!({"rulebook": book, "sides": ["blue", "red"], "turns": 9, "table": {"size": [2000, 2000]}, "units": units});
    let book = built_in_rulebook("", book).unwrap();
    tabletop::begin(book.table.unwrap(), "", with(scenario, more).to_string().as_bytes(), book.into())
        .unwrap()
}

fn play(game: &mut dyn Tabletop, orders: &str, wording: Wording) -> Report {
    game.play(&open_file("orders.txt", orders.as_bytes()).unwrap(), wording, None).unwrap().report
}

fn square(size: i64) -> Value {
    json!([[0, 0], [size, 0], [size, size], [0, size]])
}

fn illegal_army(more: Value) -> Box<dyn Tabletop> {
    let units = json!([
        with(unit("dear", [200, 200]), json!({"points": 2300})),
        unit("blank", [300, 200]),
        with(unit("forward", [200, 495]), json!({"points": 0})),
        with(unit("crowd", [50, 50]), json!({"points": 0, "strength": 16})),
        with(unit("uneven", [400, 200]), json!({"points": 0, "arm": "cavalry", "stands": 2, "strength": 7})),
    ]);
    let table = json!({"size": [2000, 2000], "terrain": [{"kind": "building", "points": square(100)}]});
    begin(
        "ddwg",
        units,
        with(json!({"table": table, "data": {"lists": [{"deployment": square(500)}, {}]}}), more),
    )
}

#[test]
fn every_breach_of_a_set_up_is_given_at_once() {
    let breaches = illegal_army(json!({})).illegal_set_up().breaches;
    let openings = [
        "The army costs at least 2300",
        "uneven has a squadron of 3",
        "blank has no points",
        "forward is not wholly",
        "crowd makes 16",
    ];
    assert_eq!(breaches.len(), openings.len(), "{breaches:?}");
    for (breach, opening) in breaches.iter().zip(openings) {
        assert!(breach.starts_with(&format!("On the blue side: {opening}")), "{breach}");
    }
}

#[test]
fn a_table_with_no_points_at_all_is_not_checked_by_them() {
    let game = begin("ddwg", json!([unit("a", [200, 200])]), json!({}));
    assert!(game.illegal_set_up().breaches.is_empty());
    assert_eq!(game.judge_set_up()[0].not_checked[0].rule, "army-list");
}

#[test]
fn a_set_up_that_was_accepted_is_no_violation_in_play() {
    let gravest = |more| {
        let report = play(&mut *illegal_army(more), "pass", Wording::Present);
        report.findings.iter().map(|finding| finding.level).max()
    };
    assert_eq!(gravest(json!({})), Some(Level::Violation));
    assert_eq!(gravest(json!({"accept_illegal_set_up": true})), Some(Level::Note));
}

#[test]
fn a_turn_of_an_earlier_release_leaves_the_units_as_it_did() {
    for (wording, is_as_before) in [(Wording::Version0_2, true), (Wording::Present, false)] {
        let gun = with(unit("gun", [220, 200]), json!({"arm": "battalion_gun", "parent": "a"}));
        let mut game = begin("ddwg", json!([unit("a", [200, 200]), gun]), json!({}));
        play(&mut *game, "result a loses 4", wording);
        assert_eq!(game.stands().iter().any(|unit| unit.id == "gun"), is_as_before);

        let mut game = begin("lpe", json!([unit("front", [200, 200]), unit("rear", [200, 210])]), json!({}));
        let report = play(&mut *game, "front move corps forward 1", wording);
        assert_eq!(report.events.len() == 2, is_as_before);
    }
}
