//! Going back. The moves stay in the record, marked as superseded.

use uuid::Uuid;

use crate::input::listed;
use crate::record::{EntryKind, Part, Undo, Undoer, head_after_undo};
use crate::ruling::ToPlay;
use crate::service::access::Access;
use crate::service::games::game_over;
use crate::service::games::history::quoted;
use crate::service::locked_game::GameChange;

use crate::service::turns::read::turn;
use crate::service::umpiring::requests::{Asker, UndoAsked};
use crate::service::{Body, Caller, Error, GameView, Result, Service};
use crate::store;

fn refuse<T>(reason: &str) -> Result<T> {
    Err(Error::Conflict("undo", reason.into()))
}

impl Service {
    /// A player withdraws a move if he may, agrees if the other side has asked, and otherwise asks. The umpire orders.
    pub async fn undo(&self, caller: &Caller, id: Uuid, body: Body<UndoAsked>) -> Result<GameView> {
        let mut change = self.begin_change(caller, id).await?;
        let side = change.access.party("undo a move")?;
        let account = caller.account;
        let UndoAsked { seq, decline: declines, reason } =
            body.parse()?.checked(Asker::of(side.as_deref()))?;
        let (seq, reason) = (seq.get(), reason.map(String::from));
        turn(&mut change.db, id, seq).await?;
        let game = &change.game;
        let asker = game.status.wants_undo.clone().filter(|(_, wanted)| *wanted == seq).map(|(side, _)| side);
        let undone: Vec<_> = game.status.moves.standing().filter(|part| *part >= seq).collect();
        let is_last_move = game.status.moves.parts_with(game.last_standing()).contains(&seq);
        let is_his_alone = is_last_move
            && change.access.may_withdraw(&store::record::parts(&mut change.db, id, &undone).await?);
        let is_withdrawal = side == asker;
        let agreed = match (side, asker, change.access.undoer()) {
            _ if game.is_over() => return Err(game_over()),
            (.., Undoer::Never) => return refuse("By this game's terms no move is undone."),
            _ if game.status.moves.is_undone(seq) => {
                return refuse("That move has been undone already.");
            }
            (_, None, _) if declines => return refuse("Nobody has asked to undo that move."),
            _ if declines => {
                change.enter(EntryKind::UndoDeclined { account, reason, is_withdrawal }).await?;
                return GameView::of(change.commit().await?);
            }
            (None, _, Undoer::BothSides) => {
                return refuse("By this game's terms only both sides together undo a move.");
            }
            (None, ..) => Vec::new(),
            (Some(side), Some(asker), Undoer::Either | Undoer::BothSides) if asker != side => {
                vec![asker, side]
            }
            (Some(side), ..) if is_his_alone => vec![side],
            (Some(_), Some(_), _) => return refuse("That has been asked for, and waits for an answer."),
            (Some(side), None, _) => {
                change.enter(EntryKind::UndoAsked { account, side, seq, reason }).await?;
                return GameView::of(change.commit().await?);
            }
        };
        self.go_back(&mut change, caller, seq, agreed, reason).await?;
        GameView::of(change.commit().await?)
    }

    /// To just before move `first`.
    pub(in crate::service) async fn go_back(
        &self,
        change: &mut GameChange,
        caller: &Caller,
        first: i32,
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
        let Some(first) = parts.first().filter(|first| self.is_side(&first.side)) else { return false };
        let is_opponents = |side: &String| *side != first.side;
        let mut opponents = self.seats.iter().filter(|seat| seat.side.as_ref().is_some_and(is_opponents));
        let is_seen = opponents.any(|seat| seat.seen_seq >= first.seq());
        // He can be a viewer himself, and needs nobody's leave but his opponent's.
        let status = &self.game.status;
        let mut consents =
            status.consents.iter().filter(|(side, consent)| is_opponents(side) && consent.public);
        let delay = consents.find_map(|(_, consent)| consent.delay_moves).filter(|delay| *delay > 0);
        let has_shown_more = self.game.fog
            && parts.iter().any(Part::hands_over)
            && delay.is_some_and(|delay| status.moves.shown_after(delay).is_some());
        !is_seen && !has_shown_more && parts.iter().all(|part| !part.is_irrevocable)
    }
    pub fn tell_undo(&self, undo: &Undo) -> String {
        let who = self.name_of_account(undo.account);
        let moves = if undo.seqs.len() == 1 { "move" } else { "moves" };
        let how = match undo.agreed.len() {
            0 => format!("{who}, as umpire, undid"),
            1 => format!("{who} withdrew"),
            _ => format!("{who} agreed to undo"),
        };
        let names: std::collections::BTreeSet<_> =
            undo.seen_by.iter().map(|seat| self.name_of_seat(*seat)).collect();
        let seen = if names.is_empty() { "Nobody else".into() } else { listed(names) };
        format!(
            "{how} {moves} {}. {seen} had been shown it.{}",
            listed(&undo.seqs),
            quoted(undo.reason.as_deref())
        )
    }
}
