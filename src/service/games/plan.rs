//! Reads a request for a game. That can take seconds, so it is done before any connection or lock is held.

use std::sync::Arc;

use serde::Deserialize;

use super::new_game::{NewGame, Player, Purpose, SideNames, Umpire};
use super::positions::figures::Figures;
use super::rulebooks;
use crate::engine::{AnyBattle, built_in_rulebook, named_book};
use crate::hexgame::model::PlayedBy;
use crate::hexgame::wds::Fingerprint;
use crate::input::{Digest, Refusal, sha256};
use crate::record::{BookFiles, GameTerms, Undoer, read_book};
use crate::rulebook::Rulebook;
use crate::ruling::ToPlay;
use crate::service::request::fault;
use crate::service::request::parted::Parted;
use crate::service::{Body, Result, Service, book_bytes, off_thread_reading};
use crate::store::seats::Seat;
use crate::tabletop::IllegalSetUp;

/// A request for a game, read and found sound.
#[derive(Clone)]
pub struct Plan {
    pub title: String,
    pub sides: [String; 2],
    pub seats: Vec<Seat>,
    /// Not in the second game of a mirrored pair, which the first one's invitations give too.
    pub mails_invitations: bool,
    pub(super) organiser_umpires: bool,
    pub(super) terms: GameTerms,
    /// `None` for a game that is custody only.
    pub(super) start: Option<Arc<Start>>,
}

impl Plan {
    pub(super) fn book(&self) -> Option<&Rulebook> {
        self.start.as_ref().map(|start| &*start.book)
    }
}

/// What is stored of a battle before its first move. The battle itself is let go, since its map can be large.
pub struct Start {
    /// Exactly as it was sent.
    pub scenario: String,
    pub scenario_sha256: Digest,
    pub book: Arc<Rulebook>,
    pub resolved_book: String,
    pub book_files: BookFiles,
    pub position: Vec<u8>,
    pub figures: String,
    pub to_play: Option<ToPlay>,
    pub has_fog: bool,
    pub armies: Vec<Fingerprint>,
}

impl Service {
    /// `usual_terms` serve if the request gives none.
    pub(in crate::service) async fn plan(
        &self,
        body: Vec<u8>,
        purpose: Purpose,
        usual_terms: Option<GameTerms>,
    ) -> Result<Plan> {
        let Skimmed { parted, book_name, book_text, scenario_bytes } =
            off_thread_reading(body.len(), move || Ok(Skimmed::of(&body))).await?;
        let own_book = match book_text {
            Some(text) => Some(text.into_bytes()),
            None => self.uploaded(&book_name.unwrap_or_default()).await?,
        };
        let bytes = scenario_bytes + book_bytes(own_book.as_deref());
        off_thread_reading(bytes, move || read(parted, own_book, purpose, usual_terms)).await
    }
}

/// A first look at a request, to find which book to fetch and how much work is to come.
struct Skimmed {
    parted: Parted,
    /// The book that the scenario names.
    book_name: Option<String>,
    /// The book that the request itself holds.
    book_text: Option<String>,
    scenario_bytes: usize,
}

impl Skimmed {
    fn of(body: &[u8]) -> Self {
        let parted = Parted::at_scenario(body);
        let scenario = parted.part.as_deref();
        Self {
            book_name: scenario.and_then(rulebook_in),
            book_text: rulebook_in(&parted.rest),
            scenario_bytes: scenario.map_or(0, |text| scenario_bytes(text.as_bytes())),
            parted,
        }
    }
}

/// The `rulebook` field of a scenario or a request. `None` too for unsound JSON, which is refused later.
pub fn rulebook_in(json: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct NamesABook {
        rulebook: String,
    }
    serde_json::from_str(json).ok().map(|NamesABook { rulebook }| rulebook)
}

/// What a scenario counts for in [`off_thread_reading`]. A few bytes can ask for a map of a million hexes.
pub fn scenario_bytes(json: &[u8]) -> usize {
    #[derive(Deserialize)]
    struct Size {
        width: u16,
        height: u16,
    }
    #[derive(Deserialize)]
    struct Mapped {
        map: Size,
    }
    const BYTES_A_HEX: usize = 4;
    let hexes = |Mapped { map }| usize::from(map.width) * usize::from(map.height);
    json.len() + BYTES_A_HEX * serde_json::from_slice(json).map_or(0, hexes)
}

/// `own_book` is the text of a club's book, which takes the place of the one that the scenario names.
fn read(
    Parted { part: scenario, rest }: Parted,
    own_book: Option<Vec<u8>>,
    purpose: Purpose,
    usual_terms: Option<GameTerms>,
) -> Result<Plan> {
    let battle = scenario.as_ref().map(|scenario| begin_battle(scenario, own_book)).transpose();
    let scenario_sides = match &battle {
        Ok(Some(battle)) => Some(battle.title_and_sides().1.clone()),
        _ => None,
    };
    let request = Body::<NewGame>::new(rest)
        .parse()
        .and_then(|request| request.checked(purpose, scenario_sides.as_ref()));
    let (battle, request) = Refusal::both(battle, request)?;

    let illegal_set_up = match &battle {
        Some(battle) => breaches_to_accept(battle, purpose)?,
        None => Vec::new(),
    };
    let asked_terms = request.terms.map(GameTerms::from).or(usual_terms).unwrap_or_default();
    let terms = GameTerms { talk_by_mail: true, illegal_set_up, ..asked_terms };
    check_way_of_playing(terms.played_by, battle.as_ref())?;
    if terms.undo == Undoer::Umpire && matches!(request.umpire, Some(Umpire::Nobody)) {
        return Err(Refusal::of("request", "terms.undo", "this game has no umpire, so choose another").into());
    }

    let sides = match (request.sides, scenario_sides) {
        (Some(SideNames(sides)), _) | (None, Some(sides)) => sides,
        (None, None) => return Err(fault("scenario", "the scenario could not be read").into()),
    };
    let title = match (request.title, &battle) {
        (Some(title), _) => title.into(),
        (None, Some(battle)) => battle.title_and_sides().0.into(),
        (None, None) => "A game in custody".into(),
    };
    let organiser_umpires = request.umpire.is_none();
    let seats = seats_for(request.players.unwrap_or_default(), request.umpire);
    let start = match (battle, scenario) {
        (Some(battle), Some(scenario)) => Some(Arc::new(Start::of(battle, scenario, &terms)?)),
        _ => None,
    };
    Ok(Plan { title, sides, seats, mails_invitations: true, organiser_umpires, terms, start })
}

fn begin_battle(scenario: &str, own_book: Option<Vec<u8>>) -> Result<AnyBattle, Refusal> {
    let own_book = own_book.map(|source| read_book(&source)).transpose();
    let (name, own_book) = Refusal::both(named_book("scenario", scenario.as_bytes()), own_book)?;
    let book = match own_book {
        Some(book) => book,
        None => built_in_rulebook("scenario", &name)?,
    };
    crate::engine::begin("scenario", scenario.as_bytes(), book.into())
}

/// The players' seats in order, and then any umpire's.
fn seats_for(players: Vec<Player>, umpire: Option<Umpire>) -> Vec<Seat> {
    let mut seats = Vec::new();
    for player in players {
        seats.push(Seat {
            side: Some(player.side.into()),
            name: player.name.into(),
            email: player.email.map(String::from),
            email_confirmed: player.confirmed,
            ..Seat::default()
        });
    }
    if let Some(Umpire::Named(umpire)) = umpire {
        seats.push(Seat {
            name: umpire.name.into(),
            email: umpire.email.map(String::from),
            email_confirmed: umpire.confirmed,
            ..Seat::default()
        });
    }
    seats
}

impl Start {
    fn of(mut battle: AnyBattle, scenario: String, terms: &GameTerms) -> Result<Self> {
        battle.play_by(terms.played_by);
        let (resolved_book, book_files) = rulebooks::resolve(battle.book())?;
        Ok(Self {
            scenario_sha256: sha256(&scenario),
            scenario,
            book: battle.book().clone(),
            resolved_book,
            book_files,
            position: battle.position()?,
            figures: Figures::json(&battle, &[])?,
            to_play: battle.to_play(),
            has_fog: battle.has_fog(),
            armies: battle.hex().map_or(Vec::new(), |battle| Fingerprint::of_start(&battle.scenario)),
        })
    }
}

/// An illegal set-up starts a game only if it is put to the players, who then accept it by joining.
fn breaches_to_accept(battle: &AnyBattle, purpose: Purpose) -> Result<Vec<String>, Refusal> {
    let IllegalSetUp { breaches, is_put_to_players } = battle.illegal_set_up();
    // An entrant is given his seats without being asked about each game.
    let can_be_accepted = purpose == Purpose::Game;
    if breaches.is_empty() || (is_put_to_players && can_be_accepted) {
        return Ok(breaches);
    }
    let advice = if can_be_accepted {
        "the armies break the rules as they are set up. Mend them, or open the battle in \"Set up a table\" and put it to both players as it is"
    } else {
        "the armies break the rules as they are set up. Mend them in \"Set up a table\""
    };
    let mut refusal = Refusal::of("scenario", "", advice);
    for breach in breaches {
        refusal.add("scenario", "", breach);
    }
    Err(refusal)
}

fn check_way_of_playing(played_by: Option<PlayedBy>, battle: Option<&AnyBattle>) -> Result<(), Refusal> {
    let cause = match (played_by, battle) {
        (Some(PlayedBy::Orders), None) => "a game that is custody only takes no orders",
        (Some(PlayedBy::Saves | PlayedBy::EncryptedSaves), Some(battle)) if battle.book().table.is_some() => {
            "a tabletop game has no saves, so it is played by \"orders\""
        }
        (None, Some(battle)) if battle.hex().is_some_and(|battle| battle.scenario.source.is_some()) => {
            "say how this battle will be played: \"saves\", \"encrypted_saves\" or \"orders\" (in a terminal, --played-by)"
        }
        _ => return Ok(()),
    };
    Err(Refusal::of("request", "terms.played_by", cause))
}
