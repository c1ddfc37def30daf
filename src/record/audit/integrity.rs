//! Whether a record is whole and unchanged: its seal, its chain, its files, and the receipts that players kept.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::{AuditResult, Record};
use crate::input::{has_too_many_values, sha256};
use crate::record::archive::{
    COUNT, Count, README, RECORD_NAMESPACE, SERVER_SIGNERS, SUMS, SUMS_SIGNATURE, blob_path, entry_path,
    for_stock_tools, server_signers,
};
use crate::record::{Creation, Entry, EntryKind, Key, Receipt, Signature, Unzipped};

/// The limit on all the entries together, which are held in memory. A move takes about 2 KiB.
const ENTRY_BYTES: usize = 48 << 20;

/// Checks the seal, and the chain as far as it can be read.
pub fn read(files: Unzipped, verdict: &mut AuditResult) -> Result<Record> {
    ensure!(files.paths().next().is_some(), "the zip is empty, so there is no record to check");
    let count: Count =
        serde_json::from_slice(&files.read(COUNT)?).with_context(|| format!("{COUNT} cannot be read"))?;
    ensure!(count.format == 1, "{COUNT}: this is format {}, which needs a later arbiter", count.format);
    let sums = files.read(SUMS)?;
    if !is_signed_by(&count.server_key, &sums, &files.read(SUMS_SIGNATURE)?) {
        verdict.faults.push(format!("{SUMS} is not signed by the server's key in {SUMS_SIGNATURE}"));
    }
    check_sums(&files, &String::from_utf8_lossy(&sums), verdict);
    let entries = read_chain(&files, &count)?;
    Ok(Record { count, entries, files, battle: None })
}

fn is_signed_by(server_key: &str, sums: &[u8], armour: &[u8]) -> bool {
    let Ok(signature) = Signature::parse(armour) else { return false };
    // Parsing forgives stray text round the armour. A record may hold none, since nothing signs it.
    if signature.armour.as_bytes() != armour {
        return false;
    }
    signature.signer(RECORD_NAMESPACE, sums).is_ok_and(|key| key.to_string() == server_key)
}

/// Holds the zip's files against the list of their hashes.
fn check_sums(files: &Unzipped, sums: &str, verdict: &mut AuditResult) {
    let mut listed = BTreeSet::from([SUMS, SUMS_SIGNATURE, README]);
    for (hash, path) in sums.lines().filter_map(|line| line.split_once("  ")) {
        listed.insert(path);
        match files.sha256(path) {
            None => verdict.faults.push(format!("{path} is missing")),
            Some(found) if found.as_str() != hash => verdict.faults.push(format!("{path} has been changed")),
            Some(_) => {}
        }
    }
    for path in files.paths().filter(|path| !listed.contains(path.as_str())) {
        verdict.faults.push(format!("{path} has been added"));
    }
}

fn read_chain(files: &Unzipped, count: &Count) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut previous = None;
    let mut bytes = 0;
    for number in 1..=count.entries {
        let path = entry_path(number);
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
    Ok(entries)
}

/// The seal is the operator's own, so what it lists is also held against the chain.
pub fn check_contents(record: &Record, verdict: &mut AuditResult) {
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
    for (path, bytes) in record.parts().flat_map(|part| for_stock_tools(part, files)).chain([signers]) {
        if files.sha256(&path) != Some(&sha256(bytes)) {
            verdict.faults.push(format!("{path} is not what the entries hold"));
        }
        expected.insert(path);
    }
    for path in files.paths().filter(|path| !expected.contains(*path)) {
        verdict.faults.push(format!("{path} belongs to no entry"));
    }
}

/// Holds a receipt that a player kept against the record's own.
pub fn check_receipt(record: &Record, receipt: &Receipt) -> Result<()> {
    let mut server_keys = record.entries.iter().filter_map(|entry| match &entry.kind {
        EntryKind::Created(Creation { server_key, .. }) | EntryKind::Loaded { server_key, .. } => {
            Key::parse(server_key).ok()
        }
        _ => None,
    });
    ensure!(
        server_keys.any(|key| receipt.is_from(&key)),
        "it was changed, or this record was made with another key than signed it"
    );
    match record.parts().find(|part| part.seq() == receipt.statement.seq) {
        Some(part) if part.receipt.statement == receipt.statement => Ok(()),
        Some(_) => {
            bail!("the server signed it, and this record has another such move, so history was rewritten")
        }
        None if record.count.time < receipt.statement.time => bail!(
            "this record is dated before it. Get a fresh one: if that lacks the move too, history was rewritten"
        ),
        None => bail!("the server signed it, and this record lacks that move, so history was rewritten"),
    }
}
