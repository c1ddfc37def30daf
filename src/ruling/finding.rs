//! What a report says of a move: its findings, and which rules were not checked.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use utoipa::ToSchema;

use super::{Assumption, Phase};
use crate::geometry::Hex;
use crate::geometry::table::Point;

/// In a report stored by 0.2.0 or earlier: the `rule` of a notice that did not name its rule.
pub const WITHHELD: &str = "withheld";

/// In order of gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(Display, EnumString, VariantNames, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Level {
    /// A ruling that blames nobody.
    Note,
    /// It turns on intent or on a guessed value, so a person decides.
    Query,
    Violation,
}

/// What one rule says of a move, as one reader is told it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    pub rule: String,
    pub clause: String,
    pub level: Level,
    /// The offenders only. They belong to the sender, unless the finding has `earlier`.
    pub units: Vec<String>,
    pub hexes: Vec<Hex>,
    pub message: String,
    /// In the notice of a violation by units that the reader does not see: how many broke the rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    /// Given if the finding is about an earlier move, whose light this file's save has settled. If its level is
    /// `note`, it clears that move of the rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier: Option<EarlierMove>,
    /// A hex in which the unit would be legal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legal_place: Option<Hex>,
    /// Given when the report has several findings of this rule and level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listing: Option<Listing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Hex>,
    /// Other units that the finding turns on, such as a parent or an enemy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<u32>,
    /// Victory points forfeited for each of the offenders.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty: Option<u32>,
    /// The guessed values that keep this from being a violation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<Assumption>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_table: Option<Measurement>,
}

/// The earlier move that a finding is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EarlierMove {
    pub turn: u32,
    /// Whose move it was.
    pub side: String,
    /// Its place among the parts that have not been undone, from 1.
    pub part: u32,
}

impl std::fmt::Display for EarlierMove {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the {} move of turn {}", crate::input::capital(&self.side), self.turn)
    }
}

/// A finding's message in pieces, so that a list of them can go by brigade and say the rule once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Listing {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub brigade: Option<String>,
    /// What these units did.
    pub line: String,
    /// What the rule asks, and any doubt.
    pub common: String,
}

/// Where a finding lies on a measured table, in the book's lengths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Measurement {
    /// The corners of the unit.
    #[schema(value_type = Vec<Point>)]
    pub outline: Vec<[f64; 2]>,
    /// What was measured along.
    #[schema(value_type = Vec<Point>)]
    pub line: Vec<[f64; 2]>,
    pub measured: Option<f64>,
    pub limit: Option<f64>,
}

/// Another unit that a finding turns on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Related {
    pub side: String,
    /// Absent for an enemy in the narrow view.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub at: Hex,
}

impl Finding {
    pub fn new(rule: &str, clause: &str, level: Level, message: String) -> Self {
        Self {
            rule: rule.into(),
            clause: clause.into(),
            level,
            units: Vec::new(),
            hexes: Vec::new(),
            message,
            count: None,
            earlier: None,
            legal_place: None,
            listing: None,
            phase: None,
            target: None,
            related: Vec::new(),
            measured: None,
            limit: None,
            penalty: None,
            assumed: Vec::new(),
            on_table: None,
        }
    }
}

/// A rule that was not checked, or not in full, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NotChecked {
    pub rule: String,
    pub reason: String,
}

/// How many of the book's rules a move was checked by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Coverage {
    pub in_full: usize,
    pub in_part: usize,
    pub not_at_all: usize,
}

/// What the arbiter could see in a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// Every action: a turn file or written orders.
    #[default]
    Actions,
    /// Where every unit ended: the game's own save.
    Position,
    /// Nothing. The files were kept and passed on.
    Custody,
}
