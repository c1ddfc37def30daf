//! The requests that make a tournament and run it. A template is set aside, and kept as it was sent.

use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::input::Refusal;
use crate::service::request::parted::SetAside;
use crate::service::request::values::{Address, Between, Name, Words, null_as_default};
use crate::service::request::{fault, missing};
use crate::tournament::roster::MAX_ENTRANTS;
use crate::tournament::{Pair, Rules, Scoring, System};

#[derive(Deserialize, ToSchema)]
pub struct NewTournament {
    #[schema(value_type = String, min_length = 1, max_length = 200)]
    pub title: Name,
    format: System,
    mirrored: Option<bool>,
    public: Option<bool>,
    #[schema(value_type = Option<Scoring>)]
    scoring: Option<ScoringChange>,
    /// A request for a game, without its players.
    #[schema(value_type = Object)]
    #[expect(dead_code, reason = "it is set aside, and read on its own")]
    template: SetAside,
}

impl NewTournament {
    pub(super) fn rules(&self) -> Rules {
        Rules {
            format: self.format,
            mirrored: self.mirrored.unwrap_or(false),
            public: self.public.unwrap_or(false),
            scoring: match &self.scoring {
                Some(change) => change.applied_to(&Scoring::USUAL),
                None => Scoring::USUAL,
            },
        }
    }
}

type Points = Between<i32, 0, 1000>;

/// The fields of [`Scoring`]. What is left out stays as it was.
#[derive(Deserialize)]
pub struct ScoringChange {
    major_victory: Option<Points>,
    minor_victory: Option<Points>,
    draw: Option<Points>,
    minor_defeat: Option<Points>,
    major_defeat: Option<Points>,
    forfeit_win: Option<Points>,
    forfeit_loss: Option<Points>,
    unfinished: Option<Points>,
    ties_on_losses: Option<bool>,
}

impl ScoringChange {
    pub(super) fn applied_to(&self, old: &Scoring) -> Scoring {
        Scoring {
            major_victory: self.major_victory.map_or(old.major_victory, Points::get),
            minor_victory: self.minor_victory.map_or(old.minor_victory, Points::get),
            draw: self.draw.map_or(old.draw, Points::get),
            minor_defeat: self.minor_defeat.map_or(old.minor_defeat, Points::get),
            major_defeat: self.major_defeat.map_or(old.major_defeat, Points::get),
            forfeit_win: self.forfeit_win.map(Points::get).or(old.forfeit_win),
            forfeit_loss: self.forfeit_loss.map(Points::get).or(old.forfeit_loss),
            unfinished: self.unfinished.map(Points::get).or(old.unfinished),
            ties_on_losses: self.ties_on_losses.unwrap_or(old.ties_on_losses),
        }
    }
}

#[derive(Deserialize, ToSchema)]
pub struct NewEntrant {
    #[schema(value_type = String, min_length = 1, max_length = 200)]
    pub name: Name,
    #[schema(value_type = Option<String>, format = Email)]
    pub email: Option<Address>,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TakeBack {
    /// Without it, a round that has any result is not taken back.
    #[schema(nullable)]
    pub discard_results: bool,
}

#[derive(Deserialize, ToSchema)]
pub struct EntrantChange {
    #[schema(value_type = Option<String>, min_length = 1, max_length = 200)]
    pub name: Option<Name>,
    /// Alone, it corrects his address. With another name, it is a substitute's.
    #[schema(value_type = Option<String>, format = Email)]
    pub email: Option<Address>,
    /// The name and address are those of a substitute, who takes over his running games and later rounds.
    #[serde(default, deserialize_with = "null_as_default")]
    #[schema(value_type = Option<bool>)]
    pub substitute: bool,
    pub withdrawn: Option<bool>,
    /// Says that the caller is this entrant, or takes that back.
    pub is_me: Option<bool>,
    #[schema(value_type = Option<i32>)]
    pub points: Option<Between<i32, -1000, 1000>>,
    #[schema(value_type = Option<String>)]
    pub reason: Option<Words>,
}

impl EntrantChange {
    pub(super) fn checked(self) -> Result<Self, Refusal> {
        if self.substitute && self.name.is_none() {
            return Err(missing("name"));
        }
        if self.points.is_some() && self.reason.is_none() {
            return Err(missing("reason"));
        }
        Ok(self)
    }
}

#[derive(Deserialize, ToSchema)]
pub struct DeputyChange {
    #[schema(value_type = Option<Uuid>)]
    add: Option<String>,
    #[schema(value_type = Option<Uuid>)]
    remove: Option<String>,
}

impl DeputyChange {
    /// Each account that is named, and whether it is to be a deputy.
    pub(super) fn accounts(&self, organiser: Uuid) -> Result<Vec<(Uuid, bool)>, Refusal> {
        let mut accounts = Vec::new();
        for (field, given, is_deputy) in [("add", &self.add, true), ("remove", &self.remove, false)] {
            let Some(given) = given else { continue };
            // The id is pasted into a form, so it may have spaces round it.
            match given.trim().parse::<Uuid>() {
                Ok(account) if account != organiser => accounts.push((account, is_deputy)),
                _ => return Err(fault(field, "expected another account's id")),
            }
        }
        Ok(accounts)
    }
}

#[derive(Deserialize, ToSchema)]
pub struct NewRound {
    #[schema(value_type = i32, minimum = 1)]
    pub round: Between<i32, 1, 1000>,
    /// Entrants' numbers, in twos. One alone has a bye.
    #[schema(value_type = Option<Vec<Vec<i32>>>)]
    pairings: Option<Vec<AskedPair>>,
    /// In place of the tournament's, for this round. With no `terms`, it keeps the tournament's.
    #[schema(value_type = Option<Object>)]
    #[expect(dead_code, reason = "it is set aside, and read on its own")]
    template: Option<SetAside>,
}

impl NewRound {
    /// `None` if the pairing is left to the tournament's format.
    pub(super) fn own_pairs(&self) -> Result<Option<Vec<Pair>>, Refusal> {
        let Some(pairs) = &self.pairings else { return Ok(None) };
        if pairs.len() > MAX_ENTRANTS {
            return Err(fault(
                "pairings",
                format!("this lists {}, over the limit of {MAX_ENTRANTS}", pairs.len()),
            ));
        }
        Ok(Some(pairs.iter().map(|AskedPair(pair)| *pair).collect()))
    }
}

type EntrantNumber = Between<i32, 1, { MAX_ENTRANTS as i64 }>;

#[derive(Deserialize)]
#[serde(try_from = "Vec<EntrantNumber>")]
struct AskedPair(Pair);

impl TryFrom<Vec<EntrantNumber>> for AskedPair {
    type Error = &'static str;

    fn try_from(numbers: Vec<EntrantNumber>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [first, second] => Ok(Self((first.get(), Some(second.get())))),
            [alone] => Ok(Self((alone.get(), None))),
            _ => Err("expected two entrants' numbers, or one for a bye"),
        }
    }
}
