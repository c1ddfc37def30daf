//! Going back. The moves stay in the record, marked as superseded.

use std::collections::BTreeSet;

use uuid::Uuid;

use crate::input::listed;
use crate::moves::Seq;
use crate::record::{EntryKind, Part, Undo, Undoer, head_after_undo};
use crate::ruling::ToPlay;
use crate::service::access::Access;
use crate::service::games::game_over;
use crate::service::games::history::quoted;
use crate::service::locked_game::GameChange;
use crate::service::turns::read::turn;
use crate::service::umpiring::requests::{Capacity, UndoAsked};
use crate::service::{Body, Caller, Error, GameView, Result, Service};
use crate::store;
use crate::store::seats::Seat;

fn refuse<T>(reason: &str) -> Result<T> {
    Err(Error::Conflict("undo", reason.into()))
}

/// A request about an undo, with what decides it.
struct UndoCase {
    /// The caller's. `None` for the umpire.
    side: Option<String>,
    /// The first part to undo.
    seq: Seq,
    declines: bool,
    /// Whether the caller could take it back alone.
    may_withdraw: bool,
}

enum UndoStep {
    Ask {
        side: String,
    },
    /// It is a withdrawal if the side that asked says no itself.
    Decline {
        is_withdrawal: bool,
    },
    /// `agreed` holds no side for the umpire's order, one for a withdrawn move, and otherwise both.
    Undo {
        agreed: Vec<String>,
    },
}

impl UndoCase {
    fn decide(self, access: &Access) -> Result<UndoStep> {
        let game = &access.game;
        let undoer = access.undoer();
        if game.is_over() {
            return Err(game_over());
        }
        if undoer == Undoer::Never {
            return refuse("By this game's terms no move is undone.");
        }
        if game.status.moves.is_undone(self.seq) {
            return refuse("That move has been undone already.");
        }
        let asker = match &game.status.wants_undo {
            Some((side, seq)) if *seq == self.seq => Some(side.clone()),
            _ => None,
        };
        if self.declines {
            if asker.is_none() {
                return refuse("Nobody has asked to undo that move.");
            }
            return Ok(UndoStep::Decline { is_withdrawal: self.side == asker });
        }
        let Some(side) = self.side else {
            if undoer == Undoer::BothSides {
                return refuse("By this game's terms only both sides together undo a move.");
            }
            return Ok(UndoStep::Undo { agreed: Vec::new() });
        };
        match asker {
            Some(asker) if asker != side && undoer != Undoer::Umpire => {
                Ok(UndoStep::Undo { agreed: vec![asker, side] })
            }
            _ if self.may_withdraw => Ok(UndoStep::Undo { agreed: vec![side] }),
            Some(_) => refuse("That has been asked for, and waits for an answer."),
            None => Ok(UndoStep::Ask { side }),
        }
    }
}

/// Whether the caller may take back every part from `first` on, alone. They must all be of the last move.
async fn may_withdraw_from(change: &mut GameChange, first: Seq) -> Result<bool> {
    let moves = &change.game.status.moves;
    if !moves.parts_with(change.game.last_standing()).contains(&first) {
        return Ok(false);
    }
    let seqs: Vec<_> = moves.standing().filter(|seq| *seq >= first).collect();
    let parts = store::record::parts(&mut change.db, change.game.id, &seqs).await?;
    Ok(change.access.may_withdraw(&parts))
}

impl Service {
    /// A player withdraws a move if he may, agrees if the other side has asked, and otherwise asks. The umpire orders.
    pub async fn undo(&self, caller: &Caller, id: Uuid, body: Body<UndoAsked>) -> Result<GameView> {
        let mut change = self.begin_change(caller, id).await?;
        let side = change.access.party("undo a move")?;
        let account = caller.account;
        let UndoAsked { seq, decline: declines, reason } =
            body.parse()?.checked(Capacity::of(side.as_deref()))?;
        let (seq, reason) = (seq.get(), reason.map(String::from));
        turn(&mut change.db, id, seq).await?;
        let may_withdraw = may_withdraw_from(&mut change, seq).await?;
        let case = UndoCase { side, seq, declines, may_withdraw };
        match case.decide(&change.access)? {
            UndoStep::Ask { side } => {
                change.enter(EntryKind::UndoAsked { account, side, seq, reason }).await?;
            }
            UndoStep::Decline { is_withdrawal } => {
                change.enter(EntryKind::UndoDeclined { account, reason, is_withdrawal }).await?;
            }
            UndoStep::Undo { agreed } => self.go_back(&mut change, caller, seq, agreed, reason).await?,
        }
        GameView::of(change.commit().await?)
    }

    /// Puts the game back to just before part `first`.
    pub(in crate::service) async fn go_back(
        &self,
        change: &mut GameChange,
        caller: &Caller,
        first: Seq,
        agreed: Vec<String>,
        reason: Option<String>,
    ) -> Result<()> {
        let battle = self.battle_after_undoing(&mut change.db, &change.game, first).await?;
        let game = &mut change.game;
        let seats = &change.access.seats;
        let next = turn(&mut change.db, game.id, first).await?.side;
        let has_seen =
            seats.iter().filter(|seat| seat.seen_seq >= first && seat.side.as_ref() != Some(&next));
        game.head = head_after_undo(&game.salt, &game.head, first);
        game.moved_at = game.now;
        let undo = Undo {
            account: caller.account,
            seqs: game.status.moves.standing().filter(|seq| *seq >= first).collect(),
            agreed,
            seen_by: has_seen.map(|seat| seat.number).collect(),
            reason,
            next: next.clone(),
            head: game.head.clone(),
        };
        change.enter(EntryKind::Undone(undo)).await?;
        let to_play =
            battle.as_ref().and_then(|battle| battle.to_play()).unwrap_or_else(|| ToPlay::in_custody(&next));
        change.game.to_play = Some(serde_json::to_string(&to_play)?);
        change.game.position = battle.map(|battle| battle.position()).transpose()?;
        Ok(())
    }
}

impl Access {
    /// Whether the caller may take back these parts of the last move alone: nobody can have learnt from them.
    fn may_withdraw(&self, parts: &[Part]) -> bool {
        let Some(first) = parts.first() else { return false };
        if !self.is_side(&first.side) || parts.iter().any(|part| part.is_irrevocable) {
            return false;
        }
        let is_opponent = |seat: &&Seat| seat.side.as_ref().is_some_and(|side| *side != first.side);
        let opponent_has_seen_it =
            self.seats.iter().filter(is_opponent).any(|seat| seat.seen_seq >= first.seq());
        let may_have_seen_more =
            parts.iter().any(Part::hands_over) && self.hand_over_reveals_more_to(&first.side);
        !opponent_has_seen_it && !may_have_seen_more
    }

    /// Where viewers see the armies some moves late, each hand-over shows them one move more. A player can be a viewer
    /// himself, and for that he needs only his opponent's consent.
    fn hand_over_reveals_more_to(&self, side: &str) -> bool {
        let status = &self.game.status;
        let mut opponents_consents =
            status.consents.iter().filter(|(other, consent)| *other != side && consent.public);
        let Some(delay) = opponents_consents.find_map(|(_, consent)| consent.delay_moves) else {
            return false;
        };
        self.game.fog && delay > 0 && status.moves.shown_after(delay).is_some()
    }

    pub fn tell_undo(&self, undo: &Undo) -> String {
        let who = self.name_of_account(undo.account);
        let moves = if undo.seqs.len() == 1 { "move" } else { "moves" };
        let how = match undo.agreed.len() {
            0 => format!("{who}, as umpire, undid"),
            1 => format!("{who} withdrew"),
            _ => format!("{who} agreed to undo"),
        };
        let names: BTreeSet<_> = undo.seen_by.iter().map(|seat| self.name_of_seat(*seat)).collect();
        let seen = if names.is_empty() { "Nobody else".into() } else { listed(names) };
        format!(
            "{how} {moves} {}. {seen} had been shown it.{}",
            listed(&undo.seqs),
            quoted(undo.reason.as_deref())
        )
    }
}
