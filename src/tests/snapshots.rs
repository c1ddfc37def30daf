//! Every reader's reports on the examples and on seeded battles, held to the files in `snapshots/`.
//!
//! A change that should alter no report must leave those files as they are.

use fastrand::Rng;
use serde_json::Value;

use super::saves::save_after;
use super::sketch::{Sketch, source};
use super::{check_stored, random};
use crate::engine::{AnyBattle, begin, built_in_rulebook, named_book};
use crate::hexgame::open_file;
use crate::hexgame::play::{PassedOn, Sending};
use crate::input::sha256;
use crate::ruling::Reader;
use crate::service::{EXAMPLE_SAVES, example};

/// Each report as text, with a hash of its JSON, which holds more.
fn check(name: &str, mut battle: AnyBattle, files: Vec<(String, Vec<u8>)>) {
    let mut page = String::new();
    for (file, bytes) in files {
        let contents = open_file(&file, &bytes).unwrap();
        let passed_on = if contents.kind.is_save() { PassedOn::Judged } else { PassedOn::Nothing };
        let sending = Sending { passed_on, ..Sending::default() };
        for report in battle.judge(&contents, sending, Some("seed"), &Reader::ALL).unwrap().reports {
            let hash = sha256(serde_json::to_vec(&report).unwrap());
            page += &format!("=== {file}, {}, {hash:.12}\n{report}\n", report.view);
        }
    }
    check_stored(&format!("src/tests/snapshots/{name}.txt"), &page);
}

fn open(scenario: &str) -> AnyBattle {
    let book = named_book("scenario", scenario.as_bytes()).unwrap();
    begin("scenario", scenario.as_bytes(), built_in_rulebook("scenario", &book).unwrap().into()).unwrap()
}

#[test]
fn the_examples_read_as_they_did() {
    let saves = EXAMPLE_SAVES.iter().map(|save| (save.name.into(), save.bytes.into()));
    check("nirgendorf", open(&example("nirgendorf").unwrap().scenario().unwrap()), saves.collect());
    for name in ["the-mill-at-dusk", "the-crossroads", "the-long-column", "the-windmill"] {
        let folder = std::fs::read_dir(format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let read = |entry: std::fs::DirEntry| {
            (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
        };
        let mut files: Vec<_> = folder.map(|entry| read(entry.unwrap())).collect();
        files.retain(|(file, _)| {
            file.starts_with("move-") || file.starts_with("turn-") && file.ends_with(".json")
        });
        files.sort();
        check(name, open(&example(name).unwrap().scenario().unwrap()), files);
    }
}

#[test]
fn careless_battles_read_as_they_did() {
    for (seed, book) in [(1, "battleground"), (2, "nhwc")] {
        let rng = &mut Rng::with_seed(seed);
        let mut sketch = Sketch::new("");
        sketch.scenario = random::scenario_for_saves(rng, book);
        let mut played = sketch.battle().unwrap();
        let (mut orders, mut saves) = (Vec::new(), Vec::new());
        for number in 1..=2 {
            let turn: Value = random::turn(rng, &played);
            saves.push((format!("{number}.bte"), save_after(&played, &turn).unwrap().into()));
            orders.push((format!("{number}.json"), turn.to_string().into()));
            played.play("turn.json", turn.to_string().as_bytes()).unwrap();
        }
        check(&format!("{book}-by-orders"), open(&sketch.scenario.to_string()), orders);
        sketch.scenario["source"] = source();
        check(&format!("{book}-by-saves"), open(&sketch.scenario.to_string()), saves);
    }
}
