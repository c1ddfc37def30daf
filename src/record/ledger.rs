//! What the book set for each violation, kept so that no total has to read a report.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::disputes::DisputeStep;
use super::settlements::{Flagged, part_of, violated};
use super::{Blobs, Entry, EntryKind, Part, read_book};
use crate::input::{Digest, counted};
use crate::moves::Seq;
use crate::rulebook::Rulebook;
use crate::ruling::{Level, Report};

/// What one matter costs its offender, or several. A level is worse than any number of points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct Penalty {
    /// Levels of victory.
    pub levels: u32,
    /// Victory points.
    pub points: u64,
}

impl Penalty {
    pub fn is_nothing(self) -> bool {
        self == Self::default()
    }
}

impl std::iter::Sum for Penalty {
    fn sum<I: Iterator<Item = Self>>(penalties: I) -> Self {
        penalties.fold(Self::default(), |sum, each| Self {
            levels: sum.levels + each.levels,
            points: sum.points + each.points,
        })
    }
}

impl fmt::Display for Penalty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points = counted(self.points, "victory point", "victory points");
        let levels = counted(self.levels, "level of victory", "levels of victory");
        match (self.points, self.levels) {
            (_, 0) => f.write_str(&points),
            (0, _) => f.write_str(&levels),
            _ => write!(f, "{points} and {levels}"),
        }
    }
}

/// What the book set for one rule's violations in one report.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Charge {
    /// The part whose report has the violations. That is later than the offence, if a later save brought it to light.
    pub reported_in: Seq,
    pub against: String,
    pub penalty: Penalty,
    /// The views whose reports named the rule. Before 0.2.1, the opponent's might not.
    pub views: Vec<String>,
}

/// What a game's penalties need besides its disputes. The entries, with their books and reports, rebuild it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    /// By the part that offended, and the rule.
    charges: BTreeMap<Seq, BTreeMap<String, Vec<Charge>>>,
    /// The matters whose ruling only the offender was told of, by part and rule.
    private_rulings: BTreeSet<(Seq, String)>,
}

/// A part that a report blames.
struct Offence<'a> {
    seq: Seq,
    /// The place by which findings name the part, if it is earlier than the report's own.
    place: Option<u32>,
    side: &'a str,
    flagged: &'a Flagged,
}

impl Ledger {
    /// The hashes of the files that [`Self::of_entries`] reads.
    pub fn files_needed(entries: &[Entry]) -> Vec<&Digest> {
        let mut hashes = Vec::new();
        for (part, book) in parts_to_charge(entries) {
            hashes.extend(part.umpires_report());
            hashes.push(book);
        }
        hashes
    }

    pub fn of_entries(entries: &[Entry], files: &impl Blobs) -> Result<Self> {
        let mut ledger = Self::default();
        let mut books = BTreeMap::new();
        for (part, book) in parts_to_charge(entries) {
            if !books.contains_key(book) {
                books.insert(book, read_book(&files.get(book)?)?);
            }
            let report = files.get(part.umpires_report().context("a turn lacks a view")?)?;
            ledger.charge(part, &books[book], &serde_json::from_slice(&report)?);
        }
        for entry in entries {
            if let EntryKind::Step(step) = &entry.kind {
                ledger.note_step(step);
            }
        }
        Ok(ledger)
    }

    /// Enters what a part's report costs. `book` is the one that judged it, so a later change of book takes nothing back.
    pub fn charge(&mut self, part: &Part, book: &Rulebook, umpires_report: &Report) {
        for settlement in &part.settles {
            let place = Some(settlement.part);
            let mut about_earlier = umpires_report.findings.iter().filter_map(|each| each.earlier.as_ref());
            let earlier = about_earlier.find(|earlier| earlier.part == settlement.part);
            let side = earlier.map_or(&part.side, |earlier| &earlier.side);
            let offence = Offence { seq: settlement.seq, place, side, flagged: &settlement.raised };
            self.charge_offence(offence, part.seq(), book, umpires_report);
        }
        let own = Offence { seq: part.seq(), place: None, side: &part.side, flagged: &part.flagged };
        self.charge_offence(own, part.seq(), book, umpires_report);
    }

    fn charge_offence(&mut self, offence: Offence, reported_in: Seq, book: &Rulebook, report: &Report) {
        for rule in violated(offence.flagged).filter_map(|rule| book.rule(rule)) {
            let penalty =
                Penalty { points: book_points(report, offence.place, &rule.id), levels: rule.penalty_levels };
            if penalty.is_nothing() {
                continue;
            }
            let naming =
                offence.flagged.iter().filter(|(_, rules)| rules.get(&rule.id) == Some(&Level::Violation));
            let views = naming.map(|(view, _)| view.clone()).collect();
            let charge = Charge { reported_in, against: offence.side.into(), penalty, views };
            self.charges.entry(offence.seq).or_default().entry(rule.id.clone()).or_default().push(charge);
        }
    }

    pub(super) fn charges_of(&self, seq: Seq, rule: &str) -> impl Iterator<Item = &Charge> {
        self.charges.get(&seq).and_then(|rules| rules.get(rule)).into_iter().flatten()
    }

    /// The part and rule of each matter for which a side was ever charged.
    pub(super) fn matters_against(&self, side: &str) -> Vec<(Seq, &String)> {
        let mut matters = Vec::new();
        for (seq, rules) in &self.charges {
            for (rule, charges) in rules {
                if charges.iter().any(|charge| charge.against == side) {
                    matters.push((*seq, rule));
                }
            }
        }
        matters
    }

    pub(super) fn is_ruled_privately(&self, seq: Seq, rule: &str) -> bool {
        self.private_rulings.contains(&(seq, rule.to_owned()))
    }

    pub(super) fn note_step(&mut self, step: &DisputeStep) {
        if !step.verb.is_ruling() {
            return;
        }
        let matter = (step.seq, step.matter.clone());
        if step.told.iter().all(|side| *side == step.against) {
            self.private_rulings.insert(matter);
        } else {
            self.private_rulings.remove(&matter);
        }
    }
}

/// The victory points that the book took for one rule's findings in the umpire's report: those against the
/// part in the `earlier` place, or with `None` against the report's own part.
fn book_points(report: &Report, earlier: Option<u32>, rule: &str) -> u64 {
    let findings =
        report.findings.iter().filter(|finding| finding.rule == rule && part_of(finding) == earlier);
    findings.map(|finding| u64::from(finding.penalty.unwrap_or(0)) * finding.units.len().max(1) as u64).sum()
}

/// The parts whose reports may cost anything, each with the hash of the book that judged it.
fn parts_to_charge(entries: &[Entry]) -> Vec<(&Part, &Digest)> {
    let mut parts = Vec::new();
    let mut in_force = None;
    for entry in entries {
        match &entry.kind {
            EntryKind::Created(creation) => in_force = creation.book.as_ref(),
            EntryKind::RulebookChanged { book, .. } => in_force = Some(book),
            EntryKind::Turn(part) => {
                let may_cost = part.violated().next().is_some() || !part.settles.is_empty();
                if may_cost && let Some(book) = in_force {
                    parts.push((&**part, &book.resolved_sha256));
                }
            }
            _ => {}
        }
    }
    parts
}
