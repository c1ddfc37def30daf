//! What breaches cost. Every total that is shown anywhere is added up here.
//!
//! A matter costs what its book set, unless a ruling or a waiver has replaced that. So it never counts twice.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::disputes::{Status, Step, book_points, violated};
use super::{Blobs, Entry, EntryKind, GameStatus, Part, read_book};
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
        let points = format!("{} victory {}", self.points, if self.points == 1 { "point" } else { "points" });
        let levels =
            format!("{} {} of victory", self.levels, if self.levels == 1 { "level" } else { "levels" });
        match (self.points, self.levels) {
            (_, 0) => f.write_str(&points),
            (0, _) => f.write_str(&levels),
            _ => write!(f, "{points} and {levels}"),
        }
    }
}

/// A sentence for each side that penalties have cost anything.
pub fn penalties_in_words(totals: impl IntoIterator<Item = (impl fmt::Display, Penalty)>) -> Vec<String> {
    let costly = totals.into_iter().filter(|(_, total)| !total.is_nothing());
    costly.map(|(side, total)| format!("Penalties have cost {side} {total}.")).collect()
}

/// What a reader has been told.
#[derive(Clone, Copy)]
pub struct Told<'a> {
    /// A side that is still in the fog.
    pub side: Option<&'a str>,
    /// The last part that he may know of.
    pub last_part: i32,
}

impl Told<'_> {
    pub const EVERYTHING: Self = Self { side: None, last_part: i32::MAX };
}

/// What the book set for one rule's violations in one report.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Charge {
    /// The part whose report it is in. It is later than the offence, if a later save brought that to light.
    reported_in: i32,
    against: String,
    penalty: Penalty,
    /// The views whose reports named it. Before 0.2.1, the opponent's might not.
    views: Vec<String>,
}

/// What a game's penalties need besides its disputes. The entries, with their books and reports, rebuild it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    /// By the part that offended, and the rule.
    charges: BTreeMap<i32, BTreeMap<String, Vec<Charge>>>,
    /// The matters whose ruling only the offender was told of, by part and rule.
    private_rulings: BTreeSet<(i32, String)>,
}

impl Ledger {
    /// The hashes of the files that [`Self::of_entries`] reads.
    pub fn files_needed(entries: &[Entry]) -> Vec<&str> {
        let files = turns_with_violations(entries).into_iter();
        files.flat_map(|(turn, book)| umpires_report(turn).into_iter().chain([book])).collect()
    }

    pub fn of_entries(entries: &[Entry], files: &impl Blobs) -> Result<Self> {
        let mut ledger = Self::default();
        let mut books = BTreeMap::new();
        for (turn, book) in turns_with_violations(entries) {
            if !books.contains_key(book) {
                books.insert(book, read_book(&files.get(book)?)?);
            }
            let report = files.get(umpires_report(turn).context("a turn lacks a view")?)?;
            ledger.charge(turn, &books[book], &serde_json::from_slice(&report)?);
        }
        for entry in entries {
            if let EntryKind::Step(step) = &entry.kind {
                ledger.note_step(step);
            }
        }
        Ok(ledger)
    }

    /// `book` is the one that judged the part, so a later change of book takes nothing back.
    pub fn charge(&mut self, turn: &Part, book: &Rulebook, umpires_report: &Report) {
        let own = (turn.seq(), None, &turn.flagged);
        let earlier = turn.settles.iter().map(|settled| (settled.seq, Some(settled.part), &settled.raised));
        for (seq, part, flagged) in earlier.chain([own]) {
            for rule in violated(flagged).filter_map(|rule| book.rule(rule)) {
                let points = book_points(umpires_report, part, &rule.id);
                let penalty = Penalty { points, levels: rule.penalty_levels };
                if penalty.is_nothing() {
                    continue;
                }
                let mut about_parts = umpires_report.findings.iter().filter_map(|each| each.earlier.as_ref());
                let earlier = about_parts.find(|earlier| Some(earlier.part) == part);
                let views =
                    flagged.iter().filter(|(_, rules)| rules.get(&rule.id) == Some(&Level::Violation));
                self.charges.entry(seq).or_default().entry(rule.id.clone()).or_default().push(Charge {
                    reported_in: turn.seq(),
                    against: earlier.map_or(&turn.side, |earlier| &earlier.side).clone(),
                    penalty,
                    views: views.map(|(view, _)| view.clone()).collect(),
                });
            }
        }
    }

    pub(super) fn note_step(&mut self, step: &Step) {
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

fn umpires_report(turn: &Part) -> Option<&str> {
    turn.reports.get("umpire").map(String::as_str)
}

/// Each with the hash of the book that judged it.
fn turns_with_violations(entries: &[Entry]) -> Vec<(&Part, &str)> {
    let mut turns = Vec::new();
    let mut in_force = None;
    for entry in entries {
        match (&entry.kind, in_force) {
            (EntryKind::Created(creation), _) => in_force = creation.book.as_ref(),
            (EntryKind::RulebookChanged { book, .. }, _) => in_force = Some(book),
            (EntryKind::Turn(turn), Some(book)) if turn.violated().count() + turn.settles.len() > 0 => {
                turns.push((&**turn, book.resolved_sha256.as_str()));
            }
            _ => {}
        }
    }
    turns
}

impl GameStatus {
    /// What the book set for a matter, before anyone answered it. An undo takes that back with the move.
    pub fn book_penalty(&self, seq: i32, rule: &str) -> Option<Penalty> {
        let penalty = sum_of(&self.charges(seq, rule));
        if penalty.is_nothing() { None } else { Some(penalty) }
    }

    /// What a matter costs as it now stands.
    pub fn penalty_for(&self, seq: i32, rule: &str, told: Told) -> Penalty {
        let is_opponent_of = |offender: &str| told.side.is_some_and(|side| side != offender);
        let mut charges = self.charges(seq, rule);
        charges.retain(|charge| {
            let was_named = charge.views.iter().any(|view| Some(view.as_str()) == told.side);
            charge.reported_in <= told.last_part && (was_named || !is_opponent_of(&charge.against))
        });
        let by_book = sum_of(&charges);
        let Some(dispute) = self.dispute(seq, rule) else { return by_book };
        let is_private = self.ledger.private_rulings.contains(&(seq, rule.to_owned()));
        let is_unknown = seq > told.last_part || is_private && is_opponent_of(&dispute.against);
        match dispute.status {
            _ if is_unknown => by_book,
            _ if dispute.is_waived => Penalty::default(),
            Status::Dismissed => Penalty::default(),
            Status::Penalised => Penalty { points: dispute.points.into(), ..by_book },
            _ => by_book,
        }
    }

    /// What all its matters cost a side.
    pub fn total_penalty(&self, side: &str, told: Told) -> Penalty {
        let disputed = self.disputes.iter().filter(|dispute| dispute.against == side);
        let mut matters: BTreeSet<_> = disputed.map(|dispute| (dispute.seq, &dispute.matter)).collect();
        for (seq, rules) in &self.ledger.charges {
            let own = rules.iter().filter(|(_, charges)| charges.iter().any(|charge| charge.against == side));
            matters.extend(own.map(|(rule, _)| (*seq, rule)));
        }
        matters.into_iter().map(|(seq, rule)| self.penalty_for(seq, rule, told)).sum()
    }

    /// Those that have been neither undone nor cleared by a later save.
    fn charges(&self, seq: i32, rule: &str) -> Vec<&Charge> {
        let is_cleared =
            self.settlements.of_matter(seq, rule).is_some_and(|settled| !settled.settlement.raises(rule));
        if is_cleared || self.moves.is_undone(seq) {
            return Vec::new();
        }
        let all = self.ledger.charges.get(&seq).and_then(|rules| rules.get(rule)).into_iter().flatten();
        all.filter(|charge| !self.moves.is_undone(charge.reported_in)).collect()
    }
}

/// Points add up. Levels are lost once for a move, however many reports have it.
fn sum_of(charges: &[&Charge]) -> Penalty {
    Penalty {
        points: charges.iter().map(|charge| charge.penalty.points).sum(),
        levels: charges.last().map_or(0, |charge| charge.penalty.levels),
    }
}
