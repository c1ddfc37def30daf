//! Tells a player that his request was declined, which would otherwise just vanish from his list.

use uuid::Uuid;

use super::{Asking, Need, Subject};
use crate::record::EntryKind;
use crate::record::timing::ClockAct;

impl Asking<'_> {
    /// It is listed until his side moves, or anything else is asked or answered.
    pub(super) fn refusal(&self) -> Option<Need> {
        let own_side = self.side()?;
        let last = self.entries.iter().rfind(|entry| match &entry.kind {
            EntryKind::Turn(part) => part.side == own_side,
            kind => is_request_or_answer(kind),
        })?;
        let decliner = self.seat_of_account(decliner_in(&last.kind)?);
        let is_own_refusal = decliner.is_some_and(|seat| seat.side.as_deref() == Some(own_side));
        if is_own_refusal {
            return None;
        }
        Some(Need::new(Subject::Declined, self.access.tell(last)?.text))
    }
}

fn is_request_or_answer(kind: &EntryKind) -> bool {
    matches!(
        kind,
        EntryKind::Step(_)
            | EntryKind::UndoAsked { .. }
            | EntryKind::UndoDeclined { .. }
            | EntryKind::Undone(_)
            | EntryKind::Clock { .. }
            | EntryKind::Result { .. }
            | EntryKind::ResultDeclined { .. }
            | EntryKind::RulebookProposed { .. }
            | EntryKind::RulebookDeclined { .. }
            | EntryKind::AgreementProposed(_)
            | EntryKind::AgreementDeclined(_)
    )
}

/// The account that declined, if the entry is a refusal.
fn decliner_in(kind: &EntryKind) -> Option<Uuid> {
    match kind {
        EntryKind::UndoDeclined { account, is_withdrawal: false, .. }
        | EntryKind::ResultDeclined { account, is_withdrawal: false, .. }
        | EntryKind::RulebookDeclined { account, is_withdrawal: false, .. }
        | EntryKind::Clock { account, act: ClockAct::DeclinePause, .. } => Some(*account),
        EntryKind::AgreementDeclined(stance) => Some(stance.account),
        _ => None,
    }
}
