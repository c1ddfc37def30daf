//! `verify`: audits records with no server.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::{books, print, read};
use crate::input::{decode, printable};
use crate::record::Key;
use crate::record::archive::{COUNT, unzip};
use crate::record::audit::{AuditOptions, AuditResult, audit};

#[derive(clap::Args)]
pub struct Verify {
    /// A game's record, or a tournament's zip of them
    #[arg(required = true, value_name = "RECORD")]
    records: Vec<PathBuf>,
    /// The server's public key, or a file that holds it. A record sealed by any other fails
    #[arg(long, value_name = "KEY")]
    key: Option<String>,
    /// A receipt that a player kept, to show whether history was rewritten. May be repeated
    #[arg(long, value_name = "FILE")]
    receipt: Vec<PathBuf>,
    /// Also try the game under this book
    #[arg(long, value_name = "BOOK")]
    rulebook: Option<String>,
    /// Print an array with one verdict for each game
    #[arg(long)]
    json: bool,
}

fn key(given: &str) -> Result<Key> {
    let text =
        if given.starts_with("ssh-") { given.into() } else { decode(&read(Path::new(given))?).into_owned() };
    // It may be a .pub file, a line of allowed signers, or the API's JSON.
    let line = text.find("ssh-ed25519").and_then(|start| text[start..].split('"').next());
    Key::parse(line.unwrap_or(&text)).map_err(|cause| anyhow!("--key: {cause}"))
}

impl Verify {
    pub fn run(self) -> Result<ExitCode> {
        let receipt = |path: &PathBuf| {
            serde_json::from_str(&decode(&read(path)?))
                .with_context(|| format!("{} is not a receipt", path.display()))
        };
        let options = AuditOptions {
            key: self.key.as_deref().map(key).transpose()?,
            receipts: self.receipt.iter().map(receipt).collect::<Result<_>>()?,
            book: self
                .rulebook
                .map(|name| books::open("arbiter verify", &name, Path::new("")))
                .transpose()?
                .map(Into::into),
        };
        let mut zips = Vec::new();
        for path in &self.records {
            let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            match unzip(&bytes, None) {
                Ok(files)
                    if !files.is_empty()
                        && !files.contains_key(COUNT)
                        && files.keys().all(|name| name.ends_with(".zip")) =>
                {
                    zips.extend(files)
                }
                _ => zips.push((path.to_string_lossy().into_owned(), bytes)),
            }
        }
        let one = |(name, bytes): &(String, Vec<u8>)| {
            unzip(bytes, None).map_or_else(
                |error| AuditResult::unreadable(format!("{name}: {error:#}")),
                |files| audit(&files, &options).0,
            )
        };
        // It is drawn only on a terminal.
        let bar = ProgressBar::new(zips.len() as u64).with_style(ProgressStyle::with_template(
            "{spinner} Auditing {wide_bar} {pos}/{len} records, {elapsed}",
        )?);
        bar.enable_steady_tick(std::time::Duration::from_millis(200));
        let verdicts: Vec<_> = bar.wrap_iter(zips.iter()).map(one).collect();
        bar.finish_and_clear();
        let unsound = verdicts.iter().filter(|verdict| !verdict.sound).count();
        match &verdicts[..] {
            _ if self.json => print(format_args!("{}\n", serde_json::to_string_pretty(&verdicts)?))?,
            [verdict] => print(verdict)?,
            _ => {
                for ((name, _), verdict) in zips.iter().zip(&verdicts) {
                    let has_receipt =
                        options.receipts.iter().any(|receipt| verdict.game == Some(receipt.statement.game));
                    let has_news = has_receipt
                        || !verdict.sound
                        || verdict.trial.is_some()
                        || !verdict.decided_differently.is_empty();
                    let place =
                        if verdict.sound { String::new() } else { format!("\nIn {}\n", printable(name)) };
                    let text = format!("{verdict}{place}");
                    print(format_args!(
                        "{}\n",
                        if has_news { &text } else { text.lines().next().unwrap_or_default() }
                    ))?;
                }
                print(format_args!("\n{} records, {unsound} not sound.\n", verdicts.len()))?;
            }
        }
        let is_stray = |receipt: &&crate::record::Receipt| {
            verdicts.iter().all(|verdict| verdict.game != Some(receipt.statement.game))
        };
        if let Some(stray) = options.receipts.iter().find(is_stray).filter(|_| unsound == 0) {
            bail!(
                "a receipt is for game {}, whose record was not given, so it was not checked",
                stray.statement.game
            );
        }
        Ok(u8::from(unsound > 0).into())
    }
}
