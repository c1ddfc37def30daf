//! What the players have agreed and asked for since the start. The entries rebuild it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::disputes::{Dispute, Status, Step, Verb};
use super::penalties::Ledger;
use super::settlements::Settlements;
use super::timing::Timing;
use super::{Agreements, Ending, Entry, EntryKind, GameResult, Publicity, Victory};
use crate::moves::MoveLog;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GameStatus {
    /// What each side lets viewers see.
    pub consents: BTreeMap<String, Publicity>,
    pub timing: Timing,
    pub moves: MoveLog,
    /// A side, and the move from which it wants to go back.
    pub wants_undo: Option<(String, i32)>,
    pub agreements: Agreements,
    pub disputes: Vec<Dispute>,
    pub settlements: Settlements,
    /// [`Self::apply`] cannot fill it, since the book's penalties are in the reports.
    pub ledger: Ledger,
    pub result: Option<GameResult>,
    /// Then only the umpire can change it.
    pub is_result_ruled: bool,
    pub wants_result: Option<(String, GameResult)>,
    /// The game began on another server.
    pub was_loaded: bool,
    /// Each account's seat, on this server or an earlier one.
    pub seat_of: BTreeMap<Uuid, i32>,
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
            EntryKind::SeatAccepted { seat, account, .. } => drop(self.seat_of.insert(*account, *seat)),
            EntryKind::Publicity { side, consent, .. } => drop(self.consents.insert(side.clone(), *consent)),
            EntryKind::Turn(turn) => {
                if turn.hands_over() {
                    self.moves.hand_over()
                } else {
                    self.moves.keep()
                }
                self.wants_undo = None;
                // Playing on declines a result, or a player could keep the offer until he was losing.
                self.wants_result.take_if(|(proposer, _)| turn.hands_over() && *proposer != turn.side);
                self.close_requests(Status::PlayedOn, |dispute| dispute.against != turn.side);
                for dispute in self.disputes.iter_mut().filter(|dispute| dispute.against != turn.side) {
                    dispute.is_played_past = true;
                }
                // The offender has the move while a late finding is answered, so playing on is his refusal.
                for dispute in
                    self.disputes.iter_mut().filter(|dispute| dispute.status == Status::ReplayAsked)
                {
                    if self.settlements.of_matter(dispute.seq, &dispute.matter).is_some() {
                        dispute.status = Status::WithUmpire;
                    }
                }
                self.settlements.add(turn.seq(), &turn.settles, &mut self.disputes);
            }
            EntryKind::Step(step) => self.take_step(step),
            EntryKind::UndoAsked { side, seq, .. } => self.wants_undo = Some((side.clone(), *seq)),
            EntryKind::UndoDeclined { is_withdrawal, .. } => {
                self.wants_undo = None;
                // A request that is taken back leaves its finding as if nobody had answered it.
                self.close_requests(
                    if *is_withdrawal { Status::PlayedOn } else { Status::WithUmpire },
                    |_| true,
                );
            }
            EntryKind::Undone(undo) => {
                self.wants_undo = None;
                // It was offered on a position that is gone.
                if !undo.is_withdrawal() {
                    self.wants_result = None;
                }
                self.moves.undo(&undo.seqs);
                self.settlements.undo(&undo.seqs, &mut self.disputes);
                self.close_requests(Status::Replayed, |dispute| undo.seqs.contains(&dispute.seq));
            }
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
            EntryKind::Ended(ending) => {
                self.wants_undo = None;
                self.wants_result = None;
                self.close_requests(Status::WithUmpire, |_| true);
                if let Ending::Rule { result, .. } = ending {
                    self.result.clone_from(result);
                }
                if let Ending::Abandonment { .. } = ending {
                    self.result = Some(GameResult { winner: None, level: Victory::Unfinished });
                }
                if let Ending::Concession { side, .. } = ending {
                    let winner = self.sides.iter().find(|other| *other != side).cloned();
                    self.result = Some(GameResult { winner, level: Victory::Major });
                }
            }
            _ => {}
        }
    }

    fn close_requests(&mut self, status: Status, which: impl Fn(&Dispute) -> bool) {
        let asked = self
            .disputes
            .iter_mut()
            .filter(|dispute| dispute.status == Status::ReplayAsked && which(dispute));
        asked.for_each(|dispute| dispute.status = status);
    }

    fn take_step(&mut self, step: &Step) {
        self.steps += 1;
        self.ledger.note_step(step);
        for side in self.sides.iter().filter(|side| step.verb.is_ruling() || step.told.contains(side)) {
            *self.steps_told.entry(side.clone()).or_default() += 1;
        }
        let Some(status) = step.verb.leads_to() else { return };
        let was_asked =
            self.dispute(step.seq, &step.matter).is_some_and(|dispute| dispute.status == Status::ReplayAsked);
        self.disputes.retain(|dispute| (dispute.seq, &dispute.matter) != (step.seq, &step.matter));
        let Step { seq, matter, against, points, is_waiver, .. } = step.clone();
        if step.verb == Verb::AskReplay {
            self.wants_undo =
                self.sides.iter().find(|side| **side != against).map(|side| (side.clone(), seq));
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

    pub fn dispute(&self, seq: i32, matter: &str) -> Option<&Dispute> {
        self.disputes.iter().find(|dispute| dispute.seq == seq && dispute.matter == matter)
    }

    /// How many entries are steps that a side, or with none the public, has been told nothing of.
    pub fn steps_hidden_from(&self, side: Option<&str>) -> i64 {
        self.steps - side.and_then(|side| self.steps_told.get(side)).unwrap_or(&0)
    }

    /// As much as both sides allow.
    pub fn publicity(&self) -> Publicity {
        match self.consents.values().collect::<Vec<_>>()[..] {
            [first, second] if first.public && second.public => Publicity {
                public: true,
                delay_moves: first.delay_moves.zip(second.delay_moves).map(|(a, b)| a.max(b)),
                findings: first.findings && second.findings,
            },
            _ => Publicity::default(),
        }
    }
}
