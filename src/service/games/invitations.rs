//! An invitation, whoever takes one, and what he gets. Games and tournaments share these.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::record::Key;
use crate::service::{Error, Service};
use crate::store::accounts::Token;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Invitation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    pub name: String,
    /// A secret, shown only this once.
    pub invitation: String,
    /// The page that takes it.
    #[serde(default)]
    pub link: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Accepted {
    pub token: String,
    /// Absent for an entrant who has no game yet. He has joined the `tournament`.
    pub game: Option<Uuid>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<Uuid>,
    /// Absent for the umpire's seat.
    pub side: Option<String>,
    /// The invited address, if the seat's reports are mailed to it.
    pub mail_to: Option<String>,
}

/// What takes an invitation. A browser's token lasts only as long as its key.
pub enum Device {
    Browser,
    Program,
}

/// Someone who takes an invitation.
pub struct Invitee {
    pub invitation: String,
    /// From the mailed link. It shows that he reads the mail of the invited address.
    pub mail_token: Option<String>,
    pub key: Key,
    pub device: Device,
}

impl Invitee {
    /// What his new token opens.
    pub fn rights_in(&self, account_id: Uuid) -> Token {
        let key_fingerprint = match self.device {
            Device::Browser => Some(self.key.fingerprint()),
            Device::Program => None,
        };
        Token { account_id, key_fingerprint, ..Token::default() }
    }
}

pub fn invitation_used() -> Error {
    Error::Conflict("invitation-used", "This invitation has already been used.".into())
}

impl Service {
    pub(in crate::service) fn invitation_link(&self, invitation: &str) -> String {
        self.link(&format!("/join/{invitation}"))
    }
}
