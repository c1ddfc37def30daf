//! Checks a record with no server: its seal, its chain, every signature, and every report.

mod conduct;
mod difference;
mod play;
mod rerun;
mod verdict;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

pub use self::play::Play;
pub use self::verdict::AuditResult;
use super::archive::{
    COUNT, Count, README, RECORD_NAMESPACE, SERVER_SIGNERS, SUMS, SUMS_SIGNATURE, blob_path, entry_path,
    for_stock_tools, server_signers,
};
use super::{Entry, EntryKind, Key, Receipt, Signature, Unzipped};
use crate::engine::AnyBattle;
use crate::input::{has_too_many_values, sha256};
use crate::rulebook::Rulebook;

/// Of all the entries together, which are held in memory. A move takes about 2 KiB.
const ENTRY_BYTES: usize = 48 << 20;

/// What the auditor brings to it.
#[derive(Default)]
pub struct AuditOptions {
    /// The key that the server is known to have.
    pub key: Option<Key>,
    /// Those that players kept.
    pub receipts: Vec<Receipt>,
    /// Another book to try the game under.
    pub book: Option<Arc<Rulebook>>,
    /// It is told how many entries have been played again, and of how many.
    pub on_entry: Option<Box<dyn Fn(usize, usize) + Send + Sync>>,
}

/// A record whose entries could all be read.
pub struct Record {
    pub count: Count,
    pub entries: Vec<Entry>,
    pub files: Unzipped,
    /// As the last entry leaves it, if every move could be played again.
    pub battle: Option<AnyBattle>,
}

/// The record comes back only if it is sound.
pub fn audit(files: Unzipped, options: &AuditOptions) -> (AuditResult, Option<Record>) {
    let mut verdict = AuditResult::default();
    let mut record =
        read(files, &mut verdict).map_err(|error| verdict.faults.push(format!("{error:#}"))).ok();
    if let Some(record) = &mut record {
        verdict.describe(record);
        check_contents(record, &mut verdict);
        conduct::check(record, &mut verdict);
        if verdict.faults.is_empty() {
            record.battle = rerun::compare(record, options, &mut verdict);
        }
        verdict.key_checked = options.key.is_some();
        if options.key.as_ref().is_some_and(|key| key.to_string() != record.count.server_key) {
            verdict.faults.push(format!("{COUNT}: the record is signed by another key than the one given"));
        }
        for receipt in options.receipts.iter().filter(|receipt| receipt.statement.game == record.count.game) {
            match check_receipt(record, receipt) {
                Ok(()) => verdict
                    .notes
                    .push(format!("The receipt for move {} agrees with this record.", receipt.statement.seq)),
                Err(error) => {
                    verdict.faults.push(format!("the receipt for move {}: {error}", receipt.statement.seq))
                }
            }
        }
        if let Some(book) = options.book.clone().filter(|_| verdict.faults.is_empty()) {
            rerun::try_book(record, book, &mut verdict);
        }
    }
    verdict.sound = verdict.faults.is_empty();
    let record = record.filter(|_| verdict.sound);
    (verdict, record)
}

/// Checks the seal, and the chain as far as it can be read.
fn read(files: Unzipped, verdict: &mut AuditResult) -> Result<Record> {
    ensure!(files.paths().next().is_some(), "the zip is empty, so there is no record to check");
    let count: Count =
        serde_json::from_slice(&files.read(COUNT)?).with_context(|| format!("{COUNT} cannot be read"))?;
    ensure!(count.format == 1, "{COUNT}: this is format {}, which needs a later arbiter", count.format);
    let sums = &files.read(SUMS)?;
    let armour = &files.read(SUMS_SIGNATURE)?;
    let signature = Signature::parse(armour).ok().filter(|signature| signature.armour.as_bytes() == armour);
    if signature
        .and_then(|signature| signature.signer(RECORD_NAMESPACE, sums).ok())
        .is_none_or(|key| key.to_string() != count.server_key)
    {
        verdict.faults.push(format!("{SUMS} is not signed by the server's key in {SUMS_SIGNATURE}"));
    }
    let sums = String::from_utf8_lossy(sums);
    let mut listed = BTreeSet::from([SUMS, SUMS_SIGNATURE, README]);
    for (hash, path) in sums.lines().filter_map(|line| line.split_once("  ")) {
        listed.insert(path);
        match files.sha256(path) {
            None => verdict.faults.push(format!("{path} is missing")),
            Some(found) if found != hash => verdict.faults.push(format!("{path} has been changed")),
            Some(_) => {}
        }
    }
    verdict.faults.extend(
        files
            .paths()
            .filter(|path| !listed.contains(path.as_str()))
            .map(|path| format!("{path} has been added")),
    );

    let mut entries = Vec::new();
    let mut previous = None;
    let mut bytes = 0;
    for (number, path) in (1..=count.entries).map(|number| (number, entry_path(number))) {
        let body = files.read(&path)?;
        bytes += body.len();
        ensure!(bytes <= ENTRY_BYTES, "the entries are over the limit of {} MiB", ENTRY_BYTES >> 20);
        ensure!(!has_too_many_values(&body), "{path} is far larger than any entry");
        let entry: Entry = serde_json::from_slice(&body).with_context(|| format!("{path} cannot be read"))?;
        ensure!(
            entry.number as usize == number && entry.game == count.game,
            "{path} holds entry {} of game {}",
            entry.number,
            entry.game
        );
        ensure!(
            entry.previous == previous,
            "{path} does not follow {}: one of them has been changed",
            entry_path(number - 1)
        );
        ensure!(
            matches!(entry.kind, EntryKind::Created(_)) == (number == 1),
            "{path}: a game is created once, by its first entry"
        );
        previous = Some(sha256(body));
        entries.push(entry);
    }
    ensure!(
        previous.as_ref() == Some(&count.last_sha256),
        "{} is not the last entry that {COUNT} names",
        entry_path(count.entries)
    );
    Ok(Record { count, entries, files, battle: None })
}

/// The seal is the operator's own, so what it lists is also held against the chain.
fn check_contents(record: &Record, verdict: &mut AuditResult) {
    let files = &record.files;
    let mut expected = BTreeSet::from([COUNT, SUMS, SUMS_SIGNATURE, README].map(String::from));
    for entry in &record.entries {
        expected.insert(entry_path(entry.number as usize));
        for hash in entry.kind.blobs() {
            if expected.insert(blob_path(hash)) && files.sha256(&blob_path(hash)) != Some(hash) {
                verdict.fault(entry, format!("{} is not the file that it names", blob_path(hash)));
            }
        }
    }
    let signers = (SERVER_SIGNERS.into(), server_signers(&record.count.server_key));
    for (path, bytes) in record.turns().flat_map(|turn| for_stock_tools(turn, files)).chain([signers]) {
        if files.sha256(&path) != Some(&sha256(bytes)) {
            verdict.faults.push(format!("{path} is not what the entries hold"));
        }
        expected.insert(path);
    }
    verdict.faults.extend(
        files
            .paths()
            .filter(|path| !expected.contains(*path))
            .map(|path| format!("{path} belongs to no entry")),
    );
}

fn check_receipt(record: &Record, receipt: &Receipt) -> Result<()> {
    let mut keys = record.entries.iter().filter_map(|entry| match &entry.kind {
        EntryKind::Created(super::Creation { server_key, .. }) | EntryKind::Loaded { server_key, .. } => {
            Key::parse(server_key).ok()
        }
        _ => None,
    });
    ensure!(
        keys.any(|key| receipt.is_from(&key)),
        "it was changed, or this record was made with another key than signed it"
    );
    match record.turns().find(|turn| turn.seq() == receipt.statement.seq) {
        Some(turn) => ensure!(
            turn.receipt.statement == receipt.statement,
            "the server signed it, and this record has another such move, so history was rewritten"
        ),
        None if record.count.time < receipt.statement.time => anyhow::bail!(
            "this record is dated before it. Get a fresh one: if that lacks the move too, history was rewritten"
        ),
        None => {
            anyhow::bail!("the server signed it, and this record lacks that move, so history was rewritten")
        }
    }
    Ok(())
}

impl Record {
    pub fn seed(&self) -> Option<&String> {
        self.entries.iter().find_map(|entry| {
            if let EntryKind::DiceRevealed { seed } = &entry.kind { Some(seed) } else { None }
        })
    }

    pub fn has_secret_dice(&self) -> bool {
        self.creation().is_some_and(|creation| creation.dice_sha256.is_some()) && self.seed().is_none()
    }

    pub fn turns(&self) -> impl Iterator<Item = &super::Part> {
        self.entries
            .iter()
            .filter_map(|entry| if let EntryKind::Turn(turn) = &entry.kind { Some(&**turn) } else { None })
    }

    pub fn creation(&self) -> Option<&super::Creation> {
        if let EntryKind::Created(creation) = &self.entries.first()?.kind { Some(creation) } else { None }
    }
}
