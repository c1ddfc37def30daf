//! Books that clubs write: extending, borrowing, penalties, prose, and rules in CEL.

use serde_json::json;

use super::sketch::Sketch;
use crate::engine::{built_in_rulebook, read_rulebook};
use crate::rulebook::{Rulebook, reference};
use crate::ruling::{Level, Report};

pub fn read(book: &str) -> Result<Rulebook, crate::input::Refusal> {
    read_rulebook("club.toml", book.as_bytes(), &|name, _| {
        let text = match name {
            "parent.toml" => {
                "extends = ['nhwc']\n[rules.gun-stacking]\nguns = 20\n[rules.mine]\nwhen = 'unit.strength > settings.most'\nmessage = 'x'\nsettings = { most = 1 }"
            }
            "circle.toml" => "extends = ['circle.toml']",
            _ => return None,
        };
        Some((name.into(), text.into()))
    })
}

/// Under the book as written, and as a game stores it.
pub fn report(book: &str, sketch: &str, view: &str) -> Report {
    let stored = read(book).unwrap_or_else(|refusal| panic!("{refusal}")).to_toml();
    let [written, stored] = [book, &stored].map(|text| {
        let mut sketch = Sketch::new(sketch);
        sketch.book = Some(read(text).unwrap().into());
        sketch.last_report(view)
    });
    assert_eq!(json!(written), json!(stored));
    written
}

pub fn found(book: &str, sketch: &str) -> Vec<String> {
    report(book, sketch, "umpire")
        .findings
        .iter()
        .map(|finding| format!("{} {} {}", finding.level, finding.rule, finding.units.join("+")))
        .collect()
}

pub fn own(on: &str, when: &str, message: &str) -> String {
    format!(
        "extends = ['battleground']\n[rules.own]\non = '{on}'\nwhen = \"\"\"{when}\"\"\"\nmessage = \"\"\"{message}\"\"\""
    )
}

const NIGHT_SQUARE: &str =
    "at 23:00; french b square 600 20,20 se; allied e line 600 20,21 nw; > french; fire b 20,21";

#[test]
fn a_club_switches_off_borrows_and_changes_levels() {
    assert_eq!(
        found("extends = ['nhwc']", NIGHT_SQUARE),
        ["violation square-without-threat b", "violation illegal-unit-fights b"]
    );
    let book = "extends = ['nhwc']\n[rules.night-combat]\n[rules.square-without-threat]\nlevel = 'off'";
    assert_eq!(found(book, NIGHT_SQUARE), ["violation night-combat b"]);
    let book = "extends = ['battleground', 'nhwc']\nrules.night-combat.level = 'note'\nrules.square-without-threat.level = 'query'";
    assert_eq!(found(book, NIGHT_SQUARE), ["query square-without-threat b", "note night-combat b"]);
}

#[test]
fn a_borrowed_rule_keeps_the_terms_of_its_own_book() {
    let squadron = "french c squadron 100 20,20 se; allied e line 600 20,22 nw; > french";
    assert_eq!(
        found("extends = ['nhwc']\n[rules.squadron-standoff]", squadron),
        ["violation squadron-standoff c"]
    );
    let stray = "french b line 600 20,20 se; french s skirmish 60 20,21 se parent=b; allied e line 600 20,30 nw; > french; move s 20,22";
    assert_eq!(found("extends = ['battleground', 'nhwc']", stray), [""; 0]);
    assert_eq!(
        found("extends = ['nhwc']\nrules.skirmisher-tether.from = 'battleground'", stray),
        ["violation skirmisher-tether s"]
    );
}

#[test]
fn a_changed_number_reaches_every_rule_that_uses_it() {
    let stray = "french b line 600 20,20 se; french s skirmish 60 20,23 se parent=b; > french";
    assert_eq!(found("extends = ['battleground']", stray), ["violation separated-skirmisher-return s"]);
    assert_eq!(found("extends = ['battleground']\nrules.skirmisher-tether.hexes = 3", stray), [""; 0]);
    let weak = "french b line 50 20,20 se; allied e line 600 20,24 nw; > french";
    assert_eq!(
        found("extends = ['battleground']\nterms.front_line = 4", weak),
        ["violation weak-battalion-in-front b"]
    );
    let guns = "french g unlimbered 8 20,20 se; french h unlimbered 8 20,20 se; > french";
    assert_eq!(found("extends = ['parent.toml']\nrules.mine.settings.most = 8", guns), [""; 0]);
}

#[test]
fn a_unit_pays_a_penalty_once_a_file_and_the_notice_says_how_much() {
    let book = "extends = ['battleground']\nrules.night-combat.penalty = 10";
    let findings = report(book, &format!("{NIGHT_SQUARE}; melee b 20,21"), "french").findings;
    assert_eq!(findings.iter().map(|finding| finding.penalty).collect::<Vec<_>>(), [Some(10), None]);
    let unseen =
        "fog; at 23:00; french g unlimbered 6 20,12 se; allied e line 600 20,20 nw; > french; fire g 20,20";
    assert_eq!(report(book, unseen, "allied").findings[0].penalty, Some(10));
}

#[test]
fn a_term_in_prose_is_never_called_passed() {
    for view in ["french", "allied", "umpire"] {
        let report = report("[rules.fair-play]\nprose = 'No tricks.'", "fog; > french", view);
        assert_eq!(
            json!(report.not_checked),
            json!([{"rule": "fair-play", "reason": "This is ruled on by hand: No tricks."}])
        );
    }
}

#[test]
fn slips_in_a_book_are_refused_together_with_the_nearest_name() {
    let book = "extends = ['nhwk']\ntitel = 'x'\n[rules.night-combt]\n[rules.wagon-standoff]\ndistanse = 3\nlevel = 'of'\n\
                [rules.square-in-cover]\nopen = ['feild']\n[rules.night-combat]\nwhen = 'true'\n[terms]\nfrontline = 2";
    let refusal = read(book).err().unwrap().to_string();
    for name in ["nhwc", "title", "night-combat", "distance", "off", "field", "front_line"] {
        assert!(refusal.contains(&format!("did you mean \"{name}\"?")), "{name}: {refusal}");
    }
    assert!(refusal.contains("club.toml: rules.night-combat: a built-in rule has this id"), "{refusal}");
    assert!(read("extends = ['circle.toml']").err().unwrap().to_string().contains("in a circle"));
}

#[test]
fn slips_in_cel_are_refused_when_the_book_is_loaded() {
    let (deep, long) = ("(".repeat(500) + "true" + &")".repeat(500), "1+".repeat(900) + "1 > 0");
    let causes = [
        ("unit.strenght > 1", "\"strenght\" is no field of this unit; did you mean \"strength\"?"),
        ("unit.hex.terrain in ['wood']", "did you mean \"woods\"?"),
        ("nearest_enemy('cavalery').distance < 2", "did you mean \"cavalry\"?"),
        ("freinds(2).size() > 0", "did you mean \"friends\"?"),
        ("unit.strength", "this must be true or false"),
        ("unit.arm > 3", "> cannot take text and number"),
        ("action.kind == 'fire'", "only a rule with on = \"action\""),
        ("settings.limit > 0", "the rule has no setting \"limit\""),
        ("unit.parent != null", "ask .exists"),
        ("friends(9).exists(a, friends(9).exists(b, a == b))", "may not stand inside another loop"),
        ("time > '9:00'", "such as '09:00'"),
        ("enemies(40).size() > 0", "30 hexes at most"),
        ("unit.terrain == 'woods'", "write .hex.terrain"),
        ("unit.fixed and unit.moved", "write &&"),
        ("unit.strength >", "not valid CEL"),
        (&deep, "not valid CEL"),
        (&long, "not valid CEL"),
    ];
    for (when, cause) in causes {
        let refusal =
            read(&own("unit", when, "x")).err().unwrap_or_else(|| panic!("{when} was accepted")).to_string();
        assert!(
            refusal.contains(cause) && refusal.starts_with("club.toml: rules.own: in \"when\""),
            "{when}: {refusal}"
        );
    }
    assert!(read(&own("unit", "true", "{unit.nmae}")).err().unwrap().to_string().contains("in \"message\""));
}

#[test]
fn the_vocabulary_measures_what_it_says() {
    let battle = "at 05:00; woods 20,19; road 20,18,s; height 10 20,20
        french b column 500 20,18 se fatigue=3; french s skirmish 100 20,17 se parent=b; french l leader 20,14
        allied e mounted 400 20,22 nw fatigue=8; allied f line 600 20,26 nw
        > french; move b 20,19 20,20; fire b 20,22";
    let answers = [
        ("{side} {turn} {time} {light} {phase}", "french 1 05:00 first_light offensive_fire"),
        (
            "{unit} {unit.hex} {unit.hex.elevation} {unit.fatigue} {unit.moved} {unit.shots}",
            "b (20, 20) 10 3 yes 1",
        ),
        (
            "{unit.whole_strength} {unit.start_strength} {unit.detachments} {unit.commanders.first().distance}",
            "600 600 s 6",
        ),
        (
            "{unit.spent} {unit.spent_this_turn} {unit.changed_formation} {unit.turns_since_charge}",
            "0 4 no 999",
        ),
        ("{same_command(unit, friends(3)[0], 2)} {hex(20, 19).terrain} {hex(99, 0).exists}", "yes woods no"),
        (
            "{action.kind} {action.target} {action.range} {action.targets} {action.units}",
            "fire (20, 22) 2 e b",
        ),
        ("{enemies(6)}; {friends(3)}; {nearest_enemy('battalion').distance}", "e and f; s; 6"),
        ("{nearest_enemy('wagon').exists} {nearest_enemy('wagon').distance} {unit.parent}", "no 999 none"),
        (
            "{enemies(2)[0].fatigue} {enemies(2)[0].retreat_hexes} {faces(enemies(2)[0], unit)} {sees(unit, action.target)}",
            "0 5 yes yes",
        ),
        (
            "{army.men} {army.lost_percent} {7 / 2} {7 / 2.0} {max(2, 3)} {enemies(9).map(u, u.strength).min()}",
            "600 0 3 3.5 3 400",
        ),
    ];
    for (message, expected) in answers {
        let findings = report(&own("action", "action.is_attack", message), battle, "french").findings;
        assert_eq!(findings.iter().find(|finding| finding.rule == "own").unwrap().message, expected);
    }
    let steps = own(
        "unit",
        "unit.id == 'b'",
        "{unit.path.map(h, h.by_road)} {unit.path[0].crossed} {unit.spent} {unit.start}",
    );
    assert!(
        report(&steps, battle, "french")
            .findings
            .iter()
            .any(|finding| finding.message == "yes and no road 4 (20, 18)")
    );
}

#[test]
fn a_clubs_rule_can_look_back_a_turn() {
    let book = own(
        "action",
        "action.kind == 'charge' && unit.turns_since_charge <= 1 && 'lancers' in unit.tags",
        "x",
    );
    let first = r#"french c mounted 400 20,20 se tags=["lancers"]; > french; charge c 20,21"#;
    assert_eq!(found(&book, first), [""; 0]);
    assert_eq!(found(&book, &format!("{first}; > allied; > french; charge c 20,22")), ["violation own c"]);
    assert_eq!(
        found(&book, &format!("{first}; > allied; > french; > allied; > french; charge c 20,22")),
        [""; 0]
    );
}

#[test]
fn a_clubs_rule_sees_only_what_the_side_knows() {
    let book = own("unit", "nearest_enemy('any').distance < 9", "{unit} is near {nearest_enemy('any')}.");
    let approach = "fog; at 05:00; french b column 600 20,16 se; allied e line 600 20,22 nw; > french; move b 20,17 20,18";
    assert_eq!(found(&book, approach), [""; 0]);
    assert_eq!(found(&book, &format!("{approach}; > allied; > french")), ["violation own b"]);

    let book = own("unit", "friends(9).size() > 0", "{unit} is near {friends(9)}.");
    let told = report(
        &book,
        "fog; at 05:00; french b line 600 20,19 se; french hidden line 600 20,12 se; allied e line 600 20,22 nw; > french",
        "allied",
    );
    assert!(told.has_violation() && !json!(told).to_string().contains("hidden"));
}

#[test]
fn a_rule_that_runs_long_or_divides_by_zero_is_not_checked() {
    let army: String = (0..200).map(|n| format!("french u{n} line 100 {},{} se;", n % 20, n / 20)).collect();
    for (when, reason) in [
        ("army.units.all(u, army.units.size() > 0)", "ran too long"),
        ("1 / unit.fatigue > 0", "divided by zero"),
    ] {
        let report = report(&own("action", when, "x"), &format!("{army} > french; face u0 e"), "french");
        assert!(report.findings.is_empty() && report.not_checked[0].reason.contains(reason), "{report}");
    }
}

#[test]
fn a_rule_ends_the_game_and_both_sides_read_why() {
    let book = include_str!("../../examples/club-book/club.toml");
    let rout =
        "fog; french b line 600 20,20 se; allied e line 600 20,21 nw; > french; fire b 20,21; result e 300";
    for view in ["french", "allied"] {
        let report = report(book, rout, view);
        assert_eq!((report.findings[0].level, report.next.is_none()), (Level::Note, true));
        assert_eq!(
            report.findings[0].message,
            "The allied army has lost 300 of its 600 men, and the game is over."
        );
    }
}

#[test]
fn a_book_with_every_number_at_an_extreme_still_judges() {
    fn set_all(value: &mut toml::Value, number: i64) {
        match value {
            toml::Value::Integer(own) => *own = number,
            toml::Value::Table(table) => {
                for (name, value) in table {
                    set_all(value, if name == "fatigue" { number.min(255) } else { number });
                }
            }
            _ => {}
        }
    }
    for (name, number) in Rulebook::names().flat_map(|name| [(name, 0), (name, 100_000)]) {
        let mut book = toml::from_str(&built_in_rulebook("", name).unwrap().to_toml()).unwrap();
        set_all(&mut book, number);
        let (rng, mut sketch) = (&mut fastrand::Rng::with_seed(1), Sketch::new(""));
        sketch.book = Some(read(&toml::to_string(&book).unwrap()).unwrap().into());
        sketch.scenario = super::random::scenario(rng, name);
        let mut battle = sketch.battle().unwrap();
        let mut play = |_| {
            let turn = super::random::turn(rng, &battle).to_string();
            battle.play("turn.json", turn.as_bytes()).unwrap().rulings.len()
        };
        assert!((0..4).map(&mut play).sum::<usize>() > 0, "{name} at {number}");
    }
}

#[test]
fn every_clause_that_a_rule_cites_is_in_its_book() {
    for book in ["battleground", "nhwc", "ladder"].map(|name| built_in_rulebook("", name).unwrap()) {
        for clause in book.rules.iter().filter(|entry| !entry.is_common()).flat_map(|entry| entry.clauses()) {
            assert!(book.clauses.iter().any(|(known, _)| *known == clause), "{}: {clause}", book.name);
        }
    }
}

#[test]
fn the_reference_pages_are_what_the_books_generate() {
    let books =
        Rulebook::names().map(|name| (name, reference::as_markdown(&built_in_rulebook("", name).unwrap())));
    for (name, page) in books.chain([("vocabulary", crate::hexgame::rules::vocabulary())]) {
        super::check_generated(&format!("rules/{name}.md"), &page);
    }
}

#[test]
fn every_built_in_setting_has_words_for_the_pages() {
    for name in crate::rulebook::Rulebook::names() {
        for rule in &crate::engine::built_in_rulebook("", name).unwrap().rules {
            assert_eq!(
                rule.settings_in_words().len(),
                rule.settings.len(),
                "{name}: {} needs a label in config/settings-in-words.toml",
                rule.id
            );
        }
    }
}
