use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::rulebooks;
use crate::engine::{AnyBattle, built_in_rulebook, named_book};
use crate::hexgame::model::PlayedBy;
use crate::input::{Fields, Node, Refusal, check_side_names, sha256};
use crate::record::{Creation, EntryKind, GameTerms, first_head};
use crate::ruling::{Side, ToPlay};
use crate::service::accounts::{email, request};
use crate::service::parted::Parted;
use crate::service::{
    Caller, Error, Result, Service, book_bytes, now, off_thread, off_thread_reading, secret,
};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

const MAX_PLAYERS: usize = 50;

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
    pub async fn create_game(&self, caller: &Caller, body: Vec<u8>) -> Result<Created> {
        let (organiser, mut db) = (caller.acting()?, self.pool.begin().await?);
        let plan = Plan::read(&mut db, body, Purpose::Game).await?;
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
        let (id, salt, time) = (Uuid::new_v4(), secret()?, now());
        let (scenario_sha256, rulebook_sha256) =
            (scenario.as_ref().map(sha256), files.clone().map(|files| files.resolved_sha256));
        let mut game = Game {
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
        let state = battle.map(|battle| battle.position()).transpose()?;

        store::games::create(db, &game, state.as_deref()).await?;
        if let Some((scenario, book)) = scenario.zip(book) {
            store::record::add_blobs(db, id, &[scenario.as_bytes()]).await?;
            rulebooks::keep(db, id, &book).await?;
        }
        let (mut invitations, mut known) = (Vec::new(), Vec::new());
        for (number, seat) in (1..).zip(&mut seats) {
            let invitation = secret()?;
            (seat.game_id, seat.number, seat.invitation_sha256) = (id, number, sha256(&invitation));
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
        crate::service::locked_game::enter(db, &mut game, time, EntryKind::Created(creation)).await?;
        for (mut seat, account) in known {
            seat.accepted_signed_in = true;
            super::invitations::take(db, &mut game, &mut seat, account, String::new()).await?;
            store::outbox::add_catch_up(db, (id, seat.number), 0, time).await?;
        }
        store::games::save_progress(db, &game, None).await?;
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
    let rest = request(rest.as_bytes(), |fields| {
        if purpose == Purpose::Template && (fields.has("players") || fields.has("umpire")) {
            fields.skip_rest();
            return fields
                .node
                .refuse("a template is a request for a game, with no \"players\" or \"umpire\"");
        }
        let title =
            fields.optional("title").and_then(Node::name).or(known.map(|(title, _)| title.to_owned()));
        let sides = match (fields.optional("scenario"), fields.optional("sides")) {
            (Some(_), None) => known.map(|(_, sides)| sides.clone()),
            (None, Some(sides)) => check_side_names(sides),
            _ => fields
                .node
                .refuse("give either a \"scenario\" or, for a game that is custody only, its \"sides\""),
        };
        if let Some(node) = fields
            .optional("rulebook")
            .filter(|node| node.text().is_some() && known.is_none() && battle.is_ok())
        {
            node.fault("a game that is custody only has no rulebook");
        }
        let seats = match purpose {
            Purpose::Game => fields.required("players").and_then(|list| players(list, sides.as_ref())),
            Purpose::Template => Some(Vec::new()),
        };
        let terms =
            fields.optional("terms").and_then(|node| node.object(GameTerms::read)).unwrap_or_default();
        let umpire = fields.optional("umpire");
        let named = umpire.filter(|node| !node.is_text("none")).and_then(|node| node.object(person));
        let seats = seats?.into_iter().chain(named).collect();
        let title = title.unwrap_or_else(|| "A game in custody".into());
        Some(sides.map(|sides| Plan {
            title,
            sides,
            seats,
            organiser_umpires: umpire.is_none(),
            terms,
            battle: None,
        }))
    });
    let (battle, plan) = Refusal::both(battle, rest)?;
    let plan = plan.ok_or_else(|| Refusal::of("request", "scenario", "the scenario could not be read"))?;
    check_way_of_playing(plan.terms.played_by, battle.as_ref().map(|(battle, _)| battle))?;
    Ok(Plan { battle, ..plan })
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

fn players(list: Node, sides: Option<&[String; 2]>) -> Option<Vec<Seat>> {
    let seats = list.list(MAX_PLAYERS, |node| {
        node.object(|fields| {
            let side = fields.required("side").and_then(|node| match (node.name()?, sides) {
                (side, Some(sides)) if !sides.contains(&side) => node.not_among(&side, sides),
                (side, _) => Some(side),
            });
            let seat = person(fields)?;
            Some(Seat { side: Some(side?), ..seat })
        })
    })?;
    for side in
        sides.into_iter().flatten().filter(|side| !seats.iter().any(|seat| seat.side.as_ref() == Some(side)))
    {
        list.fault(format!("the side \"{side}\" has no player"));
    }
    Some(seats)
}

fn person(fields: &mut Fields) -> Option<Seat> {
    let email = fields.optional("email").and_then(email);
    let email_confirmed = fields.flag("confirmed");
    Some(Seat { name: fields.required("name")?.name()?, email, email_confirmed, ..Seat::default() })
}
