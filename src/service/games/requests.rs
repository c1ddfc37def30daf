//! The requests that take a game's seats and change its terms. The one that makes a game is in `new_game`.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::hexgame::model::{Agreement, FlagMeaning};
use crate::input::Refusal;
use crate::record::Publicity;
use crate::ruling::TIME_FORMAT;
use crate::service::request::values::{Address, Between, Name, PublicKey, Words};
use crate::service::request::{fault, missing};

#[derive(Deserialize, ToSchema)]
pub struct AcceptInvitation {
    pub invitation: String,
    /// From the mailed link. It confirms the address.
    #[schema(value_type = Option<String>)]
    pub mail: Option<Name>,
    /// An Ed25519 public key, as in an OpenSSH `.pub` file.
    #[schema(value_type = String)]
    pub key: PublicKey,
}

#[derive(Deserialize, ToSchema)]
pub struct Substitute {
    #[schema(value_type = String, min_length = 1, max_length = 200)]
    pub name: Name,
    #[schema(value_type = Option<String>, format = Email)]
    pub email: Option<Address>,
    #[schema(value_type = Option<String>)]
    pub reason: Option<Words>,
}

#[derive(Deserialize, ToSchema)]
pub struct NewMessage {
    #[schema(value_type = String)]
    pub text: Words,
}

/// What a side lets viewers see. docs/reference/site.md says what each allows.
#[derive(Deserialize, ToSchema)]
pub struct Consent {
    public: Option<bool>,
    #[schema(value_type = Option<u16>)]
    delay_moves: Option<Between<u16, 0, 10_000>>,
    findings: Option<bool>,
}

impl From<Consent> for Publicity {
    fn from(consent: Consent) -> Self {
        Self {
            public: consent.public.unwrap_or(false),
            delay_moves: consent.delay_moves.map(Between::get),
            findings: consent.findings.unwrap_or(false),
        }
    }
}

/// One of these.
#[derive(Deserialize, ToSchema)]
pub struct Amendment {
    /// A club's book as TOML.
    pub text: Option<String>,
    /// A built-in book's name, or an uploaded one's id.
    pub rulebook: Option<String>,
    /// The id of a rule, to propose the game's own book with that rule off.
    pub drop: Option<String>,
    /// The `id` of the proposal.
    pub agree: Option<String>,
    /// The `id` of the proposal, to turn it down or to withdraw your own.
    pub decline: Option<String>,
}

impl Amendment {
    pub(super) fn checked(self) -> Result<Self, Refusal> {
        let fields = [&self.text, &self.rulebook, &self.drop, &self.agree, &self.decline];
        if fields.into_iter().flatten().count() != 1 {
            let cause =
                "give one of \"text\", \"rulebook\" (a name or id), \"drop\", \"agree\" and \"decline\"";
            return Err(fault("", cause));
        }
        Ok(self)
    }
}

#[derive(Deserialize, ToSchema)]
pub struct AgreementRequest {
    /// By default, `propose`.
    pub r#do: Option<AgreementVerb>,
    about: AgreementSubject,
    /// For a flag.
    #[schema(value_type = Option<u8>, maximum = 31)]
    bit: Option<Between<u8, 0, 31>>,
    /// For a flag.
    means: Option<FlagMeaning>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AgreementVerb {
    /// It counts as agreeing, if another party has proposed the same.
    #[default]
    Propose,
    Agree,
    Decline,
    Withdraw,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AgreementSubject {
    Flag,
    FullView,
    Position,
}

impl AgreementRequest {
    pub(super) fn agreement(&self) -> Result<Agreement, Refusal> {
        const ONLY_FOR_A_FLAG: &str = "this is given only for a flag";
        match self.about {
            AgreementSubject::Flag => Ok(Agreement::Flag {
                bit: self.bit.ok_or_else(|| missing("bit"))?.get(),
                means: self.means.ok_or_else(|| missing("means"))?,
            }),
            _ if self.bit.is_some() => Err(fault("bit", ONLY_FOR_A_FLAG)),
            _ if self.means.is_some() => Err(fault("means", ONLY_FOR_A_FLAG)),
            AgreementSubject::FullView => Ok(Agreement::FullView),
            AgreementSubject::Position => Ok(Agreement::Position),
        }
    }
}

/// What the players' game shows for the move in hand.
#[derive(Deserialize, ToSchema)]
pub struct TimeRequest {
    /// As the players' game counts it.
    #[schema(value_type = u32)]
    pub turn: Between<u32, 0, { u32::MAX as i64 }>,
    #[schema(value_type = String, example = "1815-06-18T20:00")]
    pub time: BattleTime,
}

/// A date and time on the battle's own clock.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct BattleTime(pub NaiveDateTime);

impl TryFrom<String> for BattleTime {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let time = NaiveDateTime::parse_from_str(&text, TIME_FORMAT);
        time.map(Self).map_err(|_| "expected a date and time such as 1815-06-18T20:00")
    }
}
