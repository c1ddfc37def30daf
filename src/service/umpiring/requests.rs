//! The requests about clocks, findings, undoing and results.

use chrono::{DateTime, Utc};
use utoipa::ToSchema;

use super::clocks::ClockVerb;
use crate::input::{Fields, Node};
use crate::record::Victory;
use crate::record::disputes::Verb;
use crate::service::request::{Asker, Request, words};

#[derive(ToSchema)]
pub struct ClockRequest {
    pub r#do: ClockVerb,
    /// When an absence starts. The default is now.
    pub from: Option<DateTime<Utc>>,
    pub days: Option<u16>,
    pub hours: Option<u16>,
    pub note: Option<String>,
}

impl Request for ClockRequest {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let time = |node: Node| {
            node.text()?.parse().ok().or_else(|| node.refuse("expected a time such as 2027-03-01T09:00:00Z"))
        };
        let from = fields.optional("from").and_then(time);
        let note = fields.optional("note").and_then(words);
        let days = fields.optional("days").and_then(|node| node.number(1..=365));
        let hours = fields.optional("hours").and_then(|node| node.number(1..=8760));
        match fields.required("do")?.word()? {
            ClockVerb::Absence | ClockVerb::Extend if days.or(hours).is_none() => {
                fields.node.refuse("say for how many \"days\" or \"hours\"")
            }
            verb => Some(Self { r#do: verb, from, days, hours, note }),
        }
    }
}

impl ClockRequest {
    pub fn total_hours(&self) -> u16 {
        self.days.unwrap_or(0) * 24 + self.hours.unwrap_or(0)
    }
}

#[derive(ToSchema)]
pub struct StepRequest {
    #[schema(minimum = 1)]
    pub seq: i32,
    pub r#do: Verb,
    /// Which finding. Not needed to raise one.
    pub rule: Option<String>,
    /// The explanation, objection or reason.
    pub text: Option<String>,
    /// For one raised by hand: the rule or the claimed result.
    pub about: Option<String>,
    /// For a penalty.
    #[schema(value_type = Option<u32>)]
    pub points: u32,
    /// Keeps an explanation from the opponent.
    #[schema(value_type = Option<bool>)]
    pub private: bool,
}

impl Request for StepRequest {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let seq = fields.required("seq").and_then(|node| node.number(1..=i32::MAX));
        let verb = fields.required("do").and_then(Node::word::<Verb>);
        let private = fields.flag("private");
        let about = fields.optional("about").and_then(words);
        let needs_text =
            verb.is_some_and(|verb| verb.is_ruling() || matches!(verb, Verb::Explain | Verb::Raise));
        let is_penalty = verb == Some(Verb::Penalise);
        let mut field =
            |name, is_required| if is_required { fields.required(name) } else { fields.optional(name) };
        let text = field("text", needs_text).and_then(words);
        let rule = field("rule", verb != Some(Verb::Raise)).and_then(Node::name);
        let points = field("points", is_penalty).and_then(|node| node.number(1..=100_000));
        Some(Self {
            seq: seq?,
            r#do: verb?,
            rule,
            text,
            about,
            points: points.filter(|_| is_penalty).unwrap_or(0),
            private,
        })
    }
}

#[derive(ToSchema)]
pub struct UndoAsked {
    /// The first move to undo.
    #[schema(minimum = 1)]
    pub seq: i32,
    #[schema(value_type = Option<bool>)]
    pub decline: bool,
    pub reason: Option<String>,
}

impl Request<Asker> for UndoAsked {
    fn read(fields: &mut Fields, asker: Asker) -> Option<Self> {
        let decline = fields.flag("decline");
        let reason = asker.reason(fields);
        Some(Self { seq: fields.required("seq")?.number(1..=i32::MAX)?, decline, reason })
    }
}

#[derive(Clone, Copy, Default, PartialEq, strum::EnumString, strum::VariantNames, serde::Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ResultVerb {
    /// It counts as agreeing if the other side has proposed the same. From an official it is a ruling.
    #[default]
    Propose,
    Agree,
    Decline,
    Withdraw,
}

/// An answer names the result too, so that it cannot be taken for an answer to a later proposal.
#[derive(ToSchema)]
pub struct ResultGiven {
    #[schema(value_type = Option<ResultVerb>)]
    pub r#do: ResultVerb,
    pub winner: Option<String>,
    pub level: Victory,
    pub reason: Option<String>,
}

impl Request<(Asker, &[String; 2])> for ResultGiven {
    fn read(fields: &mut Fields, (asker, sides): (Asker, &[String; 2])) -> Option<Self> {
        let verb = fields.optional("do").and_then(Node::word).unwrap_or_default();
        let reason = asker.reason(fields);
        let winner = fields.optional("winner").and_then(|node| match node.name()? {
            side if sides.contains(&side) => Some(side),
            other => node.not_among(&other, sides),
        });
        match (fields.required("level").and_then(Node::word)?, &winner) {
            (Victory::Draw, Some(_)) => fields.node.refuse("a draw has no winner"),
            (Victory::Unfinished, Some(_)) => fields.node.refuse("an unfinished game has no winner"),
            (Victory::Minor | Victory::Major, None) => fields.node.refuse("a victory needs its \"winner\""),
            (level, _) => Some(Self { r#do: verb, winner, level, reason }),
        }
    }
}
