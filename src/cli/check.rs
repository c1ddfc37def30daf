//! `check`: the engine with no server.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use super::{books, print, read};
use crate::engine::Battle;
use crate::formats::{Refusal, one_of, read_scenario};
use crate::report::{Reader, Report};

#[derive(clap::Args)]
pub struct Check {
    scenario: PathBuf,
    /// Turn files, in the order of play. With none, only the scenario is checked
    #[arg(value_name = "TURN")]
    turns: Vec<PathBuf>,
    /// Print an array with one report for each file
    #[arg(long)]
    json: bool,
    /// Whose view to print: a side's name, umpire or public
    #[arg(long = "as", value_name = "SIDE", default_value = "umpire")]
    reader: String,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let mut battle = open(&self.scenario)?;
        let sides = &battle.scenario.sides;
        let Some(reader) = Reader::named(&self.reader, sides) else {
            anyhow::bail!(
                "--as takes {}, not \"{}\"",
                one_of(Reader::ALL.map(|reader| reader.name(sides))),
                self.reader
            );
        };
        let mut reports = Vec::new();
        for path in &self.turns {
            let judgement = battle.play(&path.to_string_lossy(), &read(path)?)?;
            let report = Report::of(&battle, &judgement, reader);
            if !self.json {
                print(format_args!("{}{report}", if reports.is_empty() { "" } else { "\n\n" }))?;
            }
            reports.push(report);
        }
        if self.json {
            print(format_args!("{}\n", serde_json::to_string_pretty(&reports)?))?;
        } else if self.turns.is_empty() {
            print(format_args!("\"{}\" is a sound scenario.\n", battle.scenario.title))?;
        }
        Ok(u8::from(reports.iter().any(Report::has_violation)).into())
    }
}

fn open(path: &Path) -> Result<Battle, Refusal> {
    let file = path.to_string_lossy();
    let scenario = read_scenario(&file, &read(path)?)?;
    let book = books::open(&file, &scenario.rulebook, books::folder_of(path))?;
    Ok(Battle::begin(scenario, book))
}
