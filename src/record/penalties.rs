//! What breaches cost. Every total that is shown anywhere is added up here.
//!
//! A matter costs what its book set, unless a ruling or a waiver has replaced that. So it never counts twice.

use std::collections::BTreeSet;
use std::fmt;

use super::disputes::Status;
use super::ledger::Charge;
use super::{GameStatus, Penalty};
use crate::input::capital;
use crate::moves::Seq;

/// A sentence for each side that penalties have cost anything.
pub fn penalties_in_words(totals: impl IntoIterator<Item = (impl fmt::Display, Penalty)>) -> Vec<String> {
    let costly = totals.into_iter().filter(|(_, total)| !total.is_nothing());
    costly
        .map(|(side, total)| format!("Penalties have cost {} {total}.", capital(&side.to_string())))
        .collect()
}

/// What a reader has been told.
#[derive(Clone, Copy)]
pub struct Told<'a> {
    /// The reader's side, while the fog still hides things from it.
    pub side: Option<&'a str>,
    /// The last part that the reader may know of.
    pub last_part: Seq,
}

impl Told<'_> {
    pub const EVERYTHING: Self = Self { side: None, last_part: Seq::MAX };
}

impl GameStatus {
    /// What the book set for a matter, before anyone answered it. An undo takes that back with the move.
    pub fn book_penalty(&self, seq: Seq, rule: &str) -> Option<Penalty> {
        let penalty = sum_of(&self.charges(seq, rule));
        if penalty.is_nothing() { None } else { Some(penalty) }
    }

    /// What a matter costs as it now stands.
    pub fn penalty_for(&self, seq: Seq, rule: &str, told: Told) -> Penalty {
        let is_opponent_of = |offender: &str| told.side.is_some_and(|side| side != offender);
        let mut charges = self.charges(seq, rule);
        charges.retain(|charge| {
            let was_named = charge.views.iter().any(|view| Some(view.as_str()) == told.side);
            charge.reported_in <= told.last_part && (was_named || !is_opponent_of(&charge.against))
        });
        let by_book = sum_of(&charges);
        let Some(dispute) = self.dispute(seq, rule) else { return by_book };
        let is_kept_from_reader =
            self.ledger.is_ruled_privately(seq, rule) && is_opponent_of(&dispute.against);
        if seq > told.last_part || is_kept_from_reader {
            return by_book;
        }
        if dispute.is_waived {
            return Penalty::default();
        }
        match dispute.status {
            Status::Dismissed => Penalty::default(),
            Status::Penalised => Penalty { points: dispute.points.into(), ..by_book },
            _ => by_book,
        }
    }

    /// What all its matters cost a side.
    pub fn total_penalty(&self, side: &str, told: Told) -> Penalty {
        let disputed = self.disputes.iter().filter(|dispute| dispute.against == side);
        let mut matters: BTreeSet<_> = disputed.map(|dispute| (dispute.seq, &dispute.matter)).collect();
        matters.extend(self.ledger.matters_against(side));
        matters.into_iter().map(|(seq, rule)| self.penalty_for(seq, rule, told)).sum()
    }

    /// A matter's charges that have been neither undone nor cleared by a later save.
    fn charges(&self, seq: Seq, rule: &str) -> Vec<&Charge> {
        if self.settlements.has_cleared(seq, rule) || self.moves.is_undone(seq) {
            return Vec::new();
        }
        self.ledger.charges_of(seq, rule).filter(|charge| !self.moves.is_undone(charge.reported_in)).collect()
    }
}

/// Points add up. Levels are lost once for a move, however many reports have it.
fn sum_of(charges: &[&Charge]) -> Penalty {
    Penalty {
        points: charges.iter().map(|charge| charge.penalty.points).sum(),
        levels: charges.last().map_or(0, |charge| charge.penalty.levels),
    }
}
