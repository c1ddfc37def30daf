//! The made-up files of `examples/import`, as text that a test can edit, import and play.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::engine::built_in_rulebook;
use crate::hexgame::files::read_scenario;
use crate::hexgame::play::Battle;
use crate::hexgame::wds::{self, FileSource, Import, Options};
use crate::input::{Refusal, decode};

pub fn text(path: &str) -> String {
    decode(&std::fs::read(path).unwrap()).into_owned()
}

/// The Allies are to move, at 09:30 in turn 1.
pub fn start() -> String {
    text("examples/import/Scenarios/Ford.scn")
}

/// The Allies have moved and handed over.
pub fn moved() -> String {
    text("examples/import/Saves/turn-1-allied.btl")
}

/// Fails if the text to change is not there.
pub fn edit(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "no {from:?}");
    text.replace(from, to)
}

/// `clock` is the hour, minute, side, phase and turn.
pub fn at(position: &str, clock: &str) -> String {
    let line = position.lines().find(|line| line.starts_with("1811 5 3 ")).unwrap();
    edit(position, line, &format!("1811 5 3 {clock} 20"))
}

pub fn mailed(first: &str, rest: &str) -> String {
    format!("----- PEM Header -----\n1 0 -1 -1\n{first}----- PEM Middle -----\n{rest}")
}

/// The files that the scenario names, by the folder that the game keeps each in.
pub struct Files(pub BTreeMap<&'static str, String>);

impl FileSource for Files {
    fn fetch(&self, _: &str, folder: &str) -> Option<Result<Vec<u8>, Refusal>> {
        self.0.get(folder).map(|text| Ok(text.clone().into_bytes()))
    }

    fn lacks(&self, _: &str) -> String {
        "is missing".into()
    }
}

impl Files {
    pub fn usual() -> Self {
        let oob = text("examples/import/OOBs/Ford.oob");
        Self([("OOBs", oob), ("Maps", text("examples/import/Maps/Ford.map"))].into())
    }

    pub fn edited(folder: &'static str, from: &str, to: &str) -> Self {
        let mut files = Self::usual();
        files.0.insert(folder, edit(&files.0[folder], from, to));
        files
    }

    pub fn import_with(&self, name: &str, position: &str, options: Options) -> Result<Import, Refusal> {
        let options = Options { rulebook: "battleground".into(), ..options };
        wds::import((name, position.as_bytes()), self, &options, &mut Vec::new())
    }

    pub fn import(&self, name: &str, position: &str) -> Import {
        self.import_with(name, position, Options::default()).unwrap()
    }
}

pub fn json(import: &Import) -> Value {
    import.scenario.parse().unwrap()
}

pub fn has_note(import: &Import, words: &str) -> bool {
    import.notes.iter().any(|note| note.contains(words))
}

pub fn begin(import: &Import) -> Battle {
    let scenario = read_scenario("scenario", import.scenario.as_bytes()).unwrap();
    Battle::begin(scenario, built_in_rulebook("", "battleground").unwrap())
}

pub fn battle() -> Battle {
    begin(&Files::usual().import("Ford.scn", &start()))
}
