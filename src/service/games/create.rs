use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::requests::{NewGameContext, Umpire};
use super::rulebooks;
use crate::engine::{AnyBattle, built_in_rulebook, named_book};
use crate::hexgame::model::PlayedBy;
use crate::input::{Refusal, sha256};
use crate::record::{Creation, EntryKind, GameTerms, first_head};
use crate::ruling::{Side, ToPlay};
use crate::service::games::requests::NewGame;
use crate::service::locked_game::LockedGame;
use crate::service::parted::Parted;
use crate::service::{
    Body, Caller, Error, Result, Service, book_bytes, now, off_thread, off_thread_reading, secret,
};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Created {
    pub id: Uuid,
    pub head: String,
    /// In the order of the request's players.
    pub seats: Vec<Invitation>,
    /// If the request named an umpire.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub umpire: Option<Invitation>,
    /// What the terms put at risk.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Invitation {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    pub name: String,
    /// A secret, shown only this once.
    pub invitation: String,
    /// The page that takes it.
    #[serde(default)]
    pub link: String,
}

/// A request for a game, read and found sound.
#[derive(Clone)]
pub struct Plan {
    pub title: String,
    pub sides: [String; 2],
    pub seats: Vec<Seat>,
    organiser_umpires: bool,
    terms: GameTerms,
    /// With the scenario exactly as it was sent.
    battle: Option<(AnyBattle, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Game,
    /// A tournament's, which has no players.
    Template,
}

impl Service {
    pub async fn create_game(&self, caller: &Caller, body: Body<NewGame>) -> Result<Created> {
        let organiser = caller.acting()?;
        let mut db = self.pool.begin().await?;
        let plan = Plan::read(&mut db, body.json, Purpose::Game).await?;
        if plan.seats.iter().any(|seat| seat.email_confirmed) && !caller.operates {
            return Err(Error::Forbidden(
                "Only the operator may vouch for an address with \"confirmed\".".into(),
            ));
        }
        let created = self.insert_game(&mut db, plan, organiser, None).await?;
        db.commit().await?;
        Ok(created)
    }

    /// A seat that comes with an account is taken at once. The caller holds that account's lock.
    pub(in crate::service) async fn insert_game(
        &self,
        db: &mut Db,
        plan: Plan,
        organiser_id: Uuid,
        tournament_id: Option<Uuid>,
    ) -> Result<Created> {
        let Plan { title, sides, mut seats, organiser_umpires, terms, battle } = plan;
        let (mut battle, scenario) = battle.unzip();
        if let Some(battle) = &mut battle {
            battle.play_by(terms.played_by);
        }
        let book = battle.as_ref().map(|battle| battle.book().clone());
        let files = book.as_deref().map(rulebooks::files_of);
        let to_play =
            battle.as_ref().map_or(Some(ToPlay::in_custody(&sides[Side::First])), |battle| battle.to_play());
        let id = Uuid::new_v4();
        let salt = secret()?;
        let time = now();
        let scenario_sha256 = scenario.as_ref().map(sha256);
        let rulebook_sha256 = files.clone().map(|files| files.resolved_sha256);
        let game = Game {
            id,
            organiser_id,
            organiser_umpires,
            title,
            first_side: sides[Side::First].clone(),
            second_side: sides[Side::Second].clone(),
            fog: battle.as_ref().is_none_or(|battle| battle.has_fog()),
            head: first_head(&salt, id, scenario_sha256.as_deref(), rulebook_sha256.as_deref()),
            salt,
            rulebook: battle.as_ref().map(|battle| battle.book().name.clone()),
            scenario_sha256,
            rulebook_sha256,
            created_at: time,
            seq: 0,
            to_play: Some(serde_json::to_string(&to_play)?),
            ending: None,
            moved_at: time,
            rulebook_source_sha256: files.clone().map(|files| files.source_sha256),
            proposal: None,
            terms: terms.clone(),
            status: Default::default(),
            tournament_id,
            dice_seed: battle
                .as_ref()
                .filter(|battle| battle.book().table.is_some())
                .map(|_| secret())
                .transpose()?,
        };
        let mut game = LockedGame::insert(db, game).await?;
        game.now = time;
        game.position = battle.map(|battle| battle.position()).transpose()?;
        if let Some((scenario, book)) = scenario.zip(book) {
            store::record::add_blobs(db, id, &[scenario.as_bytes()]).await?;
            rulebooks::keep(db, id, &book).await?;
        }
        let mut invitations = Vec::new();
        let mut known = Vec::new();
        for (number, seat) in (1..).zip(&mut seats) {
            let invitation = secret()?;
            seat.game_id = id;
            seat.number = number;
            seat.invitation_sha256 = sha256(&invitation);
            let stored = store::seats::create(db, seat).await?;
            match seat.account_id {
                Some(account) => known.push((stored, account)),
                None => crate::service::mail::notices::invite(db, &game, &stored, &invitation).await?,
            }
            invitations.push(Invitation {
                side: seat.side.clone(),
                name: seat.name.clone(),
                link: self.invitation_link(&invitation),
                invitation,
            });
        }
        let warnings = terms.warnings(game.fog);
        let creation = Creation {
            terms,
            title: game.title.clone(),
            dice_sha256: game.dice_seed.as_ref().map(sha256),
            to_play: to_play.map(|next| next.side),
            organiser: organiser_id,
            organiser_umpires,
            sides,
            seats: seats.into_iter().map(|seat| (seat.name, seat.side)).collect(),
            scenario_sha256: game.scenario_sha256.clone(),
            book: files,
            server_key: self.server_key().to_string(),
            salt: game.salt.clone(),
            head: game.head.clone(),
        };
        game.enter(db, EntryKind::Created(creation)).await?;
        for (mut seat, account) in known {
            seat.accepted_signed_in = true;
            super::invitations::take(db, &mut game, &mut seat, account, String::new()).await?;
            store::outbox::add_catch_up(db, (id, seat.number), 0, time).await?;
        }
        let game = game.save(db).await?;
        tracing::info!(game = %id, "game created");
        let umpire = invitations.pop_if(|invitation| invitation.side.is_none());
        Ok(Created { id, head: game.head, seats: invitations, umpire, warnings })
    }
}

impl Plan {
    pub async fn read(db: &mut Db, body: Vec<u8>, purpose: Purpose) -> Result<Self> {
        let (named, own_book, parted) = off_thread(move || {
            let parted = Parted::at_scenario(&body);
            Ok((parted.part.as_deref().and_then(rulebook_in), rulebook_in(&parted.rest), parted))
        })
        .await?;
        let own_book =
            own_book.map(String::into_bytes).or(rulebooks::uploaded(db, &named.unwrap_or_default()).await?);
        let bytes = parted.part.as_ref().map_or(0, String::len) + book_bytes(own_book.as_deref());
        off_thread_reading(bytes, move || Ok(plan(parted, own_book, purpose)?)).await
    }
}

/// If this fails, so does the reading of the whole, which says why.
fn rulebook_in(json: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Named {
        rulebook: String,
    }
    serde_json::from_str(json).ok().map(|Named { rulebook }| rulebook)
}

/// `own_book` is the text of a club's book, which takes the place of the one that the scenario names.
fn plan(
    Parted { part: scenario, rest }: Parted,
    own_book: Option<Vec<u8>>,
    purpose: Purpose,
) -> Result<Plan, Refusal> {
    let battle = scenario.map(|scenario| {
        let own_book = own_book.map(|source| crate::record::read_book(&source)).transpose();
        let (name, own_book) = Refusal::both(named_book("scenario", scenario.as_bytes()), own_book)?;
        let book = own_book.map_or_else(|| built_in_rulebook("scenario", &name), Ok)?;
        Ok((crate::engine::begin("scenario", scenario.as_bytes(), book.into())?, scenario))
    });
    let battle = battle.transpose();
    let known = battle.as_ref().ok().and_then(Option::as_ref).map(|(battle, _)| battle.title_and_sides());
    let context = NewGameContext { purpose, sides: known.map(|(_, sides)| sides) };
    let request = Body::<NewGame>::new(rest).read_with(context);
    let (battle, request) = Refusal::both(battle, request)?;
    let terms = request.terms.unwrap_or_default();
    check_way_of_playing(terms.played_by, battle.as_ref().map(|(battle, _)| battle))?;
    let unread = || Refusal::of("request", "scenario", "the scenario could not be read");
    let title = request.title.or(battle.as_ref().map(|(battle, _)| battle.title_and_sides().0.into()));
    let organiser_umpires = request.umpire.is_none();
    let seat =
        |side, name, email, email_confirmed| Seat { side, name, email, email_confirmed, ..Seat::default() };
    let players = request.players.into_iter();
    let mut seats: Vec<_> =
        players.map(|player| seat(Some(player.side), player.name, player.email, player.confirmed)).collect();
    if let Some(Umpire::Named(person)) = request.umpire {
        seats.push(seat(None, person.name, person.email, person.confirmed));
    }
    Ok(Plan {
        title: title.unwrap_or_else(|| "A game in custody".into()),
        sides: request.sides.ok_or_else(unread)?,
        seats,
        organiser_umpires,
        terms,
        battle,
    })
}

fn check_way_of_playing(played_by: Option<PlayedBy>, battle: Option<&AnyBattle>) -> Result<(), Refusal> {
    let cause = match (played_by, battle) {
        (Some(PlayedBy::Orders), None) => "a game that is custody only takes no orders",
        (Some(PlayedBy::Saves | PlayedBy::EncryptedSaves), Some(battle)) if battle.book().table.is_some() => {
            "a tabletop game has no saves, so it is played by \"orders\""
        }
        _ => return Ok(()),
    };
    Err(Refusal::of("request", "terms.played_by", cause))
}
