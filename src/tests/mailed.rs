//! The save that travels by email: as a move, as the start of a game, and under `inspect`.

use serde_json::json;

use super::ford::{Files, at, battle, begin, edit, has_note, json, mailed, moved, start};
use crate::geometry::Hex;
use crate::hexgame::model::Light;
use crate::hexgame::open_file;
use crate::hexgame::play::{Battle, Heading, Rejection, Save, Start};
use crate::hexgame::wds::Options;
use crate::input::{Kind, Refusal};
use crate::ruling::Side;
use crate::service::summarise;

const REPLAY: &str = "3 1 2.2 14 10\n7 0\n0\n";
const GUNS: &str = "1 1.3.2 16 2 6 0 0 0 7 4\n";

fn read(battle: &Battle, file: &str) -> Result<Save, Rejection> {
    Save::read(battle, &open_file("turn.bte", file.as_bytes())?, Heading::Overruled)
}

/// Whether the position judged is the one after the Allies' move, and what the other shows.
fn chosen(file: &str) -> (bool, Start) {
    let save = read(&battle(), file).unwrap();
    let mut units = save.families.iter().flat_map(|family| &family.members).flat_map(|member| &member.now);
    (units.any(|unit| unit.at == Hex::new(2, 0)), save.start)
}

fn custody(file: &str) -> String {
    match read(&battle(), file) {
        Err(Rejection::Unreadable(why)) => why.to_string(),
        _ => panic!("not in custody:\n{file}"),
    }
}

fn damaged(position: &str) -> String {
    edit(position, "1 1.2.3 16 1 420 0 0 266752 6 3", "1 1.2.3 16 1 420 0 0 266752 6")
}

#[test]
fn a_mailed_save_is_known_by_its_first_line_or_its_ending() {
    let kind = |name, text: &str| open_file(name, text.as_bytes()).unwrap().kind;
    assert_eq!(kind("x.txt", &mailed(&moved(), REPLAY).replace("----- ", "*")), Kind::MailedSave);
    assert_eq!(kind("x.btl", &moved()), Kind::Save);
    for name in ["x.bte", "x.BTC", "x.btt"] {
        assert_eq!(kind(name, &moved()), Kind::MailedSave);
        assert_eq!(kind(name, "x\u{1}\u{2}zq"), Kind::EncryptedSave);
        assert_eq!(kind(name, "11\nA title\n1813 5 5 7 45 0 0 10 24\nzq"), Kind::EncryptedSave);
    }
}

#[test]
fn another_battles_heading_is_refused_with_or_without_its_version() {
    for version in ["11\n", ""] {
        let file =
            format!("----- PEM Header -----\n1 0 -1 -1\n{version}Elsewhere\n1813 5 5 7 45 0 0 10 24\n");
        let refusal = battle().play("turn.bte", file.as_bytes()).unwrap_err();
        assert!(refusal.to_string().contains("it is of \"Elsewhere\""), "{refusal}");
    }
    assert_eq!(chosen(&mailed(moved().split_once('\n').unwrap().1, REPLAY)), (true, Start::Unknown));
}

#[test]
fn the_later_position_is_the_move_wherever_it_stands() {
    let false_start = edit(&start(), " 420 0 0 ", " 400 0 0 ");
    // Handed over, in the next turn, in a later phase, and with the same clock.
    for clock in ["9 30 0 0 1", "9 45 0 0 2", "9 30 1 2 1", "9 30 1 0 1"] {
        let later = at(&moved(), clock);
        assert_eq!(chosen(&mailed(&later, &start())), (true, Start::Matches), "{clock}");
        assert_eq!(chosen(&mailed(&start(), &format!("{REPLAY}{later}"))), (true, Start::Matches), "{clock}");
    }
    assert_eq!(chosen(&mailed(&false_start, &moved())), (true, Start::Differs));
    let unmoved_clock = at(&moved(), "9 30 1 0 1");
    assert!(custody(&mailed(&unmoved_clock, &false_start)).contains("cannot tell which is the move"));
    assert_eq!(chosen(&mailed(&unmoved_clock, &unmoved_clock)), (true, Start::Unknown));
    assert_eq!(chosen(&mailed(&start(), &start())), (false, Start::Matches));

    let file = mailed(&start(), &at(&moved(), "9 45 0 0 2"));
    assert_eq!(
        crate::hexgame::wds::heading_of(&open_file("turn.bte", file.as_bytes()).unwrap()).unwrap().turn,
        2
    );
}

#[test]
fn counters_with_no_clock_are_ignored_unless_they_may_be_the_move() {
    assert_eq!(chosen(&mailed(&moved(), GUNS)), (true, Start::Unknown));
    assert_eq!(chosen(&mailed(&at(&start(), "9 30 0 0 1"), GUNS)), (false, Start::Unknown));
    assert!(custody(&mailed(&start(), GUNS)).contains("cannot tell which is the move"));
    assert!(custody(&mailed(&start(), &moved()[..50])).contains("cannot tell which is the move"));
}

#[test]
fn damage_to_the_earlier_position_costs_only_that_part() {
    for file in [mailed(&moved(), &damaged(&start())), mailed(&damaged(&start()), &moved())] {
        assert_eq!(chosen(&file), (true, Start::Unknown));
        assert!(read(&battle(), &file).unwrap().left_out[0].contains("could not be read"));
    }
    assert!(custody(&mailed(&damaged(&moved()), &start())).contains("line 20"));
    assert!(custody(&mailed(&start(), &damaged(&moved()))).contains("too short"));
}

#[test]
fn a_counter_that_may_have_been_lost_is_never_judged_as_a_lost_unit() {
    let first = "1 1.1 16 1 5 0 0 262144 7 2\n";
    let faults = [
        (GUNS, "0\n1 1.3.2 16 2 6 0 0 0 7 4\n", "after the 0"),
        (GUNS, "1 1.3.2 16 2 6 0 0 0 7 4 ", "run together"),
        (GUNS, "1.3.2 16 2 6 0 0 0 7 4\n", "a record's number"),
        (first, "1 1.1 16\n", "too short"),
        (first, "rubbish\n", "a record's number"),
    ];
    for (from, to, cause) in faults {
        assert!(custody(&mailed(&edit(&moved(), from, to), REPLAY)).contains(cause), "{to}");
    }
    assert!(custody(&mailed(moved().split(GUNS).next().unwrap(), REPLAY)).contains("ends here"));
    let indented = edit(&start(), GUNS, &format!("  {GUNS}"));
    assert_eq!(chosen(&mailed(&moved(), &indented)), (true, Start::Matches));
}

#[test]
fn the_start_is_held_to_places_and_strengths_and_to_the_opponents_condition() {
    let start_with = |from, to| chosen(&mailed(&moved(), &edit(&start(), from, to))).1;
    let false_starts = [
        ("262144 7 2", "262144 7 1"),
        ("2 2 300 0", "2 2 310 0"),
        ("500 250", "500 350"),
        ("266752", "4608"),
        (GUNS, ""),
        (GUNS, "1 1.3.2 16 2 6 0 0 0 7 4\n1 1.2.3 16 1 10 0 0 0 7 4\n"),
    ];
    for (from, to) in false_starts {
        assert_eq!(start_with(from, to), Start::Differs, "{from} to {to}");
    }
    // The sender's fatigue, a leader's strength, a stranger, and a reinforcement.
    let honest_starts = [
        ("2 2 300 0", "2 2 300 400"),
        ("1 1.1 16 1 5", "1 1.1 16 1 3"),
        ("14 6 1 1\n", "1 9.9 2 1 80 0 0 0 0 0\n"),
        ("14 6 1 1\n", "1 2.1.3 2 1 80 0 0 8650752 0 0\n"),
    ];
    for (from, to) in honest_starts {
        assert_eq!(start_with(from, to), Start::Matches, "{from} to {to}");
    }
}

#[test]
fn an_honest_copy_of_a_save_with_captures_and_strangers_matches() {
    let mut battle = battle();
    let last = edit(&moved(), GUNS, "1 1.3.2 16 2 6 0 0 0 2 0\n1 9.9 2 1 80 0 0 0 0 0\n");
    let last = edit(&last, "2147745792 0 2", "2147745792 6 3");
    assert!(read(&battle, &mailed(&last, REPLAY)).unwrap().left_out[0].contains("left out"));
    battle.play("turn.bte", mailed(&last, REPLAY).as_bytes()).unwrap();
    assert!(battle.state.position.find(Side::Second, "3").unwrap().on_map());
    assert!(!battle.state.position.find(Side::Second, "1.3.2").unwrap().on_map());
    assert_eq!(read(&battle, &mailed(&at(&last, "9 45 1 0 2"), &last)).unwrap().start, Start::Matches);

    let imported = Files::usual().import("first.bte", &mailed(&last.replace("1 9.9", "9 9.9"), REPLAY));
    assert!(has_note(&imported, "1 of the counters, taken to be captured"));
    assert!(begin(&imported).state.position.army(Side::First).any(|unit| unit.id == "3"));
}

#[test]
fn a_changed_header_draws_one_remark() {
    let changes = [
        ("11\nThe", "12\nThe", "its version (12, was 11)"),
        ("Ford.pdt", "Other.pdt", "its parameter file"),
        ("2 9 8 1\n", "2 9 8 0\n", "options"),
        ("2 2 2 2 0", "2 2 2 1 0", "options"),
        ("2 1 2 1\n", "2 1 2 2\n", "options"),
    ];
    let remarks = |battle: &mut Battle, position: &str| {
        battle.play("turn.bte", mailed(position, REPLAY).as_bytes()).unwrap().remarks.concat()
    };
    for (from, to, words) in changes {
        let mut battle = battle();
        let changed = edit(&moved(), from, to);
        assert!(remarks(&mut battle, &changed).contains(words), "{to}");
        assert_eq!(remarks(&mut battle, &at(&changed, "9 45 1 0 2")), "");
    }
    let fought = edit(&moved(), "100 100 0\n0 0 0", "90 95 0\n50 0 0");
    assert_eq!(remarks(&mut battle(), &fought), "");

    let mut old = Files::usual().import("Ford.scn", &start());
    let mut scenario = json(&old);
    scenario["source"].as_object_mut().unwrap().remove("header");
    old.scenario = scenario.to_string();
    assert_eq!(remarks(&mut begin(&old), &edit(&moved(), "Ford.pdt", "Other.pdt")), "");
}

#[test]
fn a_first_save_shows_who_opens_each_turn_or_that_is_assumed() {
    let order = |file: &str, allies_first| {
        let options = Options { allies_first, ..Options::default() };
        let import = Files::usual().import_with("first.bte", file, options).unwrap();
        assert!(has_note(&import, "neither judged nor passed on"));
        let scenario = json(&import);
        let is_assumed = scenario["assumed"].as_array().unwrap().contains(&json!("turn_order"));
        json!([scenario["sides"][0], scenario["to_play"], is_assumed])
    };
    let spent = edit(&moved(), "2 2 300 0 0", "2 2 300 0 6");
    let known = json!(["allied", "french", false]);
    assert_eq!(order(&mailed(&moved(), REPLAY), None), json!(["french", "french", true]));
    assert_eq!(order(&mailed(&moved(), REPLAY), Some(true)), known);
    assert_eq!(order(&mailed(&start(), &moved()), Some(true)), known);
    assert_eq!(order(&mailed(&spent, REPLAY), None), known);
    assert_eq!(order(&mailed(&start(), &spent), None), known);
    assert_eq!(order(&mailed(&at(&spent, "10 0 0 0 3"), REPLAY), None), json!(["french", "french", true]));
    assert_eq!(
        order(&mailed(&moved(), &at(&moved(), "9 45 1 0 2")), None),
        json!(["allied", "allied", false])
    );

    let encrypted = Files::usual().import_with("first.bte", "----- PEM Header -----\nzq", Options::default());
    assert!(encrypted.err().unwrap().to_string().contains("Settings, PBEM Encryption"));
}

#[test]
fn a_wrong_guess_at_who_opens_is_corrected_once() {
    let import = Files::usual().import("first.bte", &mailed(&at(&moved(), "19 45 0 0 1"), REPLAY));
    let play = |battle: &mut Battle, clock| {
        let half_turn = battle.state.in_hand.half_turn();
        let judgement = battle.play("turn.bte", mailed(&at(&moved(), clock), REPLAY).as_bytes()).unwrap();
        assert!(battle.state.in_hand.half_turn() > half_turn);
        (
            judgement.played.turn,
            judgement.light,
            judgement.remarks.concat().contains("allied opens each turn"),
        )
    };
    let battle = &mut begin(&import);
    assert_eq!(play(battle, "20 0 1 0 2"), (1, Light::Day, true));
    assert_eq!(play(battle, "20 0 0 0 2"), (2, Light::Night, false));
    assert_eq!(play(battle, "21 0 1 0 3"), (2, Light::Night, false));

    // Once a save has borne the guess out, a heading in the next turn means that moves are missing.
    let battle = &mut begin(&import);
    assert_eq!(play(battle, "19 45 1 0 1"), (1, Light::Day, false));
    assert_eq!(play(battle, "20 0 0 0 2"), (1, Light::Day, false));
    assert_eq!(play(battle, "21 0 1 0 3"), (3, Light::Night, false));
    assert_eq!(battle.state.in_hand.turn_opener, Side::First);
}

#[test]
fn inspect_describes_both_parts() {
    let summary = summarise("turn.bte", mailed(&moved(), &damaged(&start())).as_bytes()).unwrap();
    for words in ["first part: every counter", "Allied to move", "second part: line 57: expected"] {
        assert!(summary.contains(words), "{words}\n{summary}");
    }
}

#[test]
fn no_damage_makes_a_fault_a_remark_or_a_summary_show_a_unit_or_a_password() {
    let marked = |position: String| edit(&position, "1 1.2.3 16 1 420 0 0", "1 1.2.3 16 1 54321 0 0");
    let whole = edit(&mailed(&marked(moved()), &marked(start())), "1 0 -1 -1", "swordfish");
    let battle = begin(&Files::usual().import("Ford.scn", &marked(start())));
    let pieces = [
        "",
        "\n",
        " ",
        "0",
        "-1",
        "4294967295",
        "\n0\n",
        "\nPEM Middle\n",
        "é",
        "\n1811 5 3 9 30 0 0 1 20\n",
    ];
    let mut judged = 0;
    for seed in 0..1500 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut bytes = whole.clone().into_bytes();
        for _ in 0..rng.usize(1..3) {
            let from = rng.usize(..bytes.len());
            let to = (from + rng.usize(..40)).min(bytes.len());
            bytes.splice(from..to, super::random::pick(rng, &pieces).bytes());
        }
        let told = match Save::read(&battle, &open_file("turn.bte", &bytes).unwrap(), Default::default()) {
            Ok(save) => {
                judged += 1;
                save.timing.remarks.concat()
            }
            Err(rejection) => Refusal::from(rejection).to_string(),
        };
        let summary = summarise("turn.bte", &bytes).unwrap();
        let told = told + summary.splitn(3, '\n').last().unwrap();
        for secret in ["54321", "1.2.3", "swordfish", "6 3", "(6, 3)"] {
            assert!(!told.contains(secret), "seed {seed}: {told}");
        }
        if seed < 200 {
            crate::fuzz::feed("mailed", &bytes);
        }
    }
    assert!((300..1400).contains(&judged), "{judged}");
}

#[test]
fn a_save_that_shows_only_the_position_before_the_move_is_not_passed() {
    let whole = mailed(&start(), "");
    for text in [&whole, whole.split("----- PEM Middle").next().unwrap()] {
        let read =
            Save::read(&battle(), &open_file("turn.bte", text.as_bytes()).unwrap(), Heading::Overruled);
        let Err(crate::hexgame::play::Rejection::Unreadable(gap)) = read else { panic!("it was judged") };
        assert!(gap.to_string().contains("only the position before this move"));
    }
}
