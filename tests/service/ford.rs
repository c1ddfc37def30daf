//! The made-up battle of `examples/import`, and saves of it as a game by email would write them.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::harness::*;

/// As the Allies' first move leaves it.
pub const BTL: &str = include_str!("../../examples/import/Saves/turn-1-allied.btl");
const MAIL_HEADING: &str = "----- PEM Header -----\n1 0 -1 -1\n";
pub const ENCRYPTED: &[u8] = b"\x8f\x02\xe1 nothing here can be read \xff\x00";

pub fn scenario() -> Value {
    succeed(arbiter().args(["import", "examples/import/Scenarios/Ford.scn"])).parse().unwrap()
}

pub fn game(server: &Server, terms: Value) -> [Player; 2] {
    server.seat(json!({"scenario": scenario(), "terms": terms}), ["allied", "french"])
}

/// The same position as a `.bte` with encryption off, with the game's own line ends.
pub fn mailed(btl: &str) -> Vec<u8> {
    format!("{MAIL_HEADING}{btl}").replace('\n', "\r\n").into()
}

/// The French answer, in which nothing moves.
pub fn second_move(first: &str) -> String {
    first.replace("1811 5 3 9 30 0 0 1 20", "1811 5 3 9 45 1 0 2 20")
}

/// The battle begun after dark with the hussars beside the French skirmishers, and a save in which they attack.
pub fn night_attack() -> (Value, Vec<u8>) {
    let mut scenario = scenario();
    scenario["clock"]["nightfall"] = "09:00".into();
    scenario["assumed"] = json!([]);
    let units = scenario["units"].as_array_mut().unwrap();
    units.iter_mut().find(|unit| unit["id"] == "2.1.2").unwrap()["at"] = json!([4, 1]);
    let save = BTL.replace("300 0 0 262144 2 0", "300 0 0 262144 4 1").replace("16 4 100", "16 4 60");
    (scenario, mailed(&save))
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn send(server: &Server, player: &Player, files: &[(&str, &[u8])]) -> Answer {
    server.send(&server.envelope(player, files, json!({})))
}
