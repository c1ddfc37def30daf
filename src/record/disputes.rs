//! The life of a finding. All of one rule's findings in one move are one matter.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::ruling::{Level, Report};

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
    CallUmpire,
    Raise,
    Dismiss,
    Warn,
    Penalise,
    OrderReplay,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::Display, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Open,
    #[strum(to_string = "Let stand")]
    LetStand,
    #[strum(to_string = "Replay asked for")]
    ReplayAsked,
    #[strum(to_string = "With the umpire")]
    WithUmpire,
    Dismissed,
    Warned,
    Penalised,
    #[strum(to_string = "Played again")]
    Replayed,
    #[strum(to_string = "Played on")]
    PlayedOn,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub account: Uuid,
    pub seq: i32,
    /// A rule's id, `withheld`, or `raised-N` for one raised by hand.
    pub matter: String,
    #[serde(rename = "do")]
    pub verb: Verb,
    /// The side whose move it was.
    pub against: String,
    pub text: Option<String>,
    /// What one raised by hand is about: a rule's id, or a result as the report gave it.
    pub about: Option<String>,
    /// For a ruling: the victory points forfeited, in place of the `automatic` ones that the book set.
    pub points: u32,
    pub automatic: u64,
    /// The sides that may read it while the game runs.
    pub told: Vec<String>,
    /// It is for the umpire and its writer's side, for good. Its text is then kept out of the record.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_private: bool,
}

impl Verb {
    pub fn is_ruling(self) -> bool {
        matches!(self, Self::Dismiss | Self::Warn | Self::Penalise | Self::OrderReplay)
    }

    /// An explanation leaves a matter as it was.
    pub fn leads_to(self) -> Option<Status> {
        Some(match self {
            Self::Explain => return None,
            Self::LetStand => Status::LetStand,
            Self::AskReplay => Status::ReplayAsked,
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
        matches!(self, Self::ReplayAsked | Self::WithUmpire)
    }

    pub fn is_ruled(self) -> bool {
        matches!(self, Self::Dismissed | Self::Warned | Self::Penalised | Self::Replayed)
    }
}

/// A matter on which someone has taken a step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dispute {
    pub seq: i32,
    pub matter: String,
    pub against: String,
    pub status: Status,
    pub points: u32,
    pub automatic: u64,
}

/// The gravest level of each rule that a view blames anyone under.
pub fn flagged(report: &Report) -> BTreeMap<String, Level> {
    let blaming = report.findings.iter().filter(|finding| finding.level > Level::Note);
    let mut levels = BTreeMap::new();
    for finding in blaming {
        let level = levels.entry(finding.rule.clone()).or_insert(finding.level);
        *level = finding.level.max(*level);
    }
    levels
}
