//! Storing a new game, with its seats and invitations.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::invitations::Invitation;
use super::new_game::{NewGame, Purpose};
use super::plan::Plan;
use super::seating::take;
use crate::input::sha256;
use crate::record::{Creation, EntryKind, first_head};
use crate::ruling::{Side, ToPlay};
use crate::service::locked_game::LockedGame;
use crate::service::mail::notices;
use crate::service::{Body, Caller, Error, Result, Service, now, secret};
use crate::store::games::Game;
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
        let Plan { title, sides, mut seats, mails_invitations, organiser_umpires, terms, start } = plan;
        let book = start.as_ref().map(|start| &*start.book);
        let files = start.as_ref().map(|start| start.book_files.clone());
        let to_play = start
            .as_ref()
            .map_or(Some(ToPlay::in_custody(&sides[Side::First])), |start| start.to_play.clone());
        let id = Uuid::new_v4();
        let salt = secret()?;
        let time = now();
        let scenario_sha256 = start.as_ref().map(|start| start.scenario_sha256.clone());
        let rulebook_sha256 = files.clone().map(|files| files.resolved_sha256);
        let game = Game {
            id,
            organiser_id,
            organiser_umpires,
            title,
            first_side: sides[Side::First].clone(),
            second_side: sides[Side::Second].clone(),
            fog: start.as_ref().is_none_or(|start| start.has_fog),
            head: first_head(&salt, id, scenario_sha256.as_deref(), rulebook_sha256.as_deref()),
            salt,
            rulebook: book.map(|book| book.name.clone()),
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
            dice_seed: book.filter(|book| book.table.is_some()).map(|_| secret()).transpose()?,
        };
        let mut game = LockedGame::insert(db, game).await?;
        game.now = time;
        if let Some(start) = &start {
            game.position = Some(start.position.clone());
            game.figures = Some(start.figures.clone());
            let files = [start.scenario.as_bytes(), &start.book.source, start.resolved_book.as_bytes()];
            store::record::add_blobs(db, id, &files).await?;
            store::fingerprints::add(db, id, 0, &start.armies).await?;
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
                None if mails_invitations => notices::invite(db, &game, book, &stored, &invitation).await?,
                None => {}
            }
            invitations.push(Invitation {
                side: seat.side.clone(),
                name: seat.name.clone(),
                link: self.invitation_link(&invitation),
                invitation,
            });
        }
        let mut warnings = terms.warnings(game.fog);
        warnings.extend(book.into_iter().flat_map(|book| book.warnings(Some(&sides))));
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
            take(db, &mut game, &mut seat, account, String::new()).await?;
            store::outbox::add_catch_up(db, (id, seat.number), 0, time).await?;
        }
        let game = game.save(db).await?;
        tracing::info!(game = %id, "game created");
        let umpire = invitations.pop_if(|invitation| invitation.side.is_none());
        Ok(Created { id, head: game.head, seats: invitations, umpire, warnings })
    }
}
