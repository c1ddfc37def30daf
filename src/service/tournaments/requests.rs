//! The requests that make a tournament and run it. A template is set aside, and kept as it was sent.

use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::input::{Fields, Node, Refusal};
use crate::service::request::{Body, Request, email, words};
use crate::tournament::roster::MAX_ENTRANTS;
use crate::tournament::{Pair, Rules, Scoring, System};

#[derive(ToSchema)]
pub struct NewTournament {
    #[schema(min_length = 1, max_length = 200)]
    pub title: String,
    pub format: System,
    #[schema(value_type = Option<bool>)]
    pub mirrored: bool,
    #[schema(value_type = Option<bool>)]
    pub public: bool,
    #[schema(value_type = Option<Scoring>)]
    pub scoring: Scoring,
    /// A request for a game, without its players.
    #[schema(value_type = Object)]
    pub template: String,
}

impl Request<Option<String>> for NewTournament {
    fn read(fields: &mut Fields, template: Option<String>) -> Option<Self> {
        let title = fields.required("title").and_then(Node::name);
        let rules = Rules::read(fields);
        fields.required("template")?;
        let Rules { format, mirrored, public, scoring } = rules?;
        Some(Self { title: title?, format, mirrored, public, scoring, template: template? })
    }
}

#[derive(ToSchema)]
pub struct NewEntrant {
    #[schema(min_length = 1, max_length = 200)]
    pub name: String,
    #[schema(format = Email)]
    pub email: Option<String>,
}

impl Request for NewEntrant {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let email = fields.optional("email").and_then(email);
        Some(Self { name: fields.required("name").and_then(Node::name)?.trim().into(), email })
    }
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TakeBack {
    /// Without it, a round that has any result is not taken back.
    pub discard_results: bool,
}

impl TakeBack {
    /// The body may be empty.
    pub(super) fn read(body: &Body<Self>) -> Result<Self, Refusal> {
        if body.json.trim_ascii().is_empty() {
            return Ok(Self::default());
        }
        serde_json::from_slice(&body.json).map_err(|cause| Refusal::of("request", "", cause))
    }
}

#[derive(ToSchema)]
pub struct EntrantChange {
    #[schema(min_length = 1, max_length = 200)]
    pub name: Option<String>,
    /// Alone, it corrects his address. With another name, it is a substitute's.
    #[schema(format = Email)]
    pub email: Option<String>,
    /// The name and address are those of a substitute, who takes over his running games and later rounds.
    #[schema(value_type = Option<bool>)]
    pub substitute: bool,
    pub withdrawn: Option<bool>,
    /// Says that the caller is this entrant, or takes that back.
    pub is_me: Option<bool>,
    pub points: Option<i32>,
    pub reason: Option<String>,
}

impl Request for EntrantChange {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let substitute = fields.flag("substitute");
        let name =
            if substitute { fields.required("name") } else { fields.optional("name") }.and_then(Node::name);
        let email = fields.optional("email").and_then(email);
        let withdrawn = fields.optional("withdrawn").and_then(Node::flag);
        let is_me = fields.optional("is_me").and_then(Node::flag);
        let points = fields.optional("points").and_then(|node| node.number(-1000..=1000));
        let reason = if points.is_some() { fields.required("reason") } else { fields.optional("reason") };
        Some(Self { name, email, substitute, withdrawn, is_me, points, reason: reason.and_then(words) })
    }
}

/// What is left out stays as it was.
impl Request<&Self> for Scoring {
    fn read(fields: &mut Fields, before: &Self) -> Option<Self> {
        Some(before.changed_by(fields))
    }
}

#[derive(ToSchema)]
pub struct DeputyChange {
    pub add: Option<Uuid>,
    pub remove: Option<Uuid>,
}

impl Request<Uuid> for DeputyChange {
    fn read(fields: &mut Fields, organiser: Uuid) -> Option<Self> {
        let account = |node: Node| {
            let id = node.text()?.trim().parse().ok().filter(|id| *id != organiser);
            id.or_else(|| node.refuse("expected another account's id"))
        };
        Some(Self {
            add: fields.optional("add").and_then(account),
            remove: fields.optional("remove").and_then(account),
        })
    }
}

#[derive(ToSchema)]
pub struct NewRound {
    #[schema(minimum = 1)]
    pub round: i32,
    /// Entrants' numbers, in twos. One alone has a bye.
    #[schema(value_type = Option<Vec<Vec<i32>>>)]
    pub pairings: Option<Vec<Pair>>,
    /// In place of the tournament's, for this round. With no `terms`, it keeps the tournament's.
    #[schema(value_type = Option<Object>)]
    pub template: Option<String>,
}

impl Request<Option<String>> for NewRound {
    fn read(fields: &mut Fields, template: Option<String>) -> Option<Self> {
        let pairings = fields.optional("pairings").and_then(|node| node.list(MAX_ENTRANTS, read_pair));
        fields.optional("template");
        Some(Self { round: fields.required("round")?.number(1..=1000)?, pairings, template })
    }
}

fn read_pair(node: Node) -> Option<Pair> {
    match node.list(2, |node| node.number(1..=MAX_ENTRANTS as i32))?[..] {
        [first, second] => Some((first, Some(second))),
        [alone] => Some((alone, None)),
        _ => node.refuse("expected two entrants' numbers, or one for a bye"),
    }
}
