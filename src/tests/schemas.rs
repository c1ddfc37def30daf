//! The JSON Schemas, held against what the readers take.

use clap::ValueEnum;
use fastrand::Rng;
use serde_json::{Value, json};

use super::random;
use super::sketch::Sketch;
use crate::record::Format;
use crate::ruling::{Reader, Report};

fn validator(format: Format) -> impl Fn(&Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", format.schema()).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    move |value| schemas.validate(value, index).map_err(|error| format!("{error:#}"))
}

#[test]
fn the_schema_files_are_what_the_types_generate() {
    for format in Format::value_variants() {
        super::check_generated(&format!("schemas/{format}.json"), &format!("{:#}\n", format.schema()));
    }
}

#[test]
fn what_the_readers_take_and_the_reports_say_fits_the_schemas() {
    let [scenario, turn, report] = [Format::Scenario, Format::Turn, Format::Report].map(validator);
    scenario(&super::import::ford()).unwrap();
    let mut files = super::ford::Files::edited("Maps", "w r", "w ?");
    files.0.insert("Data", super::ford::text("fuzz/seeds/Ford.pdt"));
    scenario(&super::ford::json(&files.import("Ford.scn", &super::ford::start()))).unwrap();
    for seed in 0..8 {
        let (rng, mut sketch) = (&mut Rng::with_seed(seed), Sketch::new(""));
        sketch.scenario = random::scenario(rng, "nhwc");
        let Ok(mut battle) = sketch.battle() else { continue };
        scenario(&sketch.scenario).unwrap();
        let file = random::turn(rng, &battle);
        turn(&file).unwrap();
        let judgement = battle.play("turn.json", file.to_string().as_bytes()).unwrap();
        Reader::ALL
            .iter()
            .for_each(|reader| report(&json!(Report::of(&battle, &judgement, *reader))).unwrap());
    }
    let misspelt = json!({"do": "face", "unit": "b", "facing": "e", "facng": "e"});
    assert!(turn(&json!({"turn": 1, "side": "a", "phases": {"movement": [misspelt]}})).is_err());
}

/// A reader lists the fields that it knows when it meets a strange one.
#[test]
fn the_schemas_have_every_field_that_the_readers_know() {
    let lacks = |refusal: String, schema: &Value| -> Vec<String> {
        let known = refusal.split_once("unknown field; expected ").unwrap_or_else(|| panic!("{refusal}")).1;
        let names = known.lines().next().unwrap().split([',', ' ']).filter(|name| !["", "or"].contains(name));
        names.filter(|name| schema["properties"].get(name).is_none()).map(String::from).collect()
    };
    let (scenario, turn) = (Format::Scenario.schema(), Format::Turn.schema());
    let places = [
        ("", &scenario),
        ("/clock", &scenario["$defs"]["Clock"]),
        ("/map", &scenario["$defs"]["Map"]),
        ("/units/0", &scenario["$defs"]["Unit"]),
    ];
    for (pointer, schema) in places {
        let mut sketch = Sketch::new("french b line 600 20,20 se");
        sketch.scenario.pointer_mut(pointer).unwrap()["zzzzzzzzzzzz"] = json!(1);
        assert_eq!(lacks(sketch.battle().err().unwrap().to_string(), schema), [""; 0]);
    }
    for action in turn["$defs"]["Action"]["oneOf"].as_array().unwrap() {
        let mut sketch = Sketch::new("french b line 600 20,20 se; > french");
        sketch.turns[0]["phases"]["movement"] =
            json!([{"do": action["properties"]["do"]["enum"][0], "zzzzzzzzzzzz": 1}]);
        assert_eq!(lacks(sketch.try_reports("umpire").unwrap_err().to_string(), action), [""; 0]);
    }
}

#[test]
fn the_table_schemas_take_the_examples_and_refuse_another_books_fields() {
    let [scenario, turn] = [Format::TableScenario, Format::TableTurn].map(validator);
    for name in ["the-crossroads", "the-long-column", "the-windmill"] {
        let mut example: Value =
            super::ford::text(&format!("examples/{name}/scenario.json")).parse().unwrap();
        scenario(&example).unwrap();
        example["units"][0]["rating"] = json!(1);
        example["units"][0]["points"] = json!(1);
        assert!(scenario(&example).is_err());
    }
    let file =
        |order: Value| json!({"format": 1, "turn": 1, "side": "french", "phases": {"manoeuvre": [order]}});
    turn(&file(json!({"unit": "f1", "do": "move", "steps": [{"forward": 2}, {"to": [1, 2]}, "contact"]})))
        .unwrap();
    turn(&file(json!({"unit": "f1", "do": "result", "loses": 2, "state": "routed"}))).unwrap();
    assert!(turn(&file(json!({"unit": "f1", "do": "move", "path": [[1, 2]]}))).is_err());
}
