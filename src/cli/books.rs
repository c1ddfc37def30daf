//! `rules` and `explain`, and finding a club's book on disk.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::{cases, read, say};
use crate::engine::{built_in_rulebook, read_rulebook};
use crate::input::{Refusal, nearest, printable};
use crate::rulebook::{Rulebook, reference};

/// A built-in book by its name, or a club's by its path from `folder`. `file` is what asked for it.
pub fn open(file: &str, name: &str, folder: &Path) -> Result<Rulebook, Refusal> {
    let path = folder.join(name);
    if Rulebook::is_built_in(name) || !(path.is_file() || name.contains(['/', '\\', '.'])) {
        return built_in_rulebook(file, name);
    }
    let beside = |name: &str, user: &str| {
        let path = folder_of(Path::new(user)).join(name);
        Some((path.to_string_lossy().into_owned(), read(&path).ok()?))
    };
    read_rulebook(&path.to_string_lossy(), &read(&path)?, &beside)
}

/// Says which rules can never apply. `sides` are those of a battle.
pub fn warn(book: &Rulebook, sides: Option<&[String; 2]>) {
    book.warnings(sides).iter().for_each(|warning| eprintln!("Warning: {}", printable(warning)));
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The text to send to a server, which cannot look for other files that the book extends.
pub fn portable(book: &Rulebook) -> String {
    match read_rulebook("", &book.source, &|_, _| None) {
        Ok(_) => crate::input::decode(&book.source).into(),
        Err(_) => book.to_toml(),
    }
}

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Rules {
    #[command(subcommand)]
    action: Option<Action>,
    /// battleground, nhwc, wtga, lpe, ddwg, or the path of a club's TOML file
    #[arg(required = true)]
    rulebook: Option<String>,
    /// Print an array with one object for each rule
    #[arg(long)]
    json: bool,
    /// Print a page for a club's website
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the names that a club's own rules may use
    Vocabulary,
    /// Run the cases written beside a book. Exits 0 if all pass, 1 if any fails
    Test {
        book: String,
        /// [default: BOOK with .cases.toml in place of .toml]
        cases: Option<PathBuf>,
    },
}

impl Rules {
    pub fn run(self) -> Result<ExitCode> {
        if let Some(Action::Vocabulary) = self.action {
            return say(crate::hexgame::rules::vocabulary());
        }
        if let Some(Action::Test { book, cases }) = self.action {
            let cases = cases.unwrap_or_else(|| Path::new(&book).with_extension("cases.toml"));
            return cases::run(open("arbiter rules", &book, Path::new(""))?, &cases);
        }
        let book = open("arbiter rules", &self.rulebook.unwrap_or_default(), Path::new(""))?;
        warn(&book, None);
        say(match (self.json, self.markdown) {
            (true, _) => super::json::pretty(&Vec::from_iter(book.rules.iter().map(reference::as_json)))?,
            (_, true) => reference::as_markdown(&book),
            _ => reference::as_text(&book),
        })
    }
}

#[derive(clap::Args)]
pub struct Explain {
    /// The rule's id, such as night-movement
    rule: String,
    /// A book's name or path [default: each built-in book that has the rule]
    #[arg(long, value_name = "BOOK")]
    rulebook: Option<String>,
}

impl Explain {
    pub fn run(self) -> Result<ExitCode> {
        let names = self.rulebook.as_deref().map_or_else(|| Rulebook::names().collect(), |name| vec![name]);
        let books = names
            .into_iter()
            .map(|name| open("arbiter explain", name, Path::new("")))
            .collect::<Result<Vec<_>, _>>()?;
        let rules = || books.iter().flat_map(|book| book.rules.iter().map(move |entry| (book, entry)));
        let reading = |(book, entry): (&Rulebook, &crate::rulebook::BookRule)| {
            format!(
                "{}\n{}",
                if entry.is_common() { "In every book" } else { &book.title },
                reference::rule_as_text(entry)
            )
        };
        let mut readings: Vec<_> = rules().filter(|(_, entry)| entry.id == self.rule).map(reading).collect();
        readings.dedup();
        if readings.is_empty() {
            bail!(
                "there is no rule \"{}\" in the books searched (--rulebook names another){}",
                self.rule,
                nearest(&self.rule, rules().map(|(_, entry)| entry.id.as_str()))
            );
        }
        say(readings.join("\n"))
    }
}
