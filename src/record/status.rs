//! What a game's entries add up to: its moves, clock, disputes, agreements and result.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::disputes::{Dispute, DisputeStep, Status, Verb};
use super::timing::Timing;
use super::{
    Agreements, Ending, Entry, EntryKind, GameResult, Ledger, Part, Publicity, SeatNumber, Settlements, Undo,
    Victory,
};
use crate::moves::{MoveLog, Seq};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GameStatus {
    /// What each side lets viewers see.
    pub consents: BTreeMap<String, Publicity>,
    pub timing: Timing,
    pub moves: MoveLog,
    /// A side, and the move from which it wants to go back.
    pub wants_undo: Option<(String, Seq)>,
    pub agreements: Agreements,
    pub disputes: Vec<Dispute>,
    pub settlements: Settlements,
    /// [`Self::apply`] cannot fill it, since the book's penalties are in the reports.
    pub ledger: Ledger,
    pub result: Option<GameResult>,
    /// The umpire gave the result, so only the umpire can change it.
    pub is_result_ruled: bool,
    /// A side, and the result that it has proposed.
    pub wants_result: Option<(String, GameResult)>,
    /// The game began on another server.
    pub was_loaded: bool,
    /// Each account's seat, on this server or an earlier one.
    pub seat_of: BTreeMap<Uuid, SeatNumber>,
    /// How many steps in disputes there have been, and how many of them each side was told of.
    steps: i64,
    steps_told: BTreeMap<String, i64>,
    sides: [String; 2],
}

impl GameStatus {
    pub fn apply(&mut self, entry: &Entry) {
        self.timing.apply(entry);
        self.agreements.apply(entry);
        match &entry.kind {
            EntryKind::Created(creation) => self.sides = creation.sides.clone(),
            EntryKind::SeatAccepted { seat, account, .. } => {
                self.seat_of.insert(*account, *seat);
            }
            EntryKind::Publicity { side, consent, .. } => {
                self.consents.insert(side.clone(), *consent);
            }
            EntryKind::Turn(part) => self.take_part(part),
            EntryKind::Step(step) => self.take_step(step),
            EntryKind::UndoAsked { side, seq, .. } => self.wants_undo = Some((side.clone(), *seq)),
            EntryKind::UndoDeclined { is_withdrawal, .. } => {
                self.wants_undo = None;
                // A request that is taken back leaves its finding as if nobody had answered it.
                let status = if *is_withdrawal { Status::PlayedOn } else { Status::WithUmpire };
                self.close_replay_requests(status, |_| true);
            }
            EntryKind::Undone(undo) => self.take_undo(undo),
            EntryKind::Result { side: Some(side), result, is_settled: false, .. } => {
                self.wants_result = Some((side.clone(), result.clone()))
            }
            EntryKind::Result { side, result, .. } => {
                self.result = Some(result.clone());
                self.is_result_ruled = side.is_none();
                self.wants_result = None;
            }
            EntryKind::ResultDeclined { .. } => self.wants_result = None,
            EntryKind::Loaded { .. } => self.was_loaded = true,
            EntryKind::Ended(ending) => self.end(ending),
            _ => {}
        }
    }

    fn take_part(&mut self, part: &Part) {
        self.wants_undo = None;
        if part.hands_over() {
            self.moves.hand_over();
            // Playing on declines a result, or a player could keep the offer until he was losing.
            self.wants_result.take_if(|(proposer, _)| *proposer != part.side);
        } else {
            self.moves.keep();
        }
        self.close_replay_requests(Status::PlayedOn, |dispute| dispute.against != part.side);
        for dispute in &mut self.disputes {
            if dispute.against != part.side {
                dispute.is_played_past = true;
            }
            // The offender has the move while a late finding is answered, so playing on is his refusal.
            if dispute.status == Status::ReplayAsked
                && self.settlements.of_matter(dispute.seq, &dispute.matter).is_some()
            {
                dispute.status = Status::WithUmpire;
            }
        }
        self.settlements.add(part.seq(), &part.settles, &mut self.disputes);
    }

    fn take_undo(&mut self, undo: &Undo) {
        self.wants_undo = None;
        // Any result was offered on a position that is gone.
        if !undo.is_withdrawal() {
            self.wants_result = None;
        }
        self.moves.undo(&undo.seqs);
        self.settlements.undo(&undo.seqs, &mut self.disputes);
        self.close_replay_requests(Status::Replayed, |dispute| undo.seqs.contains(&dispute.seq));
    }

    fn end(&mut self, ending: &Ending) {
        self.wants_undo = None;
        self.wants_result = None;
        self.close_replay_requests(Status::WithUmpire, |_| true);
        match ending {
            Ending::Rule { result, .. } => self.result.clone_from(result),
            Ending::Abandonment { .. } => {
                self.result = Some(GameResult { winner: None, level: Victory::Unfinished });
            }
            Ending::Concession { side, .. } => {
                self.result = Some(GameResult { winner: self.opponent_of(side), level: Victory::Major });
            }
            Ending::LastTurn | Ending::Agreement | Ending::Ruling | Ending::Cancellation => {}
        }
    }

    fn opponent_of(&self, side: &str) -> Option<String> {
        self.sides.iter().find(|other| *other != side).cloned()
    }

    /// Gives `status` to the chosen disputes in which a replay is asked for.
    fn close_replay_requests(&mut self, status: Status, is_chosen: impl Fn(&Dispute) -> bool) {
        for dispute in &mut self.disputes {
            if dispute.status == Status::ReplayAsked && is_chosen(dispute) {
                dispute.status = status;
            }
        }
    }

    fn take_step(&mut self, step: &DisputeStep) {
        self.steps += 1;
        self.ledger.note_step(step);
        for side in self.sides.iter().filter(|side| step.verb.is_ruling() || step.told.contains(side)) {
            *self.steps_told.entry(side.clone()).or_default() += 1;
        }
        let Some(status) = step.verb.leads_to() else { return };
        let was_asked =
            self.dispute(step.seq, &step.matter).is_some_and(|dispute| dispute.status == Status::ReplayAsked);
        self.disputes.retain(|dispute| (dispute.seq, &dispute.matter) != (step.seq, &step.matter));
        let DisputeStep { seq, matter, against, points, is_waiver, .. } = step.clone();
        if step.verb == Verb::AskReplay {
            self.wants_undo = self.opponent_of(&against).map(|side| (side, seq));
        } else if was_asked && self.disputes.iter().all(|dispute| dispute.status != Status::ReplayAsked) {
            self.wants_undo = None;
        }
        self.disputes.push(Dispute {
            seq,
            matter,
            against,
            status,
            points,
            is_waived: is_waiver,
            is_played_past: false,
        });
    }

    pub fn dispute(&self, seq: Seq, matter: &str) -> Option<&Dispute> {
        self.disputes.iter().find(|dispute| dispute.seq == seq && dispute.matter == matter)
    }

    /// How many entries are steps that a side, or with none the public, has been told nothing of.
    pub fn steps_hidden_from(&self, side: Option<&str>) -> i64 {
        self.steps - side.and_then(|side| self.steps_told.get(side)).unwrap_or(&0)
    }

    /// As much as both sides allow.
    pub fn publicity(&self) -> Publicity {
        let consents: Vec<_> = self.consents.values().collect();
        let [first, second] = consents[..] else { return Publicity::default() };
        if !(first.public && second.public) {
            return Publicity::default();
        }
        let delay_moves = match (first.delay_moves, second.delay_moves) {
            (Some(first), Some(second)) => Some(first.max(second)),
            _ => None,
        };
        Publicity { public: true, delay_moves, findings: first.findings && second.findings }
    }
}
