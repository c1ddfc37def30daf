//! What a club's own rules can say, and what is said of one that can never apply.

use super::club_books::{found, own, read, report};

/// What `message` says of the unit `b`, each time that it is asked.
fn said(on: &str, message: &str, sketch: &str) -> Vec<String> {
    let findings = report(&own(on, "unit.id == 'b'", message), sketch, "umpire").findings;
    findings.into_iter().filter(|finding| finding.rule == "own").map(|finding| finding.message).collect()
}

const FACING: &str = "french b line 600 20,20 se; allied e line 600 20,21 nw";

#[test]
fn a_comment_ends_with_its_line_and_never_starts_inside_quotes() {
    let book = own("unit", "unit.name != 'a//b' // it's any\n && unit.strength > 1000 // large", "x");
    assert_eq!(found(&book, "french b line 600 20,20 se; > french"), [""; 0]);
    assert_eq!(found(&book, "french b line 1100 20,20 se; > french"), ["violation own b"]);
}

#[test]
fn a_rule_that_can_never_apply_draws_a_warning() {
    let warnings = |on, when| read(&own(on, when, "x")).unwrap().warnings(None).join(" ");
    for (on, when, cause) in [
        ("unit", "side == 'frnech'", "no side of an imported battle is 'frnech'"),
        ("unit", "nearest_enemy('any').fatigue > 3", "\"fatigue\" is known only of a friend"),
        (
            "action",
            "action.targets.filter(e, e.formed).exists(e, e.fixed)",
            "\"fixed\" is known only of a friend",
        ),
        ("unit", "unit.formed && (phase == 'melee' || turn > 3)", "\"phase\" can only be"),
        ("unit", "unit.melees > 0", "empty as movement ends"),
        ("action", "action.kind == 'move' && phase in ['melee', 'charge']", "is made in the phase"),
        ("unit", "unit.arm == 'cavalry' && unit.arm == 'infantry'", "\"unit.arm\" can only be"),
    ] {
        assert!(warnings(on, when).contains(cause), "{when}: {}", warnings(on, when));
    }
    for when in [
        "side == 'french' && friends(2).exists(f, f.fatigue > 3)",
        "unit.arm == 'cavalry' || unit.arm == 'infantry'",
        "unit.arm != 'wagon' && phase == 'movement'",
    ] {
        assert_eq!(warnings("unit", when), "", "{when}");
    }
}

#[test]
fn a_rule_knows_its_own_lines_and_the_ground_about() {
    let lines = "french f line 600 20,18 se; allied e line 600 20,24 nw; > french";
    let behind =
        |at| said("unit", "{unit.hex.behind_own_lines}", &format!("french b line 600 {at} se; {lines}"));
    assert_eq!([behind("20,15"), behind("20,22")], [["yes"], ["no"]]);
    let message = "{unit.hex.nearest_cover.exists} {unit.hex.map_edges} {between(unit, hex(20, 3)).size()} {hexes_near(hex(9, 9), 1).size()}";
    assert_eq!(said("unit", message, "french b line 600 20,0 se; > french"), ["no north 2 7"]);
}

#[test]
fn a_rule_knows_what_two_units_have_done_to_each_other() {
    let message = "{times(unit, 'fire', nearest_enemy('any'))} {turns_since(unit, 'fire', nearest_enemy('any'))} {times(nearest_enemy('any'), 'any', unit)} {unit.turns_since_melee}";
    let game = format!(
        "{FACING}; > french; fire b 20,21; > allied; fire e 20,20; > french; fire b 20,21; > allied; > french; > allied; > french"
    );
    assert_eq!(said("unit", message, &game), ["2 2 1 999"]);
}

#[test]
fn a_rule_knows_the_order_of_a_turns_actions() {
    let message = "{action.number} {action.previous_unit} {unit.done} {action.target.attacks}";
    let game =
        format!("{FACING}; french c line 600 21,20 sw; > french; fire c 20,21; fire b 20,21; melee b 20,21");
    assert_eq!(said("action", message, &game), ["2 c none fire", "3 b fire fire and fire"]);
}

#[test]
fn a_unit_may_march_off_the_edge_and_is_then_not_lost() {
    let game = "french b column 600 0,20 se; french c column 600 5,20 se; > french; exit b";
    assert_eq!(said("action", "{action.kind} {unit.hex.map_edges}", game), ["exit west"]);
    let book = own("unit", "true", "{army.lost_men} {army.gone.map(u, u.status)} {unit.commander_status}");
    assert_eq!(report(&book, game, "umpire").findings[0].message, "0 exited none");
}

#[test]
fn rules_that_run_past_a_files_budget_are_not_checked_and_the_turn_stands() {
    let heavy = "when = 'hexes_near(unit, 10).exists(h, h.friends.size() > 9)'\nmessage = 'x'";
    let rules: String = (0..150).map(|number| format!("[rules.r{number}]\n{heavy}\n")).collect();
    let units: String =
        (0..12).map(|number| format!("french b{number} line 600 {},20 se; ", 12 + number)).collect();
    let report =
        report(&format!("extends = ['battleground']\n{rules}"), &format!("{units}> french"), "french");
    assert_eq!(
        report.not_checked.iter().filter(|gap| gap.reason.contains("ran too long on this move")).count(),
        150
    );
}

#[test]
fn a_book_with_no_name_is_called_after_the_one_that_it_changes_and_lists_how() {
    let text = "extends = ['nhwc']\nrules.gun-stacking.guns = 12\nrules.square-without-threat.level = 'off'\n[rules.night-combat]";
    let book = crate::record::read_book(text.as_bytes()).unwrap();
    assert_eq!(book.name, "nhwc, with changes");
    let changes = book.changes().join(" ");
    assert!(
        ["12 (was ", "\"square without threat\" is off", "\"night combat\" is added"]
            .iter()
            .all(|words| changes.contains(words)),
        "{changes}"
    );
    assert_eq!(book.changes().len(), 3);
}
