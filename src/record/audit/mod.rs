//! Checks a record with no server: its seal, its chain, every signature, and every report.

mod conduct;
mod difference;
mod integrity;
mod play;
mod rerun;
mod verdict;

use std::sync::Arc;

use super::archive::{COUNT, Count};
use super::{Creation, Entry, EntryKind, Key, Part, Receipt, Unzipped};
use crate::engine::AnyBattle;
use crate::rulebook::Rulebook;

pub use self::play::Play;
pub use self::verdict::AuditResult;

/// What the auditor brings, besides the record.
#[derive(Default)]
pub struct AuditOptions {
    /// The key that the server is known to have.
    pub key: Option<Key>,
    /// The receipts that players kept.
    pub receipts: Vec<Receipt>,
    /// Another book to try the game under.
    pub book: Option<Arc<Rulebook>>,
    /// Called as the replay goes on, with the number of entries done and the number in all.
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
    let mut record = match integrity::read(files, &mut verdict) {
        Ok(record) => record,
        Err(error) => {
            verdict.faults.push(format!("{error:#}"));
            return (verdict, None);
        }
    };
    verdict.describe(&record);
    integrity::check_contents(&record, &mut verdict);
    conduct::check(&record, &mut verdict);
    if verdict.faults.is_empty() {
        record.battle = rerun::compare(&record, options, &mut verdict);
    }
    if let Some(key) = &options.key {
        verdict.key_checked = true;
        if key.to_string() != record.count.server_key {
            verdict.faults.push(format!("{COUNT}: the record is signed by another key than the one given"));
        }
    }
    for receipt in options.receipts.iter().filter(|receipt| receipt.statement.game == record.count.game) {
        let seq = receipt.statement.seq;
        match integrity::check_receipt(&record, receipt) {
            Ok(()) => verdict.notes.push(format!("The receipt for move {seq} agrees with this record.")),
            Err(error) => verdict.faults.push(format!("the receipt for move {seq}: {error}")),
        }
    }
    if !verdict.faults.is_empty() {
        return (verdict, None);
    }
    verdict.sound = true;
    if let Some(book) = &options.book {
        verdict.trial = Some(rerun::try_book(&record, book));
    }
    (verdict, Some(record))
}

impl Record {
    /// The seed of the dice, once it has been revealed.
    pub fn seed(&self) -> Option<&String> {
        self.entries.iter().find_map(|entry| match &entry.kind {
            EntryKind::DiceRevealed { seed } => Some(seed),
            _ => None,
        })
    }

    pub fn has_secret_dice(&self) -> bool {
        self.creation().is_some_and(|creation| creation.dice_sha256.is_some()) && self.seed().is_none()
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.entries.iter().filter_map(|entry| entry.kind.part())
    }

    pub fn creation(&self) -> Option<&Creation> {
        match &self.entries.first()?.kind {
            EntryKind::Created(creation) => Some(creation),
            _ => None,
        }
    }
}
