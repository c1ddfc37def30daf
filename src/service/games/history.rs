//! A game's entries in plain sentences, each as one reader may be told it.

mod lapses;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use self::lapses::Lapses;
use super::book_proposal::rules_in_words;
use crate::input::capital;
use crate::moves::Seq;
use crate::record::{Ending, Entry, EntryKind, SeatNumber};
use crate::service::access::Access;
use crate::service::{Caller, Result, Service};
use crate::store;

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
pub struct Happened {
    pub time: DateTime<Utc>,
    /// The kind of entry, as in docs/reference/record.md, or `lapse` for a request that ended with no answer.
    pub kind: String,
    pub text: String,
    /// The move that it is about.
    #[schema(value_type = Option<i32>)]
    pub seq: Option<Seq>,
}

impl Service {
    pub async fn history(&self, caller: &Caller, id: Uuid) -> Result<Vec<Happened>> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let entries = store::record::entries(&mut db, id).await?;
        let reads_requests = access.check_belongs().is_ok();
        let mut lapses = Lapses::default();
        let mut history = Vec::new();
        let mut previous = None;
        for entry in &entries {
            if !is_proposers_assent(entry, previous)
                && let Some(mut happened) = access.tell(entry)
            {
                if entry.by_letter.is_some() {
                    happened.text += " (Unsigned, by the link in a letter.)";
                }
                history.push(happened);
            }
            if reads_requests {
                let lapse = |text| Happened { time: entry.time, kind: "lapse".into(), text, seq: None };
                history.extend(lapses.after(entry).into_iter().map(lapse));
            }
            previous = Some(entry);
        }
        Ok(history)
    }
}

/// Proposing a book also records the proposer's agreement, which would read as if the matter were settled.
fn is_proposers_assent(entry: &Entry, previous: Option<&Entry>) -> bool {
    matches!(
        (previous.map(|previous| &previous.kind), &entry.kind),
        (Some(EntryKind::RulebookProposed { account: proposer, .. }), EntryKind::RulebookAgreed { account, .. })
            if proposer == account
    )
}

impl Access {
    /// `None` if it is none of this reader's business.
    pub fn tell(&self, entry: &Entry) -> Option<Happened> {
        let seat = |number: &SeatNumber| self.name_of_seat(*number);
        let person = |id: &Uuid| self.name_of_account(*id);
        let is_twin = |number: &SeatNumber| {
            self.seats.iter().any(|seat| seat.number == *number && seat.twin_of.is_some())
        };
        let mut seq = None;
        let text = match &entry.kind {
            EntryKind::Created(_) => "The game was set up.".into(),
            EntryKind::Turn(turn) => {
                seq = Some(turn.seq());
                let how = if turn.signature.is_none() { ", unsigned, by a plain reply" } else { "" };
                let since = match self.game.status.moves.is_undone(turn.seq()) {
                    true => " It was undone later.",
                    false if turn.hands_over() => "",
                    false => " It is only a part, and his move goes on.",
                };
                let settled = self.tell_settlements(turn);
                format!(
                    "{} sent move {} for {}{how}.{since}{settled}",
                    seat(&turn.seat),
                    turn.seq(),
                    capital(&turn.side)
                )
            }
            EntryKind::Ended(Ending::Concession { side, seat: number }) => {
                format!("The game is over: {} conceded it for {}.", seat(number), capital(side))
            }
            EntryKind::Ended(ending) => format!("The game is over: {ending}."),
            _ if self.check_belongs().is_err() => return None,
            EntryKind::SeatAccepted { seat: number, .. } if is_twin(number) => {
                let who = if self.has_umpire() { "the umpire or the operator" } else { "the operator" };
                format!("{} signed in on a new device, with a link from {who}.", seat(number))
            }
            EntryKind::SeatAccepted { seat: number, .. } => format!("{} joined.", seat(number)),
            EntryKind::InvitationRetried { seat: number } => {
                format!("The invitation of {} was used again.", seat(number))
            }
            EntryKind::LinkIssued { seat: number, account, .. } => {
                format!("{} made a link for the seat of {}.", person(account), seat(number))
            }
            EntryKind::KeyAdded { account, .. } => format!("{} added a new device.", person(account)),
            EntryKind::KeyRetired { account, .. } => format!("{} removed a device.", person(account)),
            EntryKind::Publicity { seat: number, consent, .. } => {
                format!("{} wants the game {consent}.", seat(number))
            }
            EntryKind::RulebookProposed { account, drops, .. } if !drops.is_empty() => {
                format!(
                    "{} proposes to drop {} for the rest of the game.",
                    person(account),
                    rules_in_words(drops)
                )
            }
            EntryKind::RulebookDeclined { account, is_withdrawal, .. } => {
                let deed = if *is_withdrawal { "withdrew" } else { "declined" };
                format!("{} {deed} the proposal, so the rules stay as they are.", person(account))
            }
            EntryKind::RulebookProposed { account, .. } => {
                format!("{} proposed another rulebook.", person(account))
            }
            EntryKind::RulebookAgreed { account, side, .. } => {
                format!("{} agreed to the proposed rulebook, for {}.", person(account), capital(side))
            }
            EntryKind::AgreementProposed(stance) => self.tell_stance(stance, "proposes"),
            EntryKind::AgreementDeclined(stance) => self.tell_stance(stance, "declined the proposal"),
            EntryKind::AgreementWithdrawn(stance) => self.tell_stance(stance, "withdrew the proposal"),
            EntryKind::AgreementReached { stance, .. } => {
                self.tell_stance(stance, "agreed") + " It holds from now on."
            }
            EntryKind::TimeCorrected(correction) => self.tell_correction(correction),
            EntryKind::Clock { account, side, act, note } => {
                self.tell_clock(person(account), side.as_deref(), act) + &quoted(note.as_deref())
            }
            EntryKind::Reminded { side, stage, due } => self.tell_reminder(side, *stage, *due),
            EntryKind::Step(step) => {
                seq = Some(step.seq);
                self.tell_step(step)?
            }
            EntryKind::UndoAsked { account, seq: first, reason, .. } => format!(
                "{} asks to go back to before move {first}.{}",
                person(account),
                quoted(reason.as_deref())
            ),
            EntryKind::UndoDeclined { account, reason, is_withdrawal } => {
                let deed = if *is_withdrawal { "withdrew the request" } else { "declined" };
                format!(
                    "{} {deed} to go back, so the moves stand.{}",
                    person(account),
                    quoted(reason.as_deref())
                )
            }
            EntryKind::Undone(undo) => self.tell_undo(undo),
            EntryKind::SeatReplaced { account, seat: number, had_seat, reason, .. }
                if *had_seat == Some(*number) =>
            {
                format!(
                    "{} closed the seat of {} and opened it afresh. His clock runs on.{}",
                    person(account),
                    seat(number),
                    quoted(reason.as_deref())
                )
            }
            EntryKind::SeatReplaced { account, seat: number, name, reason, .. } => format!(
                "{} replaced {} with {name}.{}",
                person(account),
                seat(number),
                quoted(reason.as_deref())
            ),
            EntryKind::Result { account, side, result, is_settled, reason } => {
                let verb = match (side, is_settled) {
                    (None, _) => "ruled",
                    (_, true) => "agreed",
                    (_, false) => "proposes",
                };
                format!(
                    "{} {verb} that the result is {result}.{}",
                    person(account),
                    quoted(reason.as_deref())
                )
            }
            EntryKind::ResultDeclined { account, result, is_withdrawal, reason } => {
                let deed = if *is_withdrawal { "withdrew" } else { "declined" };
                format!("{} {deed} the proposal of {result}.{}", person(account), quoted(reason.as_deref()))
            }
            EntryKind::DiceRevealed { seed } => format!("The seed of the dice was {seed}."),
            EntryKind::Loaded { .. } => "The game was loaded from another server's record.".into(),
            EntryKind::RulebookChanged { drops, .. } if !drops.is_empty() => {
                format!("Both sides agreed to drop {}, from the next move on.", rules_in_words(drops))
            }
            EntryKind::RulebookChanged { .. } => "The rulebook changed.".into(),
        };
        Some(Happened { time: entry.time, kind: <&str>::from(&entry.kind).into(), text, seq })
    }
}

pub fn quoted(words: Option<&str>) -> String {
    words.map(|words| format!(" “{words}”")).unwrap_or_default()
}
