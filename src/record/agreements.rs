//! What is proposed and agreed in mid-game, and who may agree to it. The service and the audit both ask here.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Entry, EntryKind, next_head};
use crate::hexgame::model::Agreement;
use crate::input::sha256;

/// What one party says of an agreement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    pub account: Uuid,
    /// Absent for the umpire.
    pub side: Option<String>,
    pub agreement: Agreement,
}

impl Stance {
    /// Whether this party may propose or answer such a thing at all.
    pub fn has_a_say(&self) -> bool {
        match self.agreement {
            Agreement::Flag { .. } | Agreement::Position => true,
            Agreement::FullView => self.side.is_some(),
        }
    }

    /// Whether this party may agree to `proposal` or decline it. A teammate or a substitute is the same party.
    pub fn answers(&self, proposal: &Self) -> bool {
        self.agreement == proposal.agreement && self.side != proposal.side && self.has_a_say()
    }

    /// Whether it is the same party saying the same thing.
    pub fn repeats(&self, proposal: &Self) -> bool {
        self.agreement == proposal.agreement && self.side == proposal.side
    }
}

/// Whether only one of the two can be in force.
fn have_one_subject(first: Agreement, second: Agreement) -> bool {
    match (first, second) {
        (Agreement::Flag { bit, .. }, Agreement::Flag { bit: other, .. }) => bit == other,
        _ => first == second,
    }
}

/// The head moves, so that a turn signed before an agreement is not judged under it.
pub fn head_after_agreement(salt: &str, head: &str, agreement: Agreement) -> String {
    next_head(salt, head, &sha256(format!("agreed {}", serde_json::json!(agreement))))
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
                self.agreed.extend(Some(stance.agreement).filter(|agreed| *agreed != Agreement::Position));
            }
            // It was about the position as it then stood.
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

    /// Whether that party has proposed just this.
    pub fn has_proposed(&self, stance: &Stance) -> bool {
        self.proposals.iter().any(|open| stance.repeats(open))
    }
}
