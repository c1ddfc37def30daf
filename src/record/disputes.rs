//! The life of a finding. All of one rule's findings in one move are one matter, whoever reads them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Part;
use super::settlements::{Flagged, part_of};
use crate::ruling::{Level, Report, WITHHELD};

/// The name of the view that has every finding.
const WHOLE_VIEW: &str = "umpire";
/// How the name of a matter that was raised by hand begins.
pub const RAISED: &str = "raised-";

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub account: Uuid,
    pub seq: i32,
    /// A rule's id, or `raised-N` for one raised by hand. Before 0.2.1 it could be `withheld`.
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
    /// The opponent let it stand where nobody could rule on it, which sets aside the book's penalty for good.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_waiver: bool,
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
    pub seq: i32,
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
    /// Whether the opponent has had his last word, so that he cannot go back on it when that suits him.
    pub fn is_closed(&self) -> bool {
        self.is_waived || self.status == Status::PenaltyAccepted || self.status.is_ruled()
    }
}

impl Part {
    /// The rules of the matters that its reports give a side, or with `None` the umpire.
    ///
    /// A side has every violation, even one that an engine before 0.2.1 did not name to it.
    pub fn matters_of(&self, side: Option<&str>) -> BTreeSet<&str> {
        let mut rules: BTreeSet<_> = self.violated().collect();
        rules.extend(self.flagged_in(side.unwrap_or(WHOLE_VIEW)).map(|(rule, _)| rule));
        rules.remove(WITHHELD);
        rules
    }

    /// A matter's level, which is the same for every reader. One that was raised by hand has none.
    pub fn level_of(&self, rule: &str) -> Option<Level> {
        let mut views = self.flagged.get(WHOLE_VIEW).into_iter().chain(self.flagged.values());
        views.find_map(|rules| rules.get(rule).copied())
    }

    /// The rules that were broken beyond doubt.
    pub fn violated(&self) -> impl Iterator<Item = &str> {
        violated(&self.flagged)
    }

    fn flagged_in<'t>(&'t self, view: &str) -> impl Iterator<Item = (&'t str, Level)> + use<'t> {
        self.flagged.get(view).into_iter().flatten().map(|(rule, level)| (rule.as_str(), *level))
    }
}

/// A rule's id, or a matter's, as people read it.
pub fn title_of(matter: &str) -> String {
    match matter.strip_prefix(RAISED) {
        Some(number) => format!("objection {number}"),
        None => matter.replace('-', " "),
    }
}

/// The victory points that the book took for one rule's findings in the umpire's report: those against the
/// earlier `part`, or with `None` against the report's own.
pub fn book_points(report: &Report, part: Option<u32>, rule: &str) -> u64 {
    let findings = report.findings.iter().filter(|finding| finding.rule == rule && part_of(finding) == part);
    findings.map(|finding| u64::from(finding.penalty.unwrap_or(0)) * finding.units.len().max(1) as u64).sum()
}

/// The rules that were broken beyond doubt.
pub fn violated(flagged: &Flagged) -> impl Iterator<Item = &str> {
    let rules = flagged.get(WHOLE_VIEW).into_iter().flatten();
    rules.filter(|(_, level)| **level == Level::Violation).map(|(rule, _)| rule.as_str())
}
