//! How the game was played: each finding, whose it was, and what became of it. A sound record says nothing of that.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Record;
use crate::input::{capital, counted, listed};
use crate::moves::Seq;
use crate::record::disputes::{RAISED, Status};
use crate::record::wording::moves_numbered;
use crate::record::{
    Creation, EntryKind, GameStatus, Penalty, Proceedings, SeatNumber, Told, penalties_in_words,
};
use crate::ruling::{Evidence, Level};

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Play {
    /// How many of the moves that stand were judged, and how many were only kept.
    pub judged: usize,
    pub unjudged: usize,
    /// In the order of the moves.
    pub findings: Vec<PlayFinding>,
    /// Each side's total, as the rulings have left it.
    pub penalties: BTreeMap<String, Penalty>,
}

/// All of one rule's findings in one move, or one that was raised by hand.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct PlayFinding {
    #[schema(value_type = i32)]
    pub seq: Seq,
    pub side: String,
    /// Who sent the move.
    pub player: String,
    pub rule: String,
    /// Absent for one raised by hand.
    pub level: Option<Level>,
    pub status: Status,
    pub penalty: Penalty,
}

impl Play {
    /// `status` is what the record's entries add up to.
    pub(super) fn of(record: &Record, creation: &Creation, status: &GameStatus) -> Self {
        let is_over = record.entries.iter().any(|entry| matches!(entry.kind, EntryKind::Ended(_)));
        let organiser_umpires =
            creation.organiser_umpires && !status.seat_of.contains_key(&creation.organiser);
        let has_umpire = organiser_umpires || creation.seats.iter().any(|(_, side)| side.is_none());
        let proceedings = Proceedings { status, has_umpire, is_over };
        let players = players(record, creation);
        let parts: Vec<_> = record.parts().collect();
        let mut play = Self::default();
        for part in &parts {
            let seq = part.seq();
            let settled = status.settlements.applied_to(part);
            let mut rules = &part.matters_of(None) | &settled.matters_of(None);
            rules.extend(
                status.disputes.iter().filter(|each| each.seq == seq).map(|each| each.matter.as_str()),
            );
            play.findings.extend(rules.into_iter().map(|rule| PlayFinding {
                seq,
                side: part.side.clone(),
                player: players.get(&part.seat).copied().unwrap_or_default().into(),
                rule: rule.into(),
                level: settled.level_of(rule).or(part.level_of(rule)),
                status: proceedings.status_of(seq, rule, proceedings.untouched(part, rule, &parts)),
                penalty: status.penalty_for(seq, rule, Told::EVERYTHING),
            }));
            if status.moves.is_undone(seq) {
                continue;
            }
            match part.evidence {
                Evidence::Custody => play.unjudged += 1,
                _ => play.judged += 1,
            }
        }
        let total = |side: &String| (side.clone(), status.total_penalty(side, Told::EVERYTHING));
        play.penalties = creation.sides.iter().map(total).collect();
        play
    }

    /// One line, which never calls clean what was not judged.
    pub fn summary(&self) -> String {
        let moves = |count: usize| counted(count, "move", "moves");
        let sides: BTreeSet<_> = self.standing().map(|finding| &finding.side).collect();
        let counts: Vec<_> = sides.into_iter().map(|side| self.counts_against(side)).collect();
        let mut summary = if !counts.is_empty() {
            format!("{}.", counts.join("; "))
        } else if self.judged > 0 {
            format!(
                "No finding stands in the {} judged, under the rules that could be checked.",
                moves(self.judged)
            )
        } else {
            "No move was judged, so nothing is known of it.".into()
        };
        let set_aside = self.findings.len() - self.standing().count();
        if set_aside > 0 {
            summary += &format!(" Dismissed, cleared or undone: {set_aside}.");
        }
        if self.unjudged > 0 && self.judged > 0 {
            summary += &format!(" Not judged: {}.", moves(self.unjudged));
        }
        summary
    }

    fn standing(&self) -> impl Iterator<Item = &PlayFinding> {
        let is_set_aside = |status| matches!(status, Status::Dismissed | Status::Cleared | Status::Replayed);
        self.findings.iter().filter(move |finding| !is_set_aside(finding.status))
    }

    fn counts_against(&self, side: &str) -> String {
        let kinds = [
            (Some(Level::Violation), "violation", "violations"),
            (Some(Level::Query), "query", "queries"),
            (None, "objection", "objections"),
        ];
        let mut counts = Vec::new();
        for (level, one, many) in kinds {
            let count = self.standing().filter(|each| each.side == side && each.level == level).count();
            if count > 0 {
                counts.push(counted(count, one, many));
            }
        }
        format!("{} against {}", listed(counts), capital(side))
    }

    /// The findings, with those together that differ only in their move.
    pub fn lines(&self) -> Vec<String> {
        let mut groups: BTreeMap<_, Vec<Seq>> = BTreeMap::new();
        for finding in &self.findings {
            let key =
                (&finding.side, finding.rule_in_words(), finding.kind(), &finding.player, finding.outcome());
            groups.entry(key).or_default().push(finding.seq);
        }
        let mut lines = Vec::new();
        for ((side, rule, kind, player, outcome), seqs) in groups {
            lines.push(format!("{side}, {rule}: {}, by {player}. {kind}: {outcome}.", moves_numbered(&seqs)));
        }
        lines
    }

    pub fn penalties_in_words(&self) -> String {
        let sentences = penalties_in_words(self.penalties.iter().map(|(side, total)| (side, *total)));
        if sentences.is_empty() { "No penalties.".into() } else { sentences.join(" ") }
    }
}

impl PlayFinding {
    pub fn rule_in_words(&self) -> &str {
        if self.rule.starts_with(RAISED) { "raised by hand" } else { &self.rule }
    }

    pub fn kind(&self) -> &'static str {
        match self.level {
            Some(Level::Violation) => "Violation",
            Some(_) => "Query",
            None => "Objection",
        }
    }

    /// What became of it, and what it costs.
    pub fn outcome(&self) -> String {
        let outcome = match self.status {
            Status::Open => "not answered",
            Status::PlayedOn => "the opponent played on",
            Status::LetStand => "the opponent let it stand",
            Status::ReplayAsked => "a replay is asked for",
            Status::PenaltyAccepted => "the opponent accepted the penalty",
            Status::WithUmpire => "it waits for the umpire",
            Status::InDispute => "in dispute",
            Status::Dismissed => "dismissed by the umpire",
            Status::Warned => "the umpire gave a warning",
            Status::Penalised => "penalised by the umpire",
            Status::Replayed => "the move was undone",
            Status::Cleared => "cleared by a later save",
        };
        if self.penalty.is_nothing() {
            outcome.into()
        } else {
            format!("{outcome}, at a cost of {}", self.penalty)
        }
    }
}

/// The players' names by seat, so that a move is never put down to the player whom its sender replaced.
fn players<'r>(record: &'r Record, creation: &'r Creation) -> BTreeMap<SeatNumber, &'r str> {
    let mut names: BTreeMap<_, _> =
        SeatNumber::in_order().zip(creation.seats.iter().map(|(name, _)| name.as_str())).collect();
    for entry in &record.entries {
        match &entry.kind {
            EntryKind::SeatReplaced { substitute, name, .. } => {
                names.insert(*substitute, name);
            }
            EntryKind::LinkIssued { seat, twin: Some(twin), .. } => {
                names.insert(*twin, names.get(seat).copied().unwrap_or_default());
            }
            _ => {}
        }
    }
    names
}
