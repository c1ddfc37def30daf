//! The life of a finding. All of one rule's findings in one move are one matter, whoever reads them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::moves::Seq;

/// How the name of a matter that was raised by hand begins.
pub const RAISED: &str = "raised-";

/// What a step does. The last four are the umpire's rulings.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::VariantNames,
    ToSchema
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verb {
    Explain,
    LetStand,
    AskReplay,
    AcceptPenalty,
    CallUmpire,
    Raise,
    Dismiss,
    Warn,
    Penalise,
    OrderReplay,
}

/// How a matter stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Open,
    #[strum(to_string = "Let stand")]
    LetStand,
    #[strum(to_string = "Replay asked for")]
    ReplayAsked,
    #[strum(to_string = "Penalty accepted")]
    PenaltyAccepted,
    /// The players disagree, and it waits for the umpire.
    #[strum(to_string = "With the umpire")]
    WithUmpire,
    /// The players disagree, and have no umpire. It lasts until the opponent plays on or the game ends.
    #[strum(to_string = "In dispute")]
    InDispute,
    Dismissed,
    Warned,
    Penalised,
    #[strum(to_string = "Played again")]
    Replayed,
    #[strum(to_string = "Played on")]
    PlayedOn,
    /// A later save showed that the rule was not broken.
    Cleared,
}

/// One thing that a player or the umpire does about a matter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DisputeStep {
    pub account: Uuid,
    pub seq: Seq,
    /// A rule's id, or `raised-N` for one raised by hand. Before 0.2.1 it could be `withheld`.
    pub matter: String,
    #[serde(rename = "do")]
    pub verb: Verb,
    /// The side whose move it was.
    pub against: String,
    pub text: Option<String>,
    /// What a matter that was raised by hand is about: a rule's id, or a result as the report gave it.
    pub about: Option<String>,
    /// For a ruling: the victory points forfeited, in place of the `automatic` ones that the book set.
    pub points: u32,
    pub automatic: u64,
    /// The opponent let it stand where nobody could rule on it, which sets aside the book's penalty for good.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_waiver: bool,
    /// The sides that may read this step while the game runs.
    pub told: Vec<String>,
    /// Only the umpire and the writer's side may ever read this step, so its text is kept out of the record.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_private: bool,
}

impl Verb {
    pub fn is_ruling(self) -> bool {
        matches!(self, Self::Dismiss | Self::Warn | Self::Penalise | Self::OrderReplay)
    }

    /// The matter's status after such a step. `None` for an explanation, which changes nothing.
    pub fn leads_to(self) -> Option<Status> {
        Some(match self {
            Self::Explain => return None,
            Self::LetStand => Status::LetStand,
            Self::AskReplay => Status::ReplayAsked,
            Self::AcceptPenalty => Status::PenaltyAccepted,
            Self::CallUmpire | Self::Raise => Status::WithUmpire,
            Self::Dismiss => Status::Dismissed,
            Self::Warn => Status::Warned,
            Self::Penalise => Status::Penalised,
            Self::OrderReplay => Status::Replayed,
        })
    }
}

impl Status {
    pub fn is_disputed(self) -> bool {
        matches!(self, Self::ReplayAsked | Self::WithUmpire | Self::InDispute)
    }

    pub fn is_ruled(self) -> bool {
        matches!(self, Self::Dismissed | Self::Warned | Self::Penalised | Self::Replayed)
    }
}

/// A matter on which someone has taken a step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dispute {
    pub seq: Seq,
    pub matter: String,
    pub against: String,
    pub status: Status,
    pub points: u32,
    #[serde(default)]
    pub is_waived: bool,
    /// The opponent has sent a file since the last step.
    #[serde(default)]
    pub is_played_past: bool,
}

impl Dispute {
    /// Whether the matter is waived, accepted or ruled on. The opponent can then no longer change his answer.
    pub fn is_closed(&self) -> bool {
        self.is_waived || self.status == Status::PenaltyAccepted || self.status.is_ruled()
    }
}

/// A rule's id, or a matter's, as people read it.
pub fn title_of(matter: &str) -> String {
    match matter.strip_prefix(RAISED) {
        Some(number) => format!("objection {number}"),
        None => matter.replace('-', " "),
    }
}
