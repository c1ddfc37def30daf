//! The requests about the club.
//!
//! Their text is often pasted from a sheet, so its types here turn control characters into spaces and trim it.

use chrono::NaiveDate;
use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::hexgame::model::PlayedBy;
use crate::input::{is_address, limits, printable};
use crate::record::Victory;
use crate::ruling::Side;
use crate::store::members::Membership;

/// One line of text, neither empty nor too long.
#[derive(Clone, Deserialize, ToSchema)]
#[serde(try_from = "String")]
pub struct ShortText(String);

/// What someone has to say, in any number of lines.
#[derive(Deserialize, ToSchema)]
#[serde(try_from = "String")]
pub struct LongText(String);

#[derive(Deserialize, ToSchema)]
#[serde(try_from = "String")]
#[schema(format = Email)]
pub struct EmailAddress(String);

fn within(text: &str, most: usize) -> Result<String, String> {
    match text.trim() {
        "" => Err("this is empty".into()),
        text if text.chars().count() > most => Err(format!("this is over the limit of {most} characters")),
        text => Ok(text.into()),
    }
}

impl TryFrom<String> for ShortText {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        within(&printable(&text), limits::NAME).map(Self)
    }
}

impl TryFrom<String> for LongText {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        within(&text.lines().map(printable).collect::<Vec<_>>().join("\n"), limits::WORDS).map(Self)
    }
}

impl TryFrom<String> for EmailAddress {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let address = within(&printable(&text), limits::NAME)?;
        if !is_address(&address) {
            return Err("expected one address, such as player@example.org".into());
        }
        Ok(Self(address))
    }
}

impl From<ShortText> for String {
    fn from(text: ShortText) -> Self {
        text.0
    }
}

impl From<LongText> for String {
    fn from(text: LongText) -> Self {
        text.0
    }
}

impl From<EmailAddress> for String {
    fn from(address: EmailAddress) -> Self {
        address.0
    }
}

/// A field that is left out is cleared.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ClubChange {
    pub name: Option<ShortText>,
    /// Whom a visitor should ask. Anyone can read it.
    pub contact: Option<LongText>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMembers {
    pub people: Vec<NewMember>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMember {
    pub name: ShortText,
    pub email: Option<EmailAddress>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MemberChange {
    pub membership: Membership,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MemberLink {
    /// Corrects the address of one who has not yet used his invitation.
    pub email: Option<EmailAddress>,
}

/// A visitor gives his name and address. A guest's account has them already.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AskToJoin {
    pub name: Option<ShortText>,
    pub email: Option<EmailAddress>,
    pub words: Option<LongText>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum YesOrNo {
    Accept,
    Decline,
}

/// The answer to a request to join, a challenge or a reported result. To decline your own is to take it back.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ClubAnswer {
    pub r#do: YesOrNo,
}

/// A `battle`, a whole `collection`, or one `flag` of a `collection`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ShelfRemoval {
    pub battle: Option<Uuid>,
    pub collection: Option<ShortText>,
    pub flag: Option<u8>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewChallenge {
    /// The id of a battle on the shelf.
    pub battle: Uuid,
    /// The challenger's.
    pub side: ShortText,
    /// A built-in book's name, or an uploaded one's id.
    pub rulebook: ShortText,
    pub played_by: PlayedBy,
    /// For each move. With none, there is no limit.
    #[schema(minimum = 1, maximum = 365)]
    pub days: Option<u16>,
    /// Whether turns may be sent as replies to the arbiter's letters.
    #[serde(default)]
    #[schema(nullable)]
    pub plain_replies: bool,
    /// A member's id. With none, it is open to every member.
    pub opponent: Option<Uuid>,
    pub words: Option<LongText>,
}

/// The result of a game that was played off the site.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ResultReport {
    pub battle: ShortText,
    pub first: ReportedSide,
    pub second: ReportedSide,
    /// `first` or `second`. Absent if nobody won.
    #[schema(value_type = Option<String>)]
    pub winner: Option<Side>,
    pub level: Victory,
    #[schema(minimum = 1, maximum = 10000)]
    pub turns: Option<u16>,
    /// The day on which it ended. The default is today, or for a correction the day that the result has.
    pub played_on: Option<NaiveDate>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportedSide {
    pub member: Uuid,
    pub side: ShortText,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ResultWithdrawal {
    /// False puts it back.
    pub withdrawn: bool,
}
