//! What has been proposed and agreed in mid-game. The service and the audit both ask here.

use serde::{Deserialize, Serialize};

use super::{Entry, EntryKind, Stance};
use crate::hexgame::model::Agreement;

/// Whether only one of the two can be in force.
fn have_one_subject(first: Agreement, second: Agreement) -> bool {
    match (first, second) {
        (Agreement::Flag { bit, .. }, Agreement::Flag { bit: other, .. }) => bit == other,
        _ => first == second,
    }
}

/// The open proposals, and what is in force. The entries rebuild it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Agreements {
    /// A party has at most one on each subject.
    pub proposals: Vec<Stance>,
    pub agreed: Vec<Agreement>,
}

impl Agreements {
    pub fn apply(&mut self, entry: &Entry) {
        match &entry.kind {
            EntryKind::AgreementProposed(new) => {
                self.proposals
                    .retain(|old| old.side != new.side || !have_one_subject(old.agreement, new.agreement));
                self.proposals.push(new.clone());
            }
            EntryKind::AgreementDeclined(stance) => self.proposals.retain(|open| !stance.answers(open)),
            EntryKind::AgreementWithdrawn(stance) => self.proposals.retain(|open| !stance.repeats(open)),
            EntryKind::AgreementReached { stance, .. } => {
                self.proposals.retain(|open| !have_one_subject(open.agreement, stance.agreement));
                self.agreed.retain(|old| !have_one_subject(*old, stance.agreement));
                // A position is settled once, and may need settling again.
                if stance.agreement != Agreement::Position {
                    self.agreed.push(stance.agreement);
                }
            }
            // A proposal to settle the position lapses when the position changes.
            EntryKind::Turn(_) | EntryKind::Undone(_) => {
                self.proposals.retain(|open| open.agreement != Agreement::Position);
            }
            // An organiser who takes a seat must not then agree with what he proposed as umpire.
            EntryKind::SeatAccepted { account, .. } => {
                self.proposals.retain(|open| open.side.is_some() || open.account != *account);
            }
            EntryKind::Ended(_) => self.proposals.clear(),
            _ => {}
        }
    }

    /// Whether `stance` could agree to an open proposal, or decline one.
    pub fn awaits(&self, stance: &Stance) -> bool {
        self.proposals.iter().any(|open| stance.answers(open))
    }

    /// Whether the party of `stance` has an open proposal of the same thing.
    pub fn has_proposed(&self, stance: &Stance) -> bool {
        self.proposals.iter().any(|open| stance.repeats(open))
    }
}
