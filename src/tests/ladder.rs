//! Turns that go on moving after a melee, and what else is particular to the book `ladder`.

use super::club_books::{found, read};
use super::sketch::Sketch;
use crate::geometry::Hex;
use crate::ruling::{Reader, Report, Side};

/// The enemy holds the only gap in a river.
const GAP: &str = "book ladder; water 15,20 16,20 17,20 18,20 19,20 21,20 22,20 23,20 24,20 25,20
    french f1 column 600 20,19 se; french f2 column 600 20,18 se
    allied e1 line 600 20,20 nw; allied e2 line 600 20,23 nw";

const FIRST_MELEE: &str = "f1 melee 20,20\nresult e1 eliminated";

fn rules(report: &Report) -> Vec<String> {
    report.findings.iter().map(|finding| format!("{} {}", finding.rule, finding.units.join("+"))).collect()
}

#[test]
fn written_orders_after_a_melee_are_played_in_the_order_written_under_any_heading() {
    for orders in [
        format!("{FIRST_MELEE}\nf2 to 20,22\nf2 melee 20,23"),
        format!("Melee\n{FIRST_MELEE}\nf2 to 20,22\nf2 melee 20,23"),
        format!("Melee\n{FIRST_MELEE}\nMovement\nf2 to 20,22\nMelee\nf2 melee 20,23"),
    ] {
        let mut battle = Sketch::new(GAP).battle().unwrap();
        let judgement = battle.play("orders.txt", orders.as_bytes()).unwrap();
        assert_eq!(
            rules(&Report::of(&battle, &judgement, Reader::Umpire)),
            ["embedded-melee f2"],
            "{orders}"
        );
        assert_eq!(battle.state.position.find(Side::First, "f2").unwrap().at, Hex::new(20, 22));
    }
}

#[test]
fn a_move_after_a_melee_is_refused_under_another_book_and_in_play_by_phases() {
    for setting in ["book nhwc", "phases"] {
        let sketch = Sketch::new(&format!("{GAP}; {setting}; > french; in melee; move f2 20,17"));
        let refusal = sketch.try_reports("umpire").unwrap_err().to_string();
        assert!(refusal.contains("belongs in the movement phase"), "{refusal}");
    }
}

#[test]
fn a_late_move_has_only_the_points_that_were_left() {
    let played = |late: &str| {
        let turn = format!("> french; move f2 20,17 20,16 20,15; melee f1 20,20; move f2 {late}");
        rules(&Sketch::new(&format!("{GAP}; {turn}")).last_report("umpire"))
    };
    assert_eq!(played("20,14 20,13"), [""; 0]);
    assert_eq!(played("20,14 20,13 20,12"), ["over-allowance f2"]);
}

#[test]
fn where_units_stand_is_judged_after_the_last_move() {
    let played = |turn: &str| {
        let screen = "french f3 column 600 5,10 se; french s skirmish 100 5,11 se parent=f3";
        rules(&Sketch::new(&format!("{GAP}; {screen}; > french; {turn}")).last_report("umpire"))
    };
    assert_eq!(played("move s 5,12 5,13 5,14 5,15; melee f1 20,20; move f3 5,11 5,12"), [""; 0]);
    assert_eq!(played("melee f1 20,20; move f3 5,9 5,8 5,7"), ["skirmisher-tether s"]);
}

#[test]
fn the_night_rules_are_off_until_a_club_switches_them_on() {
    let night = format!("{GAP}; at 23:00; > french; fire f1 20,20");
    assert_eq!(found("extends = ['ladder']", &night), [""; 0]);
    let book = "extends = ['ladder']\nrules.night-combat.level = 'violation'";
    assert_eq!(found(book, &night), ["violation night-combat f1"]);
}

#[test]
fn a_clubs_own_rule_may_keep_an_id_that_the_book_has_since_taken() {
    let book = "extends = ['nhwc']\n[rules.leaves-the-map]\nwhen = 'unit.id == \"f2\"'\nmessage = 'x'";
    assert!(found(book, &format!("{GAP}; > french")).contains(&"violation leaves-the-map f2".into()));
}

#[test]
fn each_rule_says_whether_a_save_can_show_it() {
    let book = "extends = ['ladder']\n[rules.interleaved-melees]\n[rules.fair]\nprose = 'Play fair.'";
    let book = read(book).unwrap();
    let said = |id| book.rule(id).unwrap().save_shows.map(|shows| shows.to_string()).unwrap_or_default();
    assert_eq!(said("skirmisher-tether"), "A save can show this rule.");
    assert!(said("embedded-melee").starts_with("A save can show this rule in part. The order of melees"));
    assert!(said("interleaved-melees").starts_with("A save cannot show this rule."));
    assert_eq!(said("fair"), "");
}
