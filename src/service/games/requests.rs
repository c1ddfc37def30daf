//! The requests that make a game, take its seats and change its terms.

use chrono::NaiveDateTime;
use serde::Serialize;
use utoipa::ToSchema;

use super::agreements::{AgreementSubject, AgreementVerb};
use super::plan::Purpose;
use crate::hexgame::model::{Agreement, FlagMeaning};
use crate::input::{Fields, Node, check_side_names};
use crate::record::{GameTerms, Key, Publicity};
use crate::ruling::TIME_FORMAT;
use crate::service::accounts::requests::Person;
use crate::service::request::{Request, email, key, words};

const MAX_PLAYERS: usize = 50;

#[derive(ToSchema)]
pub struct NewGame {
    /// See docs/reference/scenarios.md.
    #[schema(value_type = Option<Object>)]
    #[expect(dead_code, reason = "it is set aside, and read before the rest")]
    pub scenario: Option<SetAside>,
    /// In place of `scenario`, for a game that is custody only.
    #[schema(value_type = Option<Vec<String>>)]
    pub sides: Option<[String; 2]>,
    /// A club's book as TOML, in place of the one that the scenario names.
    #[expect(dead_code, reason = "the scenario cannot be read without it, so it is read first")]
    pub rulebook: Option<String>,
    #[schema(min_length = 1, max_length = 200)]
    pub title: Option<String>,
    pub players: Vec<Player>,
    pub terms: Option<GameTerms>,
    /// The organiser, unless this names another or is "none".
    pub umpire: Option<Umpire>,
}

/// Stands for a bulky part that is read on its own.
pub struct SetAside;

/// What a request for a game is for, and the sides of its scenario if that could be read.
pub struct NewGameContext<'a> {
    pub purpose: Purpose,
    pub sides: Option<&'a [String; 2]>,
}

impl Request<NewGameContext<'_>> for NewGame {
    fn read(fields: &mut Fields, context: NewGameContext<'_>) -> Option<Self> {
        if context.purpose == Purpose::Template && (fields.has("players") || fields.has("umpire")) {
            fields.skip_rest();
            return fields
                .node
                .refuse("a template is a request for a game, with no \"players\" or \"umpire\"");
        }
        let title = fields.optional("title").and_then(Node::name);
        let scenario = fields.optional("scenario").map(|_| SetAside);
        let sides = match (&scenario, fields.optional("sides")) {
            (Some(_), None) => context.sides.cloned(),
            (None, Some(sides)) => check_side_names(sides),
            _ => fields
                .node
                .refuse("give either a \"scenario\" or, for a game that is custody only, its \"sides\""),
        };
        let rulebook = fields.optional("rulebook").and_then(|node| match node.text()? {
            _ if scenario.is_none() => node.refuse("a game that is custody only has no rulebook"),
            text => Some(text.to_owned()),
        });
        let players = match context.purpose {
            Purpose::Game => fields.required("players").and_then(|list| players(list, sides.as_ref())),
            Purpose::Template => Some(Vec::new()),
        };
        let terms = fields.optional("terms").and_then(|node| node.object(GameTerms::read));
        let umpire = fields.optional("umpire").and_then(umpire);
        Some(Self { scenario, sides, rulebook, title, players: players?, terms, umpire })
    }
}

#[derive(ToSchema)]
pub struct Player {
    pub side: String,
    #[schema(min_length = 1, max_length = 200)]
    pub name: String,
    #[schema(format = Email)]
    pub email: Option<String>,
    /// The operator vouches for the address.
    #[schema(value_type = Option<bool>)]
    pub confirmed: bool,
}

fn players(list: Node, sides: Option<&[String; 2]>) -> Option<Vec<Player>> {
    let players = list.list(MAX_PLAYERS, |node| {
        node.object(|fields| {
            let side = fields.required("side").and_then(|node| match (node.name()?, sides) {
                (side, Some(sides)) if !sides.contains(&side) => node.not_among(&side, sides),
                (side, _) => Some(side),
            });
            let confirmed = fields.flag("confirmed");
            let Person { name, email, .. } = Person::read(fields, ())?;
            Some(Player { side: side?, name, email, confirmed })
        })
    })?;
    for side in sides.into_iter().flatten().filter(|side| !players.iter().any(|player| player.side == **side))
    {
        list.fault(format!("the side \"{side}\" has no player"));
    }
    Some(players)
}

#[derive(ToSchema, Serialize)]
#[serde(untagged)]
pub enum Umpire {
    Named(Person),
    Nobody(String),
}

fn umpire(node: Node) -> Option<Umpire> {
    if node.is_text("none") {
        return Some(Umpire::Nobody("none".into()));
    }
    node.object(|fields| {
        let confirmed = fields.flag("confirmed");
        Some(Umpire::Named(Person { confirmed, ..Person::read(fields, ())? }))
    })
}

#[derive(ToSchema)]
pub struct AcceptInvitation {
    pub invitation: String,
    /// From the mailed link. It confirms the address.
    pub mail: Option<String>,
    /// An Ed25519 public key, as in an OpenSSH `.pub` file.
    #[schema(value_type = String)]
    pub key: Key,
}

impl Request for AcceptInvitation {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let key = fields.required("key").and_then(key);
        let mail = fields.optional("mail").and_then(Node::name);
        Some(Self { invitation: fields.required("invitation")?.text()?.to_owned(), mail, key: key? })
    }
}

#[derive(ToSchema)]
pub struct Substitute {
    #[schema(min_length = 1, max_length = 200)]
    pub name: String,
    #[schema(format = Email)]
    pub email: Option<String>,
    pub reason: Option<String>,
}

impl Request for Substitute {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let email = fields.optional("email").and_then(email);
        let reason = fields.optional("reason").and_then(words);
        Some(Self { name: fields.required("name")?.name()?, email, reason })
    }
}

/// What a side lets viewers see. docs/reference/site.md says what each allows.
#[derive(ToSchema)]
pub struct Consent {
    #[schema(value_type = Option<bool>)]
    pub public: bool,
    pub delay_moves: Option<u16>,
    #[schema(value_type = Option<bool>)]
    pub findings: bool,
}

impl Request for Consent {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let Publicity { public, delay_moves, findings } = Publicity::read(fields)?;
        Some(Self { public, delay_moves, findings })
    }
}

/// One of these.
#[derive(ToSchema)]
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

impl Request for Amendment {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let given = ["text", "rulebook", "drop", "agree", "decline"]
            .map(|name| fields.optional(name).and_then(Node::text).map(String::from));
        if given.iter().flatten().count() != 1 {
            let cause =
                "give one of \"text\", \"rulebook\" (a name or id), \"drop\", \"agree\" and \"decline\"";
            return fields.node.refuse(cause);
        }
        let [text, rulebook, drop, agree, decline] = given;
        Some(Self { text, rulebook, drop, agree, decline })
    }
}

#[derive(ToSchema)]
pub struct AgreementRequest {
    /// By default, `propose`.
    pub r#do: Option<AgreementVerb>,
    pub about: AgreementSubject,
    /// For a flag.
    #[schema(maximum = 31)]
    pub bit: Option<u8>,
    /// For a flag.
    pub means: Option<FlagMeaning>,
}

impl Request for AgreementRequest {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let verb = fields.optional("do").and_then(Node::word);
        let Some(about) = fields.required("about").and_then(Node::word) else {
            fields.skip_rest();
            return None;
        };
        let mut request = Self { r#do: verb, about, bit: None, means: None };
        if let AgreementSubject::Flag = about {
            request.bit = fields.required("bit").and_then(|node| node.number(0..=31));
            request.means = fields.required("means").and_then(Node::word);
        }
        Some(request)
    }
}

impl AgreementRequest {
    /// `None` only for a request that was refused as it was read.
    pub fn agreement(&self) -> Option<Agreement> {
        Some(match self.about {
            AgreementSubject::Flag => Agreement::Flag { bit: self.bit?, means: self.means? },
            AgreementSubject::FullView => Agreement::FullView,
            AgreementSubject::Position => Agreement::Position,
        })
    }
}

/// What the players' game shows for the move in hand.
#[derive(ToSchema)]
pub struct TimeRequest {
    /// As the players' game counts it.
    pub turn: u32,
    #[schema(value_type = String, example = "1815-06-18T20:00")]
    pub time: NaiveDateTime,
}

impl Request for TimeRequest {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let turn = fields.required("turn").and_then(|node| node.number(0..=u32::MAX));
        let time = fields.required("time").and_then(|node| {
            let time = NaiveDateTime::parse_from_str(node.text()?, TIME_FORMAT).ok();
            time.or_else(|| node.refuse("expected a date and time such as 1815-06-18T20:00"))
        });
        Some(Self { turn: turn?, time: time? })
    }
}
