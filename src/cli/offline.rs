//! `check` and `rules`: the engine with no server.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use super::{print, read};
use crate::engine::{Battle, BookRule, Level, Rulebook};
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
    let book = Rulebook::built_in(&file, &scenario.rulebook)?;
    Ok(Battle::begin(scenario, book))
}

#[derive(clap::Args)]
pub struct Rules {
    /// The book's name, such as battleground
    rulebook: String,
    /// Print an array with one object for each rule
    #[arg(long)]
    json: bool,
}

impl Rules {
    pub fn run(self) -> Result<ExitCode> {
        let book = Rulebook::built_in("arbiter rules", &self.rulebook)?;
        let mut out = Vec::new();
        if self.json {
            let entry = |entry: &BookRule| {
                json!({
                    "rule": entry.rule.id,
                    "clause": entry.clause,
                    "level": entry.level,
                    "common": entry.is_common(),
                    "explanation": book.explain(entry),
                    "settings": entry.settings,
                })
            };
            writeln!(out, "{:#}", book.rules.iter().map(entry).collect::<serde_json::Value>())?;
        } else {
            list(&book, &mut out)?;
        }
        print(String::from_utf8_lossy(&out))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn list(book: &Rulebook, out: &mut impl Write) -> Result<()> {
    let (common, own): (Vec<_>, Vec<_>) = book.rules.iter().partition(|entry| entry.is_common());
    let indented = textwrap::Options::new(78).initial_indent("    ").subsequent_indent("    ");
    let describe = |entry: &BookRule| {
        let clause = if entry.is_common() { String::new() } else { format!(", clause {}", entry.clause) };
        let level =
            if entry.level == Level::Violation { String::new() } else { format!(" ({})", entry.level) };
        format!("\n{}{clause}{level}\n{}\n", entry.rule.id, textwrap::fill(&book.explain(entry), &indented))
    };
    write!(
        out,
        "{}: {} rules\n{}",
        book.title,
        own.len(),
        own.into_iter().map(describe).collect::<String>()
    )?;
    if !book.missing.is_empty() {
        writeln!(out, "\n\nMissing from the club's text, so not judged\n")?;
    }
    for (clause, subject) in &book.missing {
        writeln!(out, "clause {clause}: {subject}")?;
    }
    write!(out, "\n\nIn every book\n{}", common.into_iter().map(describe).collect::<String>())?;
    Ok(())
}
