//! The three books for a measured table, and their dice.

mod cases;
mod evasions;
mod random;
mod set_up;

use self::cases::{BOOKS, Case, Placing};
use crate::engine::built_in_rulebook;
use crate::hexgame::open_file;
use crate::ruling::Reader;
use crate::tabletop::Dice;

#[test]
fn every_case_comes_out_as_written() {
    let faults: Vec<_> = cases::all().iter().filter_map(|case| case.fault(Placing::default())).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_rule_has_a_guilty_an_innocent_and_a_boundary_case() {
    let all = cases::all();
    for (name, _) in BOOKS {
        for rule in built_in_rulebook("", name).unwrap().rules.iter().filter(|rule| !rule.is_by_hand()) {
            let has = |test: fn(&Case) -> bool| {
                all.iter().any(|case| case.book == name && case.rule == rule.id && test(case))
            };
            let is_covered = has(|case| ["guilty", "queried", "noted"].contains(&case.verdict))
                && has(|case| ["innocent", "silent"].contains(&case.verdict))
                && has(|case| case.is_edge);
            assert!(is_covered, "{name} {}", rule.id);
        }
    }
}

#[test]
fn turning_or_shifting_the_table_changes_no_verdict_away_from_a_limit() {
    let (mut random, mut faults) = (fastrand::Rng::with_seed(1), Vec::new());
    for case in cases::all().iter().filter(|case| !case.is_edge) {
        let mut placing = || Placing {
            degrees: f64::from(random.u32(0..360_000)) / 1000.0,
            shift: [(); 2].map(|()| 2000.0 + 2000.0 * random.f64()),
        };
        faults.extend((0..super::seeds() / 6).find_map(|_| case.fault(placing())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn dice_are_even() {
    for sides in [6, 10] {
        let (mut dice, mut counts) = (Dice::new("seed", 1, b"file"), vec![0.0_f64; sides.into()]);
        (0..20_000 * u32::from(sides)).for_each(|_| counts[usize::from(dice.roll(sides) - 1)] += 1.0);
        let chi_squared: f64 = counts.iter().map(|count| (count - 20_000.0).powi(2) / 20_000.0).sum();
        assert!(chi_squared < 22.0, "{counts:?}");
    }
}

#[test]
fn dice_come_from_the_seed_and_the_file_as_the_manual_says() {
    let rolls = |seed, number, file: &[u8]| {
        let mut dice = Dice::new(seed, number, file);
        [(); 8].map(|()| dice.roll(6))
    };
    // Worked out with Python's hmac module.
    assert_eq!(rolls("seed", 1, b"file"), [4, 5, 4, 5, 4, 5, 1, 6]);
    for other in [rolls("deed", 1, b"file"), rolls("seed", 2, b"file"), rolls("seed", 1, b"file ")] {
        assert_ne!(other, rolls("seed", 1, b"file"));
    }
}

#[test]
fn a_check_before_signing_shows_the_modifiers_and_no_roll() {
    let scenario = include_bytes!("../../../examples/the-crossroads/scenario.json");
    let mut game = crate::engine::begin("", scenario, built_in_rulebook("", "wtga").unwrap().into()).unwrap();
    let ruled = game
        .dry_run(&open_file("orders.txt", b"f1 fire at a1").unwrap(), Default::default(), &[Reader::Umpire])
        .ok()
        .unwrap();
    let shown = ruled.reports[0].rolls[0].to_string();
    assert_eq!(shown, "1re Brigade in the fire, d10: not rolled yet\n+1 its rating");
}

/// The events of a first move at the crossroads, or why it is refused.
fn at_the_crossroads(orders: &str) -> Result<Vec<String>, String> {
    let scenario = include_bytes!("../../../examples/the-crossroads/scenario.json");
    let mut game = crate::tabletop::begin(
        crate::rulebook::TableBook::Wtga,
        "",
        scenario,
        built_in_rulebook("", "wtga").unwrap().into(),
    )
    .unwrap();
    let played = game.play(&open_file("orders.txt", orders.as_bytes()).unwrap(), Default::default(), None);
    let events = played.map_err(|refusal| refusal.to_string())?.report.events;
    Ok(events.into_iter().filter(|event| event.kind != "passed_over").map(|event| event.text).collect())
}

#[test]
fn orders_are_read_as_people_write_them() {
    for (typed, plain) in [
        ("f1 moves forwards 2 then backwards 1", "f1 move forward 2 back 1"),
        ("f1 move about face", "f1 move about-face"),
        ("f1 move to (13, 14).", "f1 move to 13,14"),
        ("f1 move wheel left 30°", "f1 move wheel left 30"),
        ("result f1 eliminated", "result f1 lost"),
        ("f1 move forward 1\nYour move!\nAn example player", "f1 move forward 1"),
        ("f1 move forward 1\nGood luck, you will need it", "f1 move forward 1"),
    ] {
        assert_eq!(at_the_crossroads(typed), Ok(at_the_crossroads(plain).unwrap()), "{typed}");
    }
    assert!(at_the_crossroads("result f1 at 13,14").unwrap()[0].contains("now at (13, 14), facing"));
}

#[test]
fn a_faulty_order_is_refused_in_plain_words() {
    for (orders, cause) in [
        ("f1 move", "this needs a step, such as forward 2; write it as \"UNIT move forward 3"),
        ("f1 fire", "this needs another unit; write it as \"UNIT fire at ENEMY"),
        ("f1 move forward 2 quickly", "there is a word too many; write"),
        ("f1 form wedge", "there is no \"wedge\", expected one of \"line\""),
        ("f1 move forward two", "expected a number or a place, not \"two\"; write"),
        ("f1 move forward 1\nYour dragoons move forward 2", "there is no unit"),
    ] {
        let refusal = at_the_crossroads(orders).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn every_word_that_the_page_offers_is_an_order() {
    for (name, _) in BOOKS {
        let game =
            set_up::begin(name, serde_json::json!([set_up::unit("a", [100, 100])]), serde_json::json!({}));
        assert!(!game.table().choices.is_empty());
        for (verb, words) in game.table().choices {
            for word in words {
                let order = format!("a {verb} {word}").replace('_', "-");
                let mut game = game.resumed(game.book().clone(), None).unwrap();
                let played =
                    game.play(&open_file("orders.txt", order.as_bytes()).unwrap(), Default::default(), None);
                assert!(played.is_ok(), "{name}: {order}");
            }
        }
    }
}

#[test]
fn a_length_is_not_shown_with_what_rounding_took_from_it() {
    let shown = |thousandths| crate::geometry::table::Fixed(thousandths).tidied().to_string();
    assert_eq!([11_997, 12_003, 12_004, 750, -2].map(shown), ["12", "12", "12.004", "0.75", "0"]);
}

#[test]
fn a_table_files_faults_do_not_speak_of_a_hex_game() {
    let whole: serde_json::Value =
        include_str!("../../../examples/the-crossroads/scenario.json").parse().unwrap();
    for field in ["rulebook", "sides", "turns", "table", "units"] {
        let mut scenario = whole.clone();
        scenario.as_object_mut().unwrap().remove(field);
        let bytes = scenario.to_string().into_bytes();
        let begun = crate::engine::named_book("table.json", &bytes).and_then(|name| {
            crate::engine::begin("table.json", &bytes, built_in_rulebook("", &name)?.into())
        });
        let refusal = begun.err().unwrap().to_string();
        assert!(
            refusal.contains(field) && !refusal.contains("clock") && !refusal.contains("map"),
            "{refusal}"
        );
    }
}
