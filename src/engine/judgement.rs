//! All that came of one file, before it is cut down for each reader.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use utoipa::ToSchema;

use crate::game::{Assumption, Light, Move, Phase, Side};
use crate::geometry::Hex;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Finding {
    pub rule: String,
    pub clause: String,
    pub level: Level,
    /// The offenders only. They always belong to the sender.
    pub units: Vec<String>,
    pub hexes: Vec<Hex>,
    pub message: String,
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

/// Where a finding lies on a measured table, in the book's lengths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Measurement {
    /// The unit's.
    pub outline: Vec<[f64; 2]>,
    /// What was measured along.
    pub line: Vec<[f64; 2]>,
    pub measured: Option<f64>,
    pub limit: Option<f64>,
}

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NotChecked {
    pub rule: String,
    pub reason: String,
}

/// Something that happened on the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Event {
    /// An action of the turn file, or `release`.
    #[serde(rename = "do")]
    pub kind: String,
    /// Whose units these are.
    pub side: String,
    pub units: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    /// Where it happened. For a move, the hex left and those entered, as far as the reader saw them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hexes: Vec<Hex>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Hex>,
    pub text: String,
    /// On a measured table, in place of `hexes`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub way: Vec<[f64; 2]>,
}

impl Event {
    pub fn new(kind: &str, side: &str, units: Vec<String>, text: String) -> Self {
        Self {
            kind: kind.into(),
            side: side.into(),
            units,
            phase: None,
            hexes: Vec::new(),
            target: None,
            text,
            way: Vec::new(),
        }
    }
}

/// A finding, and who may read it while the game runs.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub finding: Finding,
    pub for_sender: Told<Finding>,
    pub for_opponent: Told<Finding>,
}

impl Ruling {
    pub(super) fn for_umpire(finding: Finding) -> Self {
        Self { finding, for_sender: Told::Withheld, for_opponent: Told::Withheld }
    }
}

/// What a side reads of something that the umpire reads whole.
#[derive(Clone, Debug)]
pub enum Told<T> {
    Same,
    /// Worked out from only what the side knows. A finding may be milder than the umpire's.
    Instead(Box<T>),
    Withheld,
}

impl<T> Told<T> {
    pub fn of<'a>(&'a self, whole: &'a T) -> Option<&'a T> {
        match self {
            Self::Same => Some(whole),
            Self::Instead(part) => Some(part),
            Self::Withheld => None,
        }
    }
}

impl<T> From<Option<T>> for Told<T> {
    fn from(part: Option<T>) -> Self {
        part.map_or(Self::Withheld, |part| Self::Instead(part.into()))
    }
}

#[derive(Clone, Debug)]
pub struct Happening {
    pub event: Event,
    /// By side.
    pub told: [Told<Event>; 2],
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

#[derive(Clone, Debug)]
pub struct Judgement {
    pub evidence: Evidence,
    /// The rules that such evidence cannot settle. Unlike `not_checked`, this tells nothing of the position.
    pub beyond_evidence: Vec<NotChecked>,
    /// About the file as a whole, for both sides.
    pub remarks: Vec<String>,
    /// For the sender and the umpire.
    pub warnings: Vec<String>,
    /// Whether the file said which turn it is for.
    pub names_turn: bool,
    /// Whether it showed its sender an enemy that he did not have in view, or rolled dice.
    pub is_irrevocable: bool,
    /// Whether the move was judged in the narrow view, which may keep a finding from its sender.
    pub is_narrow: bool,
    pub played: Move,
    pub time: NaiveDateTime,
    pub light: Light,
    pub rulings: Vec<Ruling>,
    pub not_checked: Vec<NotChecked>,
    pub happenings: Vec<Happening>,
}

impl Judgement {
    pub(super) fn new(played: Move, time: NaiveDateTime, light: Light, evidence: Evidence) -> Self {
        let (beyond_evidence, remarks, rulings, not_checked, happenings) = Default::default();
        Self {
            evidence,
            beyond_evidence,
            remarks,
            warnings: Vec::new(),
            names_turn: false,
            is_irrevocable: false,
            is_narrow: false,
            played,
            time,
            light,
            rulings,
            not_checked,
            happenings,
        }
    }

    /// A unit pays for each rule once a file.
    pub fn penalty(&self) -> u64 {
        let findings = self.rulings.iter().map(|ruling| &ruling.finding);
        let owed: std::collections::BTreeMap<_, _> = findings
            .filter_map(|finding| Some(((&finding.rule, &finding.units), finding.penalty?)))
            .collect();
        owed.into_values().map(u64::from).sum()
    }

    /// `glimpse` is as much as the other side saw. The narrow view shows where the enemy stands, and no more.
    pub(super) fn tell(&mut self, owner: Side, event: Event, glimpse: Option<Event>) {
        let mut told = [Told::Same, Told::Same];
        told[owner.enemy()] = glimpse.filter(|_| !self.is_narrow).into();
        self.happenings.push(Happening { event, told });
    }
}
