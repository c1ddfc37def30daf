//! The requests about clocks, findings, undoing and results.

use chrono::{DateTime, Utc};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::input::Refusal;
use crate::record::Victory;
use crate::record::disputes::Verb;
use crate::service::request::values::{Between, Name, PartNumber, Words, null_as_default};
use crate::service::request::{fault, missing, not_among};

#[derive(Deserialize, ToSchema)]
pub struct ClockRequest {
    pub r#do: ClockVerb,
    /// When an absence starts. The default is now.
    #[schema(value_type = Option<DateTime<Utc>>)]
    pub from: Option<Timestamp>,
    #[schema(value_type = Option<u16>)]
    pub days: Option<Between<u16, 1, 365>>,
    #[schema(value_type = Option<u16>)]
    pub hours: Option<Between<u16, 1, 8760>>,
    #[schema(value_type = Option<String>)]
    pub note: Option<Words>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ClockVerb {
    Absence,
    Back,
    Pause,
    Resume,
    Extend,
    CannotOpen,
    Claim,
    Close,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Timestamp(pub DateTime<Utc>);

impl TryFrom<String> for Timestamp {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self).map_err(|_| "expected a time such as 2027-03-01T09:00:00Z")
    }
}

impl ClockRequest {
    pub(super) fn checked(self) -> Result<Self, Refusal> {
        if matches!(self.r#do, ClockVerb::Absence | ClockVerb::Extend) && self.total_hours() == 0 {
            return Err(fault("", "say for how many \"days\" or \"hours\""));
        }
        Ok(self)
    }

    pub(super) fn total_hours(&self) -> u16 {
        self.days.map_or(0, Between::get) * 24 + self.hours.map_or(0, Between::get)
    }
}

#[derive(Deserialize, ToSchema)]
pub struct StepRequest {
    #[schema(value_type = i32, minimum = 1)]
    pub seq: PartNumber,
    pub r#do: Verb,
    /// Which finding. Not needed to raise one.
    #[schema(value_type = Option<String>)]
    pub rule: Option<Name>,
    /// The explanation, objection or reason.
    #[schema(value_type = Option<String>)]
    pub text: Option<Words>,
    /// For one raised by hand: the rule or the claimed result.
    #[schema(value_type = Option<String>)]
    pub about: Option<Words>,
    /// For a penalty.
    #[schema(value_type = Option<u32>)]
    pub points: Option<Between<u32, 1, 100_000>>,
    /// Keeps an explanation from the opponent.
    #[serde(default, deserialize_with = "null_as_default")]
    #[schema(value_type = Option<bool>)]
    pub private: bool,
}

impl StepRequest {
    pub(super) fn checked(self) -> Result<Self, Refusal> {
        let verb = self.r#do;
        let needs_text = verb.is_ruling() || matches!(verb, Verb::Explain | Verb::Raise);
        if needs_text && self.text.is_none() {
            return Err(missing("text"));
        }
        if verb != Verb::Raise && self.rule.is_none() {
            return Err(missing("rule"));
        }
        if verb == Verb::Penalise && self.points.is_none() {
            return Err(missing("points"));
        }
        Ok(self)
    }

    /// Points that come with any step but a penalty are ignored.
    pub(super) fn penalty_points(&self) -> u32 {
        match self.points {
            Some(points) if self.r#do == Verb::Penalise => points.get(),
            _ => 0,
        }
    }
}

/// Whom a request comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Capacity {
    Player,
    /// An umpire or an organiser, who must give his reason.
    Official,
}

impl Capacity {
    pub(super) fn of(side: Option<&str>) -> Self {
        if side.is_some() { Self::Player } else { Self::Official }
    }

    fn check_reason(self, reason: Option<&Words>) -> Result<(), Refusal> {
        if self == Self::Official && reason.is_none() {
            return Err(missing("reason"));
        }
        Ok(())
    }
}

#[derive(Deserialize, ToSchema)]
pub struct UndoAsked {
    /// The first move to undo.
    #[schema(value_type = i32, minimum = 1)]
    pub seq: PartNumber,
    #[serde(default, deserialize_with = "null_as_default")]
    #[schema(value_type = Option<bool>)]
    pub decline: bool,
    #[schema(value_type = Option<String>)]
    pub reason: Option<Words>,
}

impl UndoAsked {
    pub(super) fn checked(self, asker: Capacity) -> Result<Self, Refusal> {
        asker.check_reason(self.reason.as_ref())?;
        Ok(self)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ResultVerb {
    /// It counts as agreeing if the other side has proposed the same. From an official it is a ruling.
    #[default]
    Propose,
    Agree,
    Decline,
    Withdraw,
}

/// An answer names the result too, so that it cannot be taken for an answer to a later proposal.
#[derive(Deserialize, ToSchema)]
pub struct ResultGiven {
    pub r#do: Option<ResultVerb>,
    #[schema(value_type = Option<String>)]
    pub winner: Option<Name>,
    pub level: Victory,
    #[schema(value_type = Option<String>)]
    pub reason: Option<Words>,
}

impl ResultGiven {
    pub(super) fn checked(self, asker: Capacity, sides: &[String; 2]) -> Result<Self, Refusal> {
        asker.check_reason(self.reason.as_ref())?;
        if let Some(winner) = self.winner.as_deref()
            && !sides.iter().any(|side| side == winner)
        {
            return Err(not_among("winner", winner, sides));
        }
        match (self.level, &self.winner) {
            (Victory::Draw, Some(_)) => Err(fault("", "a draw has no winner")),
            (Victory::Unfinished, Some(_)) => Err(fault("", "an unfinished game has no winner")),
            (Victory::Minor | Victory::Major, None) => Err(fault("", "a victory needs its \"winner\"")),
            _ => Ok(self),
        }
    }
}
