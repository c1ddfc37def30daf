//! Checks a record with no server: its seal, its chain, every signature, and every report.

mod conduct;
mod rerun;
mod verdict;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

pub use self::verdict::AuditResult;
use super::archive::{
    COUNT, Count, Files, README, RECORD_NAMESPACE, SUMS, SUMS_SIGNATURE, entry_path, for_stock_tools,
};
use super::{Blobs, Entry, EntryKind, Key, Receipt, Signature};
use crate::input::{has_too_many_values, sha256};
use crate::rulebook::Rulebook;

/// What the auditor brings to it.
#[derive(Default)]
pub struct AuditOptions {
    /// The key that the server is known to have.
    pub key: Option<Key>,
    /// Those that players kept.
    pub receipts: Vec<Receipt>,
    /// Another book to try the game under.
    pub book: Option<Arc<Rulebook>>,
}

/// A record whose entries could all be read.
pub struct Record {
    pub count: Count,
    pub entries: Vec<Entry>,
    pub blobs: Blobs,
}

/// The record comes back only if it is sound.
pub fn audit(files: &Files, options: &AuditOptions) -> (AuditResult, Option<Record>) {
    let mut verdict = AuditResult::default();
    let record = read(files, &mut verdict).map_err(|error| verdict.faults.push(format!("{error:#}"))).ok();
    if let Some(record) = &record {
        verdict.describe(record);
        check_contents(files, record, &mut verdict);
        conduct::check(record, &mut verdict);
        if verdict.faults.is_empty() {
            rerun::compare(record, &mut verdict);
        }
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
fn read(files: &Files, verdict: &mut AuditResult) -> Result<Record> {
    let file = |path: &str| files.get(path).with_context(|| format!("{path} is missing"));
    let count: Count =
        serde_json::from_slice(file(COUNT)?).with_context(|| format!("{COUNT} cannot be read"))?;
    ensure!(count.format == 1, "{COUNT}: this is format {}, which needs a later arbiter", count.format);
    let sums = file(SUMS)?;
    let armour = file(SUMS_SIGNATURE)?;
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
        match files.get(path) {
            None => verdict.faults.push(format!("{path} is missing")),
            Some(bytes) if sha256(bytes) != hash => verdict.faults.push(format!("{path} has been changed")),
            Some(_) => {}
        }
    }
    verdict.faults.extend(
        files
            .keys()
            .filter(|path| !listed.contains(path.as_str()))
            .map(|path| format!("{path} has been added")),
    );

    let mut entries = Vec::new();
    let mut previous = None;
    for (number, path) in (1..=count.entries).map(|number| (number, entry_path(number))) {
        ensure!(!has_too_many_values(file(&path)?), "{path} is far larger than any entry");
        let entry: Entry =
            serde_json::from_slice(file(&path)?).with_context(|| format!("{path} cannot be read"))?;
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
        previous = Some(sha256(file(&path)?));
        entries.push(entry);
    }
    ensure!(
        previous.as_ref() == Some(&count.last_sha256),
        "{} is not the last entry that {COUNT} names",
        entry_path(count.entries)
    );
    let blobs = files
        .iter()
        .filter_map(|(path, bytes)| Some((path.strip_prefix("files/")?.to_owned(), bytes.clone())))
        .collect();
    Ok(Record { count, entries, blobs })
}

/// The seal is the operator's own, so what it lists is also held against the chain.
fn check_contents(files: &Files, record: &Record, verdict: &mut AuditResult) {
    let mut expected = BTreeSet::from([COUNT, SUMS, SUMS_SIGNATURE, README].map(String::from));
    for entry in &record.entries {
        expected.insert(entry_path(entry.number as usize));
        for hash in entry.kind.blobs() {
            if expected.insert(format!("files/{hash}"))
                && record.blobs.get(hash).is_none_or(|bytes| sha256(bytes) != *hash)
            {
                verdict.fault(entry, format!("files/{hash} is not the file that it names"));
            }
        }
    }
    for (path, bytes) in for_stock_tools(&record.entries, &record.blobs, &record.count.server_key) {
        if files.get(&path) != Some(&bytes) {
            verdict.faults.push(format!("{path} is not what the entries hold"));
        }
        expected.insert(path);
    }
    verdict.faults.extend(
        files
            .keys()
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

    pub fn turns(&self) -> impl Iterator<Item = &super::Turn> {
        self.entries
            .iter()
            .filter_map(|entry| if let EntryKind::Turn(turn) = &entry.kind { Some(&**turn) } else { None })
    }

    pub fn creation(&self) -> Option<&super::Creation> {
        if let EntryKind::Created(creation) = &self.entries.first()?.kind { Some(creation) } else { None }
    }
}
