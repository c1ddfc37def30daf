//! The requests about accounts, their keys and their mail.

use serde::Deserialize;
use utoipa::ToSchema;

use super::topics::WantedTopics;
use crate::input::Refusal;
use crate::service::request::values::{Address, LinkSecret, Name, PublicKey, TimeZone, null_as_default};
use crate::service::request::{fault, missing};

#[derive(Deserialize, ToSchema)]
pub struct Person {
    #[schema(value_type = String, min_length = 1, max_length = 200)]
    pub name: Name,
    #[schema(value_type = Option<String>, format = Email)]
    pub email: Option<Address>,
}

#[derive(Deserialize, ToSchema)]
pub struct KeyChange {
    #[schema(value_type = Option<String>)]
    pub add: Option<PublicKey>,
    /// A public key or its fingerprint.
    pub retire: Option<String>,
    /// A public key or its fingerprint, to be given `name`.
    pub rename: Option<String>,
    /// What to call the device that holds the key to `rename`, or else the key to `add`.
    #[schema(value_type = Option<String>, min_length = 1, max_length = 200)]
    pub name: Option<Name>,
}

impl KeyChange {
    pub(super) fn checked(self) -> Result<Self, Refusal> {
        if self.add.is_none() && self.retire.is_none() && self.rename.is_none() {
            return Err(fault("", "name a key to \"add\", to \"retire\" or to \"rename\""));
        }
        if self.rename.is_some() && self.name.is_none() {
            return Err(missing("name"));
        }
        Ok(self)
    }
}

#[derive(Deserialize, ToSchema)]
pub struct AcceptLink {
    #[schema(value_type = String)]
    pub link: LinkSecret,
    #[schema(value_type = String)]
    pub key: PublicKey,
}

#[derive(Deserialize, ToSchema)]
pub struct Preferences {
    #[schema(value_type = Option<String>, min_length = 1, max_length = 200)]
    pub name: Option<Name>,
    #[schema(value_type = Option<String>, format = Email)]
    pub email: Option<Address>,
    /// Such as Europe/Madrid.
    #[schema(value_type = Option<String>)]
    pub time_zone: Option<TimeZone>,
    /// Whether each topic is wanted. docs/reference/mail.md lists them.
    #[schema(value_type = Option<BTreeMap<String, bool>>)]
    pub notices: Option<WantedTopics>,
}

#[derive(Deserialize, ToSchema)]
pub struct SeatMail {
    #[serde(default, deserialize_with = "null_as_default")]
    #[schema(value_type = Option<bool>)]
    pub confirm: bool,
    #[schema(value_type = Option<String>)]
    pub time_zone: Option<TimeZone>,
    #[schema(value_type = Option<BTreeMap<String, bool>>)]
    pub notices: Option<WantedTopics>,
}

#[derive(Deserialize, ToSchema)]
pub struct Confirmation {
    #[schema(value_type = String)]
    pub link: LinkSecret,
}

#[derive(Deserialize, ToSchema)]
pub struct MailedLink {
    #[schema(value_type = String, format = Email)]
    pub email: Address,
    #[schema(value_type = Option<String>, min_length = 1, max_length = 200)]
    pub name: Option<Name>,
}
