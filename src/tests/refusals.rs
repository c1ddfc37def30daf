//! Bad input gets every fault at once, each with its place, and never a panic.

use serde_json::{Value, json};

use super::random;
use super::sketch::Sketch;
use crate::hexgame::files::read_scenario;
use crate::input::Refusal;

const BATTLE: &str = "fog; at 23:00; french b1 line 600 20,20 se; french g1 limbered 6 20,19 se
    allied e1 line 600 20,22 nw; allied hidden line 600 5,5 nw";

fn lines(refusal: Refusal) -> Vec<String> {
    refusal.to_string().lines().map(String::from).collect()
}

fn refusal_of(turn: &str) -> Vec<String> {
    let mut battle = Sketch::new(BATTLE).battle().unwrap();
    let before = json!(battle.state);
    let refusal = battle.play("t.json", turn.as_bytes()).unwrap_err();
    assert_eq!(json!(battle.state), before);
    lines(refusal)
}

#[test]
fn a_turn_file_gets_all_its_faults_at_once() {
    let turn = r#"{"turn": 2, "side": "french", "phases": {
        "movement": [
            {"do": "move", "unit": "b1", "path": [[20, 21], [20, 23]], "facng": "e"},
            {"do": "move", "unit": "e1", "path": [[20, 99]]},
            {"do": "form", "unit": "g1", "formation": "square"},
            {"do": "march", "unit": "g1"},
            {"do": "face", "unit": "e1x", "facing": "e"},
            {"do": "fire", "units": ["b1"], "target": [20, 22]}],
        "defensive_fire": [{"do": "restack", "unit": "b1"}]}}"#;
    let expected = [
        r#"t.json: phases.movement[0].facng: unknown field; did you mean "facing"?"#,
        "t.json: phases.movement[1].path[0]: (20, 99) is off the map, which runs from (0, 0) to (41, 41)",
        r#"t.json: phases.movement[3].do: expected move, face, form, detach, rejoin, restack, fire, charge, melee, result, arrive, surrender, escort or exit, found "march""#,
        r#"t.json: phases.movement[5]: "fire" belongs in the offensive_fire or defensive_fire phase"#,
        "t.json: turn: this file is for turn 2, but the game is at turn 1",
        "t.json: phases.movement[0].path[1]: (20, 23) is not next to (20, 21), the hex before it",
        r#"t.json: phases.movement[2].formation: "g1" (artillery) can form limbered or unlimbered, but not square"#,
        r#"t.json: phases.movement[4].unit: this side knows of no unit "e1x"; did you mean "e1"?"#,
        "t.json: phases.defensive_fire: this move may hold only movement, offensive_fire, charge or melee",
    ];
    assert_eq!(refusal_of(turn), expected);
}

#[test]
fn each_senseless_order_has_its_own_cause() {
    let causes = [
        ("move e1 20,23", "\"e1\" is an enemy unit"),
        ("move hidden 5,6", "this side knows of no unit \"hidden\""),
        ("move b1 20,20 20,21", "a path lists only the hexes entered"),
        ("detach b1 as=g1 50", "the id \"g1\" is already in use"),
        ("detach b1 as=s 601", "\"b1\" has only 600 men"),
        ("detach g1 as=s 2", "only infantry and cavalry make detachments"),
        (
            "detach b1 as=s 50; move s 20,21; rejoin s",
            "\"s\" stands at (20, 21), and its parent \"b1\" at (20, 20)",
        ),
        ("rejoin b1", "has no parent"),
        ("result b1 0; move b1 20,21", "\"b1\" is no longer on the map"),
        ("result e1 captured", "only an enemy wagon"),
        ("result b1", "a result needs strength"),
        ("charge b1 target=20,22", "(20, 22) is not next to (20, 20), where the charge ends"),
        ("melee b1+b1 20,21", "is listed twice"),
        ("fire b1 20,20", "is the hex that \"b1\" stands in"),
    ];
    for (orders, cause) in causes {
        let faults = refusal_of(&Sketch::new(&format!("> french; {orders}")).turns[0].to_string());
        assert!(faults.len() == 1 && faults[0].contains(cause), "{orders}: {faults:?}");
    }
}

#[test]
fn a_file_that_is_not_a_turn_says_so() {
    let causes = [
        (" \n", "t.json: the file is empty"),
        ("[]", "t.json: expected an object in { }, found a list of 0"),
        (
            "{\"turn\": 1,\n“side”: 2}",
            "t.json: line 2, column 1: this is not valid JSON: key must be a string; this line has curly quotes, and JSON needs straight ones",
        ),
        (r#"{"map": {}, "units": []}"#, "t.json: this is a scenario, not a turn file"),
        (
            r#"{"format": 2, "turn": 1, "side": "french", "phases": {}}"#,
            "t.json: format: expected 1, the only format that this arbiter reads, found 2",
        ),
        (
            r#"{"turn": 1, "side": "french", "phases": {"melee": [], "melee": []}}"#,
            "t.json: phases.melee: this is given twice, and one of the two would be lost",
        ),
        (
            r#"{"turn": 1, "side": "allied", "phases": {}}"#,
            r#"t.json: side: this file is from "allied", but the move is with "french""#,
        ),
    ];
    for (text, cause) in causes {
        assert_eq!(refusal_of(text), [cause]);
    }
}

#[test]
fn a_scenario_gets_all_its_faults_at_once() {
    let mut scenario = Sketch::new(BATTLE).scenario;
    scenario["clock"]["nightfall"] = json!("8 pm");
    scenario["map"]["terrain"] = json!({"wood": [[1, 1]], "marsh": [[2, 2]], "rough": [[2, 2]]});
    scenario["units"][0]["formation"] = json!("limbered");
    scenario["units"][1]["strength"] = json!("6");
    scenario["units"][2]["at"] = json!([20, 20]);
    scenario["units"][3]["id"] = json!("b1");
    scenario["parameters"] = json!({"sight": {"nigth": 2}});
    let expected = [
        r#"s.json: clock.nightfall: expected a 24-hour time such as 20:00, found "8 pm""#,
        r#"s.json: map.terrain.wood: expected clear, field, woods, orchard, village, building, chateau, marsh, rough, water or blocked, found "wood"; did you mean "woods"?"#,
        r#"s.json: map.terrain.rough[0]: (2, 2) is already listed under "marsh""#,
        r#"s.json: units[0].formation: expected line, column, square or skirmish for infantry, found "limbered""#,
        r#"s.json: units[1].strength: expected a whole number from 1 to 100000, found the text "6""#,
        "s.json: units[2]: (20, 20) already holds units of the other side",
        r#"s.json: units[3].id: another unit already has the id "b1""#,
        r#"s.json: parameters.sight.nigth: unknown field; did you mean "night"?"#,
    ];
    assert_eq!(lines(read_scenario("s.json", scenario.to_string().as_bytes()).unwrap_err()), expected);
}

/// Replaces one value, anywhere in the document, with something awkward.
fn spoil(rng: &mut fastrand::Rng, value: &mut Value) {
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if !children.is_empty() && rng.u8(..12) > 0 {
        let child = rng.choice(children).unwrap();
        return spoil(rng, child);
    }
    let awkward = json!([
        null,
        true,
        0,
        1,
        7,
        -1,
        0.5,
        1e300,
        u64::MAX,
        i32::MAX,
        "",
        "\u{0}",
        "f0-0",
        "a0-0",
        "result",
        [],
        {},
        [0, 0],
        [[]]
    ]);
    *value = random::pick(rng, awkward.as_array().unwrap());
}

#[test]
fn spoiled_files_are_played_or_refused_with_a_cause() {
    let (mut played, mut refused) = (0, 0);
    for seed in 0..300 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut sketch = Sketch::new("");
        sketch.scenario = random::scenario(rng, if seed % 4 < 2 { "battleground" } else { "nhwc" });
        sketch.turns = vec![random::turn(rng, &sketch.battle().unwrap())];
        spoil(rng, if seed % 2 == 0 { &mut sketch.scenario } else { &mut sketch.turns[0] });
        match sketch.try_reports("umpire") {
            Ok(_) => played += 1,
            Err(refusal) => {
                assert!(!refusal.to_string().contains("could not be read"), "seed {seed}: {refusal}");
                refused += 1;
            }
        }
    }
    assert!(played > 10 && refused > 100, "{played} played, {refused} refused");
}
