//! The request that makes a game, with its players and terms. A tournament's template is one with no players.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use utoipa::openapi::{OneOfBuilder, Ref, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use super::requests::Consent;
use crate::hexgame::model::PlayedBy;
use crate::input::Refusal;
use crate::record::timing::ClockTerms;
use crate::record::{GameTerms, Publicity, Undoer};
use crate::service::request::parted::SetAside;
use crate::service::request::values::{Address, Between, Name, null_as_default};
use crate::service::request::{fault, missing, not_among};

const MAX_PLAYERS: usize = 50;

/// What a request for a game is made for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Game,
    /// A tournament's template.
    Template,
}

#[derive(Deserialize, ToSchema)]
pub struct NewGame {
    /// See docs/reference/scenarios.md.
    #[schema(value_type = Option<Object>)]
    pub scenario: Option<SetAside>,
    /// In place of `scenario`, for a game that is custody only.
    #[schema(value_type = Option<Vec<String>>)]
    pub sides: Option<SideNames>,
    /// A club's book as TOML, in place of the one that the scenario names.
    pub rulebook: Option<String>,
    #[schema(value_type = Option<String>, min_length = 1, max_length = 200)]
    pub title: Option<Name>,
    #[schema(value_type = Vec<Player>)]
    pub players: Option<Vec<Player>>,
    #[schema(value_type = Option<GameTerms>)]
    pub terms: Option<AskedTerms>,
    /// The organiser, unless this names another or is "none".
    pub umpire: Option<Umpire>,
}

impl NewGame {
    /// `scenario_sides` is `None` if there is no scenario, or if it could not be read.
    pub(super) fn checked(
        self,
        purpose: Purpose,
        scenario_sides: Option<&[String; 2]>,
    ) -> Result<Self, Refusal> {
        if purpose == Purpose::Template && (self.players.is_some() || self.umpire.is_some()) {
            return Err(fault("", "a template is a request for a game, with no \"players\" or \"umpire\""));
        }
        let sides = match (&self.scenario, &self.sides) {
            (Some(_), None) => scenario_sides,
            (None, Some(SideNames(sides))) => Some(sides),
            _ => {
                return Err(fault(
                    "",
                    "give either a \"scenario\" or, for a game that is custody only, its \"sides\"",
                ));
            }
        };
        if self.scenario.is_none() && self.rulebook.is_some() {
            return Err(fault("rulebook", "a game that is custody only has no rulebook"));
        }
        if purpose == Purpose::Game {
            let players = self.players.as_ref().ok_or_else(|| missing("players"))?;
            check_players(players, sides)?;
        }
        Ok(self)
    }
}

fn check_players(players: &[Player], sides: Option<&[String; 2]>) -> Result<(), Refusal> {
    if players.len() > MAX_PLAYERS {
        return Err(fault(
            "players",
            format!("this lists {}, over the limit of {MAX_PLAYERS}", players.len()),
        ));
    }
    let Some(sides) = sides else { return Ok(()) };
    for (index, player) in players.iter().enumerate() {
        if !sides.iter().any(|side| player.plays(side)) {
            return Err(not_among(&format!("players[{index}].side"), &player.side, sides));
        }
    }
    for side in sides {
        if !players.iter().any(|player| player.plays(side)) {
            return Err(fault("players", format!("the side \"{side}\" has no player")));
        }
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<Name>")]
pub struct SideNames(pub [String; 2]);

impl TryFrom<Vec<Name>> for SideNames {
    type Error = &'static str;

    fn try_from(names: Vec<Name>) -> Result<Self, Self::Error> {
        let Ok(names) = <[Name; 2]>::try_from(names) else {
            return Err("name exactly two sides, such as [\"french\", \"allied\"]");
        };
        let sides = names.map(String::from);
        if sides[0] == sides[1] {
            return Err("the two sides need different names");
        }
        if sides.iter().any(|side| side == "umpire" || side == "public") {
            return Err("\"umpire\" and \"public\" name views of a report, so a side needs another name");
        }
        Ok(Self(sides))
    }
}

#[derive(Deserialize, ToSchema)]
pub struct Player {
    #[schema(value_type = String)]
    pub side: Name,
    #[schema(value_type = String, min_length = 1, max_length = 200)]
    pub name: Name,
    #[schema(value_type = Option<String>, format = Email)]
    pub email: Option<Address>,
    /// The operator vouches for the address.
    #[serde(default, deserialize_with = "null_as_default")]
    #[schema(value_type = Option<bool>)]
    pub confirmed: bool,
}

impl Player {
    fn plays(&self, side: &str) -> bool {
        *self.side == *side
    }
}

/// In JSON, a person or the word "none".
pub enum Umpire {
    Named(NamedUmpire),
    Nobody,
}

#[derive(Deserialize)]
pub struct NamedUmpire {
    pub name: Name,
    pub email: Option<Address>,
    /// The operator vouches for the address.
    #[serde(default, deserialize_with = "null_as_default")]
    pub confirmed: bool,
}

/// `#[serde(untagged)]` would not say which of a person's fields is at fault.
impl<'de> Deserialize<'de> for Umpire {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UmpireVisitor)
    }
}

struct UmpireVisitor;

impl<'de> Visitor<'de> for UmpireVisitor {
    type Value = Umpire;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("\"none\" or an object in { }")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Umpire, E> {
        match word {
            "none" => Ok(Umpire::Nobody),
            _ => Err(E::invalid_value(Unexpected::Str(word), &self)),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Umpire, A::Error> {
        NamedUmpire::deserialize(MapAccessDeserializer::new(fields)).map(Umpire::Named)
    }
}

impl PartialSchema for Umpire {
    fn schema() -> RefOr<Schema> {
        let person_or_word = OneOfBuilder::new().item(Ref::from_schema_name("Person")).item(String::schema());
        Schema::OneOf(person_or_word.build()).into()
    }
}

impl ToSchema for Umpire {}

/// The part of [`GameTerms`] that a request may set.
#[derive(Deserialize)]
pub struct AskedTerms {
    played_by: Option<PlayedBy>,
    publicity: Option<Consent>,
    plain_replies: Option<bool>,
    hold_breaches: Option<bool>,
    clock: Option<AskedClock>,
    undo: Option<Undoer>,
}

impl From<AskedTerms> for GameTerms {
    fn from(asked: AskedTerms) -> Self {
        let has_readable_saves = asked.played_by == Some(PlayedBy::Saves);
        Self {
            played_by: asked.played_by,
            publicity: asked.publicity.map(Publicity::from).unwrap_or_default(),
            plain_replies: asked.plain_replies.unwrap_or(false),
            hold_breaches: has_readable_saves && asked.hold_breaches.unwrap_or(true),
            clock: asked.clock.map(ClockTerms::from),
            undo: asked.undo.unwrap_or_default(),
            ..Self::default()
        }
    }
}

#[derive(Deserialize)]
struct AskedClock {
    days: Between<u16, 1, 365>,
    grace_hours: Option<Between<u16, 0, 1000>>,
    remind_hours: Option<Between<u16, 0, 1000>>,
    absence_days: Option<Between<u16, 0, 1000>>,
}

impl From<AskedClock> for ClockTerms {
    fn from(asked: AskedClock) -> Self {
        Self {
            days: asked.days.get(),
            grace_hours: asked.grace_hours.map_or(24, Between::get),
            remind_hours: asked.remind_hours.map_or(24, Between::get),
            absence_days: asked.absence_days.map_or(21, Between::get),
        }
    }
}
