//! `import`: finds a scenario's other files, and prints what they make.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use chrono::NaiveTime;

use super::{book_files, json, print, read};
use crate::hexgame::files::read_flags;
use crate::hexgame::wds::{self, ALLIED, FRENCH, Options};
use crate::input::Refusal;

#[derive(clap::Args)]
pub struct Import {
    /// The game's .scn file, or a .bte or .btl saved with encryption off. Its .oob, .map and .pdt are looked for beside it, and in ../OOBs, ../Maps and ../Data
    file: PathBuf,
    #[arg(long, value_name = "NAME", default_value = "battleground")]
    rulebook: String,
    /// For typed orders: one file a side a turn, or three with the other side's defensive fire between
    #[arg(long, value_parser = ["turns", "phases"], default_value = "turns")]
    play: String,
    /// Let each side know where every unit is
    #[arg(long)]
    no_fog: bool,
    /// When night ends [default: the .pdt's, or 05:00]
    #[arg(long, value_name = "HH:MM", value_parser = time_of_day)]
    first_light: Option<NaiveTime>,
    /// When night begins [default: the .pdt's, or 20:00]
    #[arg(long, value_name = "HH:MM", value_parser = time_of_day)]
    nightfall: Option<NaiveTime>,
    /// The length of a day turn [default: the .pdt's, or 15]
    #[arg(long, value_name = "N")]
    day_minutes: Option<u32>,
    /// The length of a night turn [default: the .pdt's, or 60]
    #[arg(long, value_name = "N")]
    night_minutes: Option<u32>,
    /// Change one of the scenario's parameters, such as movement.allowance.infantry=12. May be repeated
    #[arg(long, value_name = "PATH=VALUE", value_parser = assignment)]
    set: Vec<(String, serde_json::Value)>,
    /// A nation of the order of battle that fights for the French. May be repeated
    #[arg(long, value_name = "NATION")]
    french_ally: Vec<String>,
    /// The side that opens each turn, for a save made in mid-battle [default: what the save shows, or the side to move]
    #[arg(long, value_name = "SIDE", value_parser = [FRENCH, ALLIED])]
    moves_first: Option<String>,
    /// The meanings of the counters' flags, as exported from an earlier game
    #[arg(long, value_name = "FILE")]
    flags: Option<PathBuf>,
    /// Give no warning if the .map cannot be found, and open, level ground is used
    #[arg(long)]
    blank_map: bool,
}

impl Import {
    pub fn run(self) -> Result<ExitCode> {
        let import = self.convert()?;
        print(json::ascii(import.scenario)?)?;
        for note in import.notes {
            eprintln!("{note}");
        }
        Ok(ExitCode::SUCCESS)
    }

    fn convert(self) -> Result<wds::Import, Refusal> {
        if book_files::open("arbiter import", &self.rulebook)?.table.is_some() {
            let cause = "this book is for a measured table, and the game's files are played on hexes";
            return Err(Refusal::of("arbiter import", "--rulebook", cause));
        }
        let flags = match &self.flags {
            Some(path) => read_flags(&path.to_string_lossy(), &read(path)?)?,
            None => Default::default(),
        };
        let options = Options {
            rulebook: self.rulebook,
            by_phases: self.play == "phases",
            no_fog: self.no_fog,
            expects_no_map: self.blank_map,
            allies_first: self.moves_first.map(|side| side == ALLIED),
            first_light: self.first_light,
            nightfall: self.nightfall,
            day_minutes: self.day_minutes,
            night_minutes: self.night_minutes,
            french_allies: self.french_ally,
            parameters: self.set,
            flags,
        };
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let mut warnings = Vec::new();
        let import = wds::import((&name, &read(&self.file)?), &Beside(&self.file), &options, &mut warnings);
        for warning in warnings {
            eprintln!("{warning}");
        }
        import
    }
}

/// Looks for a scenario's other files beside it, and then in the game's own folders.
struct Beside<'a>(&'a Path);

impl wds::FileSource for Beside<'_> {
    fn fetch(&self, name: &str, folder: &str) -> Option<Result<Vec<u8>, Refusal>> {
        let here = std::path::absolute(self.0).ok()?.parent()?.to_owned();
        let path = match entry(&here, name) {
            Some(beside) => beside,
            None => entry(&entry(&here.join(".."), folder)?, name)?,
        };
        Some(read(&path))
    }

    fn lacks(&self, folder: &str) -> String {
        format!("is neither beside this file nor in ../{folder}")
    }
}

/// The folder's entry of this name, in any letter case, as Windows would find it. An exact match comes first.
fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let names = std::fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name());
    let matches = names.filter(|found| found.to_string_lossy().to_lowercase() == name.to_lowercase());
    matches.min_by_key(|found| (found != name, found.clone())).map(|found| folder.join(found))
}

fn time_of_day(text: &str) -> Result<NaiveTime, &'static str> {
    NaiveTime::parse_from_str(text, "%H:%M").map_err(|_| "expected a 24-hour time such as 20:00")
}

fn assignment(text: &str) -> Result<(String, serde_json::Value), &'static str> {
    let expected = "expected a path and a value, such as sight.night=2";
    let (path, value) = text.split_once('=').ok_or(expected)?;
    Ok((path.trim().into(), serde_json::from_str(value).map_err(|_| expected)?))
}
