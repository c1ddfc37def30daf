//! The scenarios that come with the program.

use crate::hexgame::wds::{self, Options};
use crate::input::Refusal;
use crate::service::{Error, Result};

#[derive(Clone, Copy)]
pub struct Example {
    pub name: &'static str,
    pub title: &'static str,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Json(&'static str),
    /// Imported from [`EXAMPLE_BATTLE`].
    GameFiles,
}

/// One of an example's files.
#[derive(Clone, Copy)]
pub struct ExampleFile {
    pub name: &'static str,
    pub bytes: &'static [u8],
}

macro_rules! json_example {
    ($name:literal, $title:literal) => {
        Example {
            name: $name,
            title: $title,
            source: Source::Json(include_str!(concat!("../../../examples/", $name, "/scenario.json"))),
        }
    };
}

macro_rules! game_files {
    ($($folder:literal / $name:literal),*) => {
        [$(ExampleFile {
            name: $name,
            bytes: include_bytes!(concat!("../../../examples/nirgendorf/", $folder, "/", $name)),
        }),*]
    };
}

pub const EXAMPLES: [Example; 5] = [
    Example { name: "nirgendorf", title: "The night at Nirgendorf", source: Source::GameFiles },
    json_example!("the-mill-at-dusk", "The mill at dusk"),
    json_example!("the-crossroads", "The crossroads"),
    json_example!("the-long-column", "The long column"),
    json_example!("the-windmill", "The windmill"),
];

/// The scenario, then the files that it names.
pub const EXAMPLE_BATTLE: [ExampleFile; 4] = game_files![
    "Scenarios" / "Nirgendorf.scn",
    "OOBs" / "Nirgendorf.oob",
    "Maps" / "Nirgendorf.map",
    "Data" / "Nirgendorf.pdt"
];

/// In the order of play.
pub const EXAMPLE_SAVES: [ExampleFile; 15] = game_files![
    "Saves" / "01-french.bte",
    "Saves" / "02-allied.bte",
    "Saves" / "03-french.bte",
    "Saves" / "04-allied.bte",
    "Saves" / "05-french.bte",
    "Saves" / "06-allied.bte",
    "Saves" / "07-french.bte",
    "Saves" / "08-allied.bte",
    "Saves" / "09-french.bte",
    "Saves" / "10-allied.bte",
    "Saves" / "11-french.bte",
    "Saves" / "12-allied.bte",
    "Saves" / "13-french.bte",
    "Saves" / "14-allied.bte",
    "Saves" / "15-french.bte"
];

macro_rules! turn_files {
    ($($name:literal),*) => {
        [$(ExampleFile {
            name: $name,
            bytes: include_bytes!(concat!("../../../examples/the-mill-at-dusk/", $name)),
        }),*]
    };
}

const MILL_MOVES: [ExampleFile; 6] = turn_files![
    "turn-1-french.json",
    "turn-1-prussian.json",
    "turn-2-french.json",
    "turn-2-prussian.json",
    "turn-3-french.json",
    "turn-3-prussian.json"
];

/// In the order of play. Only the examples on a hex map have them here, since a table's moves turn on its dice.
pub fn example_moves(name: &str) -> Result<&'static [ExampleFile]> {
    match name {
        "nirgendorf" => Ok(&EXAMPLE_SAVES),
        "the-mill-at-dusk" => Ok(&MILL_MOVES),
        _ => Err(Error::NotFound("There is no such example on a hex map.".into())),
    }
}

impl Example {
    pub fn is_on_table(&self) -> bool {
        let has_table = |scenario: serde_json::Value| scenario.get("table").is_some();
        matches!(self.source, Source::Json(text) if text.parse().is_ok_and(has_table))
    }

    /// As JSON.
    pub fn scenario(&self) -> Result<String> {
        match self.source {
            Source::Json(text) => Ok(text.into()),
            Source::GameFiles => Ok(import_battle()?),
        }
    }
}

pub fn example(name: &str) -> Result<Example> {
    let found = EXAMPLES.into_iter().find(|example| example.name == name);
    found.ok_or_else(|| Error::NotFound("There is no such example.".into()))
}

pub fn example_file(name: &str) -> Result<ExampleFile> {
    let found = EXAMPLE_BATTLE.into_iter().chain(EXAMPLE_SAVES).find(|file| file.name == name);
    found.ok_or_else(|| Error::NotFound("The example has no such file.".into()))
}

struct BuiltIn;

impl wds::FileSource for BuiltIn {
    fn fetch(&self, name: &str, _: &str) -> Option<Result<Vec<u8>, Refusal>> {
        example_file(name).ok().map(|file| Ok(file.bytes.into()))
    }

    fn lacks(&self, _: &str) -> String {
        "is not among the example's files".into()
    }
}

fn import_battle() -> Result<String, Refusal> {
    let options = Options { rulebook: "battleground".into(), ..Options::default() };
    let [scn, ..] = EXAMPLE_BATTLE;
    Ok(wds::import((scn.name, scn.bytes), &BuiltIn, &options, &mut Vec::new())?.scenario)
}
