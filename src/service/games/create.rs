//! Storing a new game, with its seats and invitations.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::invitations::Invitation;
use super::new_game::{NewGame, Purpose};
use super::plan::{Plan, Start};
use super::seating::take;
use crate::input::{Digest, sha256};
use crate::moves::Seq;
use crate::record::{Creation, EntryKind, SeatNumber, first_head};
use crate::ruling::{Side, ToPlay};
use crate::service::locked_game::LockedGame;
use crate::service::mail::notices;
use crate::service::{Body, Caller, Error, Result, Service, now, secret};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Created {
    pub id: Uuid,
    #[schema(value_type = String)]
    pub head: Digest,
    /// In the order of the request's players.
    pub seats: Vec<Invitation>,
    /// If the request named an umpire.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub umpire: Option<Invitation>,
    /// What the terms put at risk, and the rules that can never apply.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Service {
    pub async fn create_game(&self, caller: &Caller, body: Body<NewGame>) -> Result<Created> {
        let organiser = self.not_suspended(caller).await?;
        let plan = self.plan(body.json, Purpose::Game, None).await?;
        if plan.seats.iter().any(|seat| seat.email_confirmed) && !caller.operates {
            return Err(Error::Forbidden(
                "Only the operator may vouch for an address with \"confirmed\".".into(),
            ));
        }
        let mut db = self.pool.begin().await?;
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
        let mut game = LockedGame::insert(db, new_game(&plan, organiser_id, tournament_id)?).await?;
        game.now = game.created_at;
        if let Some(start) = &plan.start {
            store_start(db, &mut game, start).await?;
        }

        let mut invitations = Vec::new();
        let mut seats_with_accounts = Vec::new();
        for (number, planned) in SeatNumber::in_order().zip(&plan.seats) {
            let invitation = secret()?;
            let seat =
                Seat { game_id: game.id, number, invitation_sha256: sha256(&invitation), ..planned.clone() };
            let stored = store::seats::create(db, &seat).await?;
            match seat.account_id {
                Some(account) => seats_with_accounts.push((stored, account)),
                None if plan.mails_invitations => {
                    notices::invite(db, &game, plan.book(), &stored, &invitation).await?
                }
                None => {}
            }
            let link = self.invitation_link(&invitation);
            invitations.push(Invitation { side: seat.side, name: seat.name, link, invitation });
        }

        let creation = self.creation(&plan, &game);
        game.enter(db, EntryKind::Created(creation)).await?;
        for (mut seat, account) in seats_with_accounts {
            seat.accepted_signed_in = true;
            take(db, &mut game, &mut seat, account, String::new()).await?;
            store::outbox::add_catch_up(db, (game.id, seat.number), Seq::START, game.now).await?;
        }
        let game = game.save(db).await?;
        tracing::info!(game = %game.id, "game created");

        let mut warnings = plan.terms.warnings(game.fog);
        if let Some(book) = plan.book() {
            warnings.extend(book.warnings(Some(&plan.sides)));
        }
        let umpire = invitations.pop_if(|invitation| invitation.side.is_none());
        Ok(Created { id: game.id, head: game.head, seats: invitations, umpire, warnings })
    }

    /// The first entry of the game's record.
    fn creation(&self, plan: &Plan, game: &Game) -> Creation {
        Creation {
            terms: plan.terms.clone(),
            title: game.title.clone(),
            dice_sha256: game.dice_seed.as_ref().map(sha256),
            to_play: first_to_play(plan).map(|next| next.side),
            organiser: game.organiser_id,
            organiser_umpires: game.organiser_umpires,
            sides: plan.sides.clone(),
            seats: plan.seats.iter().map(|seat| (seat.name.clone(), seat.side.clone())).collect(),
            scenario_sha256: game.scenario_sha256.clone(),
            book: plan.start.as_ref().map(|start| start.book_files.clone()),
            server_key: self.server_key().to_string(),
            salt: game.salt.clone(),
            head: game.head.clone(),
        }
    }
}

fn first_to_play(plan: &Plan) -> Option<ToPlay> {
    match &plan.start {
        Some(start) => start.to_play.clone(),
        None => Some(ToPlay::in_custody(&plan.sides[Side::First])),
    }
}

/// The game's row, before any entry.
fn new_game(plan: &Plan, organiser_id: Uuid, tournament_id: Option<Uuid>) -> Result<Game> {
    let id = Uuid::new_v4();
    let salt = secret()?;
    let time = now();
    let start = plan.start.as_deref();
    let scenario_sha256 = start.map(|start| start.scenario_sha256.clone());
    let rulebook_sha256 = start.map(|start| start.book_files.resolved_sha256.clone());
    let is_on_table = plan.book().is_some_and(|book| book.table.is_some());
    Ok(Game {
        id,
        organiser_id,
        organiser_umpires: plan.organiser_umpires,
        title: plan.title.clone(),
        first_side: plan.sides[Side::First].clone(),
        second_side: plan.sides[Side::Second].clone(),
        fog: start.is_none_or(|start| start.has_fog),
        head: first_head(&salt, id, scenario_sha256.as_ref(), rulebook_sha256.as_ref()),
        salt,
        rulebook: plan.book().map(|book| book.name.clone()),
        scenario_sha256,
        rulebook_sha256,
        created_at: time,
        seq: Seq::START,
        to_play: Some(serde_json::to_string(&first_to_play(plan))?),
        ending: None,
        moved_at: time,
        rulebook_source_sha256: start.map(|start| start.book_files.source_sha256.clone()),
        proposal: None,
        terms: plan.terms.clone(),
        status: Default::default(),
        tournament_id,
        dice_seed: if is_on_table { Some(secret()?) } else { None },
    })
}

async fn store_start(db: &mut Db, game: &mut LockedGame, start: &Start) -> Result<()> {
    game.position = Some(start.position.clone());
    game.figures = Some(start.figures.clone());
    let files = [start.scenario.as_bytes(), &start.book.source, start.resolved_book.as_bytes()];
    store::record::add_blobs(db, game.id, &files).await?;
    Ok(store::fingerprints::add(db, game.id, Seq::START, &start.armies).await?)
}
