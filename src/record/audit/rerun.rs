//! Plays every move again, and holds today's reports against those that were issued.

use crate::engine::AnyBattle;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::difference::difference;
use super::verdict::{Trial, TrialFinding, tally};
use super::{AuditOptions, AuditResult, Record};
use crate::record::settlements::{Settlement, Settlements, flagged};
use crate::record::{Blobs, EntryKind, GameStatus, Part, Replay, read_book};
use crate::rulebook::Rulebook;
use crate::ruling::{Evidence, Level, Reader};

const FINDINGS_SHOWN: usize = 500;

/// `None` for a game that is custody only.
fn begin(record: &Record, book: Option<Arc<Rulebook>>) -> Result<Option<Replay>> {
    let Some((scenario, own)) =
        record.creation().and_then(|creation| creation.scenario_sha256.as_ref().zip(creation.book.as_ref()))
    else {
        return Ok(None);
    };
    let blob = |hash| record.files.get(hash);
    let book = book.map_or_else(|| anyhow::Ok(read_book(&blob(&own.resolved_sha256)?)?.into()), Ok)?;
    let mut start = crate::engine::begin("scenario", &blob(scenario)?, book)?;
    start.play_by(record.creation().context("the first entry is missing")?.terms.played_by);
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
    let begun = begin(record, None);
    match &begun {
        Ok(Some(_)) => {}
        Ok(None) => verdict.notes.push("The game is custody only, so no rule was checked.".into()),
        Err(error) => verdict.faults.push(format!("the scenario or the rulebook does not open: {error:#}")),
    }
    let mut replay = begun.ok()??;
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
        let (Some(ruled), EntryKind::Turn(turn)) = (ruled, &entry.kind) else { continue };
        if turn.evidence == Evidence::Custody {
            continue;
        }
        verdict.replayed += 1;
        match difference(record, turn, &ruled.reports) {
            Ok(None) => {}
            Ok(Some(what)) if turn.engine == crate::engine::VERSION => {
                verdict.fault(entry, format!("{what}, though the same engine issued it"));
            }
            Ok(Some(what)) => {
                let line = format!("Move {}: {what}, as engine {} judged it.", turn.seq(), turn.engine);
                verdict.decided_differently.push(line);
            }
            Err(error) => verdict.fault(entry, format!("{error:#}")),
        }
    }
    Some(replay.battle)
}

pub fn try_book(record: &Record, book: Arc<Rulebook>, verdict: &mut AuditResult) {
    let mut trial = Trial { title: book.title.clone(), ..Trial::default() };
    let (mut status, mut settlements) = (GameStatus::default(), Settlements::default());
    let mut parts = Vec::new();
    let mut play = || -> Result<()> {
        let mut replay = begin(record, Some(book.clone()))?.context("the game is custody only")?;
        for entry in
            record.entries.iter().filter(|entry| !matches!(entry.kind, EntryKind::RulebookChanged { .. }))
        {
            let judged = replay
                .apply(&entry.kind, &record.files, &[Reader::Umpire])
                .with_context(|| format!("it stops at entry {}", entry.number))?;
            status.apply(entry);
            if let EntryKind::Undone(undo) = &entry.kind {
                settlements.undo(&undo.seqs, &mut Vec::new());
            }
            let (Some(ruled), EntryKind::Turn(turn)) = (judged, &entry.kind) else { continue };
            let settles = Settlement::all_in(&ruled.reports, &status.moves);
            let turn = Part { flagged: flagged(&ruled.reports), settles, ..Part::clone(turn) };
            settlements.add(turn.seq(), &turn.settles, &mut Vec::new());
            let blaming = ruled.reports[0].findings.iter().filter(|finding| finding.level > Level::Note);
            for finding in blaming {
                trial.finding_count += 1;
                if trial.findings.len() < FINDINGS_SHOWN {
                    trial.findings.push(TrialFinding {
                        seq: turn.seq_of(finding),
                        side: finding.earlier.as_ref().map_or(&turn.side, |earlier| &earlier.side).clone(),
                        finding: finding.clone(),
                    });
                }
            }
            parts.push(turn);
        }
        Ok(())
    };
    trial.stopped = play().err().map(|error| format!("{error:#}"));
    trial.violations = tally(&parts, &settlements);
    verdict.trial = Some(trial);
}
