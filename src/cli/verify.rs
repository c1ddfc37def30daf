//! `verify`: audits records with no server.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail};
use indicatif::ProgressBar;

use super::{book_files, print, progress, read};
use crate::input::{decode, printable};
use crate::record::audit::{AuditOptions, AuditResult, audit};
use crate::record::{Key, Receipt, Room, Unzipped};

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

/// `given` is a key, or the path of a file that holds one.
fn read_key(given: &str) -> Result<Key> {
    let text =
        if given.starts_with("ssh-") { given.into() } else { decode(&read(Path::new(given))?).into_owned() };
    // It may be a .pub file, a line of allowed signers, or the API's JSON.
    let line = text.find("ssh-ed25519").and_then(|start| text[start..].split('"').next());
    Key::parse(line.unwrap_or(&text)).map_err(|cause| anyhow!("--key: {cause}"))
}

/// A server takes no larger file than this, whatever its settings.
const ROOM: Room = Room { file_bytes: 256 << 20, total_bytes: u64::MAX };

/// Audits a record, or each record in a tournament's zip. Every verdict comes with the name of its zip.
fn audit_zip(path: &Path, options: &AuditOptions, bar: &ProgressBar) -> Result<Vec<(String, AuditResult)>> {
    let judge = |name: String, opened: Result<Unzipped>| {
        let verdict = match opened {
            Ok(files) => audit(files, options).0,
            Err(error) => AuditResult::unreadable(format!("{name}: {error:#}")),
        };
        bar.inc(1);
        (name, verdict)
    };
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let bundle = match Unzipped::open(file, ROOM) {
        Ok(files) if files.is_bundle() => files,
        opened => return Ok(vec![judge(path.to_string_lossy().into_owned(), opened)]),
    };
    bar.inc_length(bundle.paths().count() as u64 - 1);
    let one = |name: &String| {
        let mut record = tempfile::tempfile().context("cannot make a temporary file")?;
        bundle.copy(name, u64::MAX, &mut record)?;
        Ok(judge(name.clone(), Unzipped::open(record, ROOM)))
    };
    bundle.paths().map(one).collect()
}

fn read_receipt(path: &Path) -> Result<Receipt> {
    serde_json::from_str(&decode(&read(path)?))
        .with_context(|| format!("{} is not a receipt", path.display()))
}

impl Verify {
    pub fn run(self) -> Result<ExitCode> {
        let bar = progress::bar(self.records.len(), "Auditing {wide_bar} {pos}/{len} records{msg}")?;
        let options = self.options(bar.clone())?;
        let mut audited = Vec::new();
        for path in &self.records {
            audited.extend(audit_zip(path, &options, &bar)?);
        }
        bar.finish_and_clear();
        let (names, verdicts): (Vec<_>, Vec<_>) = audited.into_iter().unzip();
        if self.json {
            print(super::json::pretty(&verdicts)?)?;
        } else if let [verdict] = &verdicts[..] {
            print(verdict)?;
        } else {
            print_several(&names, &verdicts, &options)?;
        }
        if verdicts.iter().any(|verdict| !verdict.sound) {
            return Ok(ExitCode::FAILURE);
        }
        for receipt in &options.receipts {
            let game = receipt.statement.game;
            if verdicts.iter().all(|verdict| verdict.game != Some(game)) {
                bail!("a receipt is for game {game}, whose record was not given, so it was not checked");
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn options(&self, bar: ProgressBar) -> Result<AuditOptions> {
        let key = self.key.as_deref().map(read_key).transpose()?;
        let receipts = self.receipt.iter().map(|path| read_receipt(path)).collect::<Result<_>>()?;
        let book = match &self.rulebook {
            Some(name) => Some(book_files::open("arbiter verify", name)?.into()),
            None => None,
        };
        let on_entry = move |done, all| bar.set_message(format!(", entry {done}/{all}"));
        Ok(AuditOptions { on_entry: Some(Box::new(on_entry)), key, receipts, book })
    }
}

/// A record gets two lines, unless there is more to say of it than that it is sound.
fn print_several(names: &[String], verdicts: &[AuditResult], options: &AuditOptions) -> Result<()> {
    for (name, verdict) in names.iter().zip(verdicts) {
        let has_receipt = options.receipts.iter().any(|receipt| verdict.game == Some(receipt.statement.game));
        let has_more_to_say =
            has_receipt || verdict.trial.is_some() || !verdict.decided_differently.is_empty();
        if !verdict.sound {
            print(format_args!("{verdict}\nIn {}\n\n", printable(name)))?;
        } else if !has_more_to_say && let Some(play) = verdict.reliable_play() {
            print(format_args!("{}\n  The play: {}\n", verdict.headline(), printable(&play.summary())))?;
        } else {
            print(format_args!("{verdict}\n"))?;
        }
    }
    if options.key.is_none() {
        print(format_args!("\n{}\n", AuditResult::NO_KEY))?;
    }
    let unsound = verdicts.iter().filter(|verdict| !verdict.sound).count();
    Ok(print(format_args!("\n{} records, {unsound} not sound.\n", verdicts.len()))?)
}
