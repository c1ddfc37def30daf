//! A party's word on an agreement in mid-game, and who may answer whom.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::hexgame::model::Agreement;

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
