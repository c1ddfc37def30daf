//! `rules` and `explain`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};

use super::{book_files, cases, json, say};
use crate::input::nearest;
use crate::rulebook::{Rulebook, reference};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Rules {
    #[command(subcommand)]
    action: Option<RulesCommand>,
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
enum RulesCommand {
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
        match &self.action {
            Some(RulesCommand::Vocabulary) => say(crate::hexgame::rules::vocabulary()),
            Some(RulesCommand::Test { book, cases }) => {
                let cases = cases.clone().unwrap_or_else(|| Path::new(book).with_extension("cases.toml"));
                cases::run(book_files::open("arbiter rules", book)?, &cases)
            }
            None => say(self.list()?),
        }
    }

    fn list(&self) -> Result<String> {
        let book = book_files::open("arbiter rules", self.rulebook.as_deref().unwrap_or_default())?;
        book_files::warn(&book, None);
        if self.json {
            let rules: Vec<_> = book.rules.iter().map(reference::as_json).collect();
            Ok(json::pretty(&rules)?)
        } else if self.markdown {
            Ok(reference::as_markdown(&book))
        } else {
            Ok(reference::as_text(&book))
        }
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
        let names = match &self.rulebook {
            Some(name) => vec![name.as_str()],
            None => Rulebook::names().collect(),
        };
        let mut readings = Vec::new();
        let mut other_ids = Vec::new();
        for name in names {
            let book = book_files::open("arbiter explain", name)?;
            for rule in &book.rules {
                if rule.id == self.rule {
                    let heading = if rule.is_common() { "In every book" } else { &book.title };
                    readings.push(format!("{heading}\n{}", reference::rule_as_text(rule)));
                } else {
                    other_ids.push(rule.id.clone());
                }
            }
        }
        readings.dedup();
        if readings.is_empty() {
            let hint = nearest(&self.rule, other_ids.iter().map(String::as_str));
            bail!(
                "there is no rule \"{}\" in the books searched (--rulebook names another){hint}",
                self.rule
            );
        }
        say(readings.join("\n"))
    }
}
