//! Plays every move again, and holds today's reports against those that were issued.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::difference::difference;
use super::verdict::{BookTrial, TrialFinding, tally};
use super::{AuditOptions, AuditResult, Record};
use crate::engine::AnyBattle;
use crate::record::settlements::{Settlement, flagged};
use crate::record::{Blobs, EntryKind, GameStatus, Part, Replay, Settlements, read_book};
use crate::rulebook::Rulebook;
use crate::ruling::{Evidence, Level, Reader, Report};

const FINDINGS_SHOWN: usize = 500;

/// The game at its start, under its own book or `another`. `None` for a game that is custody only.
fn begin(record: &Record, another: Option<&Arc<Rulebook>>) -> Result<Option<Replay>> {
    let Some(creation) = record.creation() else { return Ok(None) };
    let (Some(scenario), Some(own_book)) = (&creation.scenario_sha256, &creation.book) else {
        return Ok(None);
    };
    let book = match another {
        Some(book) => book.clone(),
        None => Arc::new(read_book(&record.files.get(&own_book.resolved_sha256)?)?),
    };
    let mut start = crate::engine::begin("scenario", &record.files.get(scenario)?, book)?;
    start.play_by(creation.terms.played_by);
    Ok(Some(Replay::new(start, record.seed().cloned(), &record.entries)))
}

/// Returns the battle as the record leaves it, if it could be played to its end.
pub fn compare(record: &Record, options: &AuditOptions, verdict: &mut AuditResult) -> Option<AnyBattle> {
    if record.has_secret_dice() {
        verdict.notes.push(
            "The seed of the dice is secret until the game ends, so no move or roll was checked.".into(),
        );
        return None;
    }
    let mut replay = match begin(record, None) {
        Ok(Some(replay)) => replay,
        Ok(None) => {
            verdict.notes.push("The game is custody only, so no rule was checked.".into());
            return None;
        }
        Err(error) => {
            verdict.faults.push(format!("the scenario or the rulebook does not open: {error:#}"));
            return None;
        }
    };
    for (done, entry) in record.entries.iter().enumerate() {
        if let Some(on_entry) = &options.on_entry {
            on_entry(done, record.entries.len());
        }
        let ruled = match replay.apply(&entry.kind, &record.files, &Reader::ALL) {
            Ok(ruled) => ruled,
            Err(error) => {
                verdict.fault(entry, format!("it cannot be played again, so no later move was: {error:#}"));
                return None;
            }
        };
        let (Some(ruled), EntryKind::Turn(part)) = (ruled, &entry.kind) else { continue };
        if part.evidence == Evidence::Custody {
            continue;
        }
        verdict.replayed += 1;
        match difference(record, part, &ruled.reports) {
            Ok(None) => {}
            Ok(Some(what)) if part.engine == crate::engine::VERSION => {
                verdict.fault(entry, format!("{what}, though the same engine issued it"));
            }
            Ok(Some(what)) => {
                let line = format!("Move {}: {what}, as engine {} judged it.", part.seq(), part.engine);
                verdict.decided_differently.push(line);
            }
            Err(error) => verdict.fault(entry, format!("{error:#}")),
        }
    }
    Some(replay.battle)
}

/// What another book would have found in the same moves.
pub fn try_book(record: &Record, book: &Arc<Rulebook>) -> BookTrial {
    let mut rejudged = Rejudged::default();
    let stopped = rejudged.play(record, book).err().map(|error| format!("{error:#}"));
    BookTrial {
        title: book.title.clone(),
        violations: tally(&rejudged.parts, &rejudged.settlements),
        stopped,
        findings: rejudged.findings,
        finding_count: rejudged.finding_count,
    }
}

/// A game's parts as another book flags them.
#[derive(Default)]
struct Rejudged {
    parts: Vec<Part>,
    settlements: Settlements,
    findings: Vec<TrialFinding>,
    finding_count: usize,
}

impl Rejudged {
    /// Keeps what it has found, even if it cannot get to the end.
    fn play(&mut self, record: &Record, book: &Arc<Rulebook>) -> Result<()> {
        let mut replay = begin(record, Some(book))?.context("the game is custody only")?;
        let mut status = GameStatus::default();
        for entry in &record.entries {
            if matches!(entry.kind, EntryKind::RulebookChanged { .. }) {
                continue;
            }
            let judged = replay
                .apply(&entry.kind, &record.files, &[Reader::Umpire])
                .with_context(|| format!("it stops at entry {}", entry.number))?;
            status.apply(entry);
            if let EntryKind::Undone(undo) = &entry.kind {
                self.settlements.undo(&undo.seqs, &mut Vec::new());
            }
            let (Some(ruled), Some(part)) = (judged, entry.kind.part()) else { continue };
            let settles = Settlement::all_in(&ruled.reports, &status.moves);
            let part = Part { flagged: flagged(&ruled.reports), settles, ..part.clone() };
            self.settlements.add(part.seq(), &part.settles, &mut Vec::new());
            self.note_findings(&part, &ruled.reports[0]);
            self.parts.push(part);
        }
        Ok(())
    }

    fn note_findings(&mut self, part: &Part, report: &Report) {
        for finding in report.findings.iter().filter(|finding| finding.level > Level::Note) {
            self.finding_count += 1;
            if self.findings.len() < FINDINGS_SHOWN {
                self.findings.push(TrialFinding {
                    seq: part.seq_of(finding),
                    side: finding.earlier.as_ref().map_or(&part.side, |earlier| &earlier.side).clone(),
                    finding: finding.clone(),
                });
            }
        }
    }
}
