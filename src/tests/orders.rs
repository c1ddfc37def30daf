//! Written orders, and the check before signing.

use fastrand::Rng;
use serde_json::{Value, json};

use super::sketch::Sketch;
use super::{random, seeds};
use crate::hexgame::open_file;
use crate::hexgame::play::Battle;
use crate::hexgame::views::orders_template;
use crate::ruling::{Reader, Report};

const ORDERS: &str = include_str!("../../examples/the-mill-at-dusk/turn-1-french.txt");

fn mill() -> Battle {
    let mut sketch = Sketch::new("");
    sketch.scenario = include_str!("../../examples/the-mill-at-dusk/scenario.json").parse().unwrap();
    sketch.battle().unwrap()
}

fn report(mut battle: Battle, name: &str, bytes: &[u8]) -> Value {
    let judgement = battle.play(name, bytes).unwrap_or_else(|refusal| panic!("{refusal}"));
    json!(Report::of(&battle, &judgement, Reader::Umpire))
}

fn written(turn: &Value) -> String {
    let hex = |hex: &Value| format!("{},{}", hex[0], hex[1]);
    let mut text = String::from("pass\n");
    for (phase, actions) in turn["phases"].as_object().unwrap() {
        text += &format!("{}\n", phase.replace('_', " "));
        for action in actions.as_array().unwrap() {
            let word = |field: &str| action[field].as_str().unwrap_or_default();
            let path: Vec<_> = action["path"].as_array().into_iter().flatten().map(hex).collect();
            let (unit, path, target) =
                (action["units"][0].as_str().unwrap_or(word("unit")), path.join(" "), &action["target"]);
            text += &match word("do") {
                "move" => format!("{unit} moves {path} facing {}\n", word("facing")),
                "detach" => format!("{unit} detaches {} as {}\n", action["strength"], word("as")),
                "result" if word("state").is_empty() => format!("result {unit} at {}\n", hex(&action["at"])),
                "result" => format!("result {unit} {}\n", word("state")),
                "charge" if target.is_null() => format!("{unit} charges to {path}\n"),
                verb => format!("{unit} {verb}s at {}\n", hex(target)),
            };
        }
    }
    text
}

#[test]
fn the_same_turn_as_json_and_as_written_orders_gives_the_same_findings() {
    let mut findings = 0;
    for (seed, book) in (0..seeds() / 2).zip(["battleground", "nhwc", "ladder"].into_iter().cycle()) {
        let (rng, mut sketch) = (&mut Rng::with_seed(seed), Sketch::new(""));
        sketch.scenario = random::scenario(rng, book);
        let Ok(mut battle) = sketch.battle() else { continue };
        for _ in 0..4 {
            let mut turn = random::turn(rng, &battle);
            // Nobody writes an order to go nowhere.
            for actions in turn["phases"].as_object_mut().unwrap().values_mut() {
                actions
                    .as_array_mut()
                    .unwrap()
                    .retain(|action| action["path"] != json!([]) || !action["target"].is_null());
            }
            let as_json = report(battle.clone(), "turn.json", turn.to_string().as_bytes());
            let as_text = report(battle.clone(), "turn.txt", written(&turn).as_bytes());
            assert_eq!(as_json["findings"], as_text["findings"], "seed {seed}:\n{}", written(&turn));
            findings += as_json["findings"].as_array().unwrap().len();
            battle.play("turn.json", turn.to_string().as_bytes()).unwrap();
        }
    }
    assert!(findings > 100);
}

#[test]
fn orders_as_people_save_them_read_alike() {
    let zipped = |bytes: &[u8]| {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        zip.start_file("My turn/orders.txt", zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, bytes).unwrap();
        zip.finish().unwrap().into_inner()
    };
    let variants: [Vec<u8>; 8] = [
        ORDERS.replace('\n', "\r\n").into(),
        format!("\u{feff}{ORDERS}").into(),
        format!("\u{feff}{ORDERS}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(ORDERS).0.into(),
        ORDERS.replace(' ', "\u{a0}").into(),
        ORDERS.replace("1/4e Ligne", "“1/4E LIGNE”").replace("Léger", "leger").into(),
        format!("{ORDERS}\nOn Mon, 3 Jan at 10:15, Example wrote:\n> f1 moves to 1,1\n").into(),
        zipped(ORDERS.as_bytes()),
    ];
    let clean = report(mill(), "turn.txt", ORDERS.as_bytes());
    assert_eq!(clean["events"].as_array().unwrap().len(), 8);
    for (index, bytes) in variants.iter().enumerate() {
        assert_eq!(report(mill(), "turn (1).TXT", bytes), clean, "variant {index}");
    }
}

#[test]
fn a_destination_gets_the_cheapest_path_and_the_report_shows_it() {
    let moved = &report(mill(), "turn.txt", b"f2 to 10,7")["events"][0];
    assert_eq!(moved["hexes"], json!([[6, 7], [7, 8], [8, 7], [9, 8], [10, 7]]));
    assert!(moved["text"].as_str().unwrap().contains("(9, 8)"), "{moved}");
}

#[test]
fn a_slip_is_placed_by_line_and_column_with_the_nearest_name() {
    let refusal = |text: &str| mill().play("t.txt", text.as_bytes()).unwrap_err().to_string();
    assert_eq!(
        refusal("Movement\n  move 1/4e Linge to 8,5\nf2 mvoes to 8,7"),
        "t.txt: line 2, column 8: this side knows of no unit \"1/4e Linge\"; did you mean \"1/4e Ligne\"?\n\
         t.txt: line 3, column 4: \"mvoes\" is no order; did you mean \"move\"?"
    );
    assert!(refusal("f1 to 80,5").contains("line 1, column 7"));
    assert!(refusal("Battle: Another\npass").contains("another game"));
    assert_eq!(
        refusal("result Reserve hussars routed").replace("Reserve", "Unknown"),
        refusal("result Unknown hussars routed")
    );

    let twins = Sketch::new("french a line 9 1,1 se name=Guards; french b line 9 2,2 se name=Guards");
    let ambiguous = twins.battle().unwrap().play("t.txt", b"guards to 3,3").unwrap_err();
    assert!(ambiguous.to_string().contains("may mean [a] at (1, 1) or [b] at (2, 2)"));
}

#[test]
fn the_template_is_a_pass_and_names_no_hidden_unit() {
    let template = orders_template(&mill());
    assert!(template.contains("1/4e Ligne [f1]") && !template.contains("hussars"));
    assert_eq!(report(mill(), "t.txt", template.as_bytes())["events"], json!([]));
}

#[test]
fn a_check_before_signing_is_the_same_whatever_is_hidden() {
    let mut hidden = 0;
    for (seed, book) in (0..seeds()).zip(["battleground", "nhwc", "ladder"].into_iter().cycle()) {
        let (rng, mut sketch) = (&mut Rng::with_seed(seed), Sketch::new(""));
        sketch.scenario = random::scenario(rng, book);
        let Ok(battle) = sketch.battle() else { continue };
        let (turn, side) = (random::turn(rng, &battle).to_string(), battle.state.in_hand.sender());
        let seen: Vec<_> = battle.state.knowledge[side].sightings().map(|(_, seen)| json!(seen.id)).collect();
        let units = sketch.scenario["units"].as_array_mut().unwrap();
        hidden +=
            units.extract_if(.., |unit| unit["side"] == "allied" && !seen.contains(&unit["id"])).count();
        let checked = |battle: &Battle| {
            let (after, judgement) =
                battle.dry_run(&open_file("t.json", turn.as_bytes()).unwrap(), Default::default()).unwrap();
            json!(Report::of(&after, &judgement, Reader::Side(side)).before_signing())
        };
        assert_eq!(checked(&battle), checked(&sketch.battle().unwrap()), "seed {seed}");
    }
    assert!(hidden > 100);
}

#[test]
fn what_is_written_round_the_orders_is_listed_and_never_dropped_in_silence() {
    let events =
        &report(mill(), "orders.md", b"Chasseurs folow them\nf1 to 8,5\nCheers\nTel 555,1234")["events"];
    assert_eq!(
        events[1]["text"],
        "Not read as orders: line 1, \"Chasseurs folow them\" and line 4, \"Tel 555,1234\"."
    );
    assert!(mill().play("t.txt", b"f1 to 8,5\nCheers\nPS: also unlimber the battery").is_err());
    assert!(mill().play("t.txt", b"f1 to 8.5").unwrap_err().to_string().contains("expected a hex"));
    assert!(open_file("orders.md", b"f1 to 8,5").unwrap().kind.holds_orders());
}
