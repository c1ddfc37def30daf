//! A tournament: its staff, its roster, and the one table that shows every game.

mod entrants;
pub mod inviting;
pub mod listing;
pub mod requests;
pub mod rounds;
pub mod seating;
mod take_back;
mod tally;

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use self::tally::{Played, Tally};
use super::games::new_game::Purpose;
use super::games::open_all;
use super::request::missing;
use super::request::parted::Parted;
use super::umpiring::totals::{Total, totals};
use super::{Caller, ClockView, Error, GameView, Result, Service, off_thread};
use crate::record::GameResult;
use crate::ruling::Reader;
use crate::service::Body;
use crate::service::tournaments::requests::{DeputyChange, NewTournament, ScoringChange};
use crate::store::games::Game;
use crate::store::tournaments::{Entrant, Tournament};
use crate::store::{self, Db};
use crate::tournament::{Bracket, Place, Rules, Standings};

#[derive(Serialize, ToSchema)]
pub struct Listed {
    pub id: Uuid,
    pub name: String,
}

#[derive(Serialize, ToSchema)]
pub struct TournamentView {
    pub id: Uuid,
    pub title: String,
    pub rules: Rules,
    pub rounds: i32,
    /// Whether the caller is the organiser or a deputy.
    pub is_staff: bool,
    pub is_organiser: bool,
    /// Empty unless the caller is of the staff.
    pub deputies: Vec<Listed>,
    pub entrants: Vec<Entrant>,
    pub boards: Vec<Board>,
    pub standings: Vec<Place>,
    /// Empty unless it is a knockout.
    pub bracket: Bracket,
    /// Whether its format has anyone left to pair, now or once the results are in.
    pub has_rounds_left: bool,
    pub is_over: bool,
    /// Once it is over: the entrant who has won, or all who share the first place.
    pub winners: Vec<i32>,
    /// Where a correction no longer fits a later round of a knockout.
    pub warnings: Vec<String>,
    /// After a change: what was done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// After an entrant has been replaced: the substitute's invitation, shown only this once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
}

/// One game, or a bye.
#[derive(Serialize, ToSchema)]
pub struct Board {
    pub round: i32,
    pub board: i32,
    /// The entrants, the first side's first.
    pub entrants: Vec<i32>,
    /// Who played it for each of them. A substitute may since have taken over.
    pub players: Vec<String>,
    pub sides: Vec<String>,
    pub is_over: bool,
    pub result: Option<GameResult>,
    /// If the caller may open it.
    pub game: Option<GameView>,
}

impl Board {
    pub fn clock(&self) -> Option<&ClockView> {
        self.game.as_ref()?.clock.as_ref()
    }
}

/// A tournament, read for someone who may see it.
pub struct OpenTournament {
    pub tournament: Tournament,
    pub entrants: Vec<Entrant>,
    pub is_staff: bool,
}

async fn open(db: &mut Db, caller: &Caller, id: Uuid) -> Result<OpenTournament> {
    // A stranger cannot tell a private tournament from one that does not exist.
    let closed = || match caller.signed_in() {
        Ok(_) => Error::NotFound("There is no such tournament, or it is not one of yours.".into()),
        Err(not_signed_in) => not_signed_in,
    };
    let tournament = store::tournaments::get(db, id).await?.ok_or_else(closed)?;
    let account = caller.acting().unwrap_or_default();
    let entrants = store::tournaments::entrants(db, id).await?;
    let is_staff =
        store::accounts::get(db, account).await?.is_some_and(|account| account.staff_of.contains(&id));
    let may_see = is_staff
        || tournament.rules.public
        || store::tournaments::of_account(db, account).await?.iter().any(|(own, _)| *own == id);
    if !may_see {
        return Err(closed());
    }
    Ok(OpenTournament { tournament, entrants, is_staff })
}

pub async fn open_as_staff(db: &mut Db, caller: &Caller, id: Uuid) -> Result<OpenTournament> {
    caller.acting()?;
    let opened = open(db, caller, id).await?;
    if !opened.is_staff {
        return Err(Error::Forbidden("Only the organiser and his deputies may do that.".into()));
    }
    Ok(opened)
}

impl OpenTournament {
    fn entrant(&self, number: i32) -> &Entrant {
        &self.entrants[number as usize - 1]
    }
}

/// Each with its game, if the caller may open that.
async fn boards_for(db: &mut Db, caller: &Caller, played: Vec<Played>) -> Result<Vec<Board>> {
    let games = played.iter().filter_map(|board| board.game.clone()).collect();
    let mut accesses = open_all(db, caller, games).await?;
    let mut boards = Vec::new();
    for Played { meeting, game } in played {
        let entrants: Vec<_> = meeting.entrants().collect();
        let game = game.as_ref();
        let access =
            accesses.extract_if(.., |access| Some(access.game.id) == game.map(|game| game.id)).next();
        boards.push(Board {
            round: meeting.round,
            board: meeting.board,
            players: meeting.names[..entrants.len()].to_vec(),
            entrants,
            sides: game.into_iter().flat_map(Game::sides).collect(),
            is_over: game.is_none_or(Game::is_over),
            result: game.and_then(|game| game.status.result.clone()),
            game: access.map(GameView::of).transpose()?,
        });
    }
    Ok(boards)
}

impl Service {
    pub async fn tournaments(&self, caller: &Caller) -> Result<Vec<Listed>> {
        let listed =
            store::tournaments::of_account(&mut *self.pool.acquire().await?, caller.acting()?).await?;
        Ok(listed.into_iter().map(|(id, name)| Listed { id, name }).collect())
    }

    pub async fn create_tournament(
        &self,
        caller: &Caller,
        body: Body<NewTournament>,
    ) -> Result<TournamentView> {
        let organiser_id = self.not_suspended(caller).await?;
        let (request, template) = off_thread(move || {
            let Parted { part: template, rest } = Parted::at_template(&body.json);
            let request = Body::<NewTournament>::new(rest).parse()?;
            Ok((request, template.ok_or_else(|| missing("template"))?))
        })
        .await?;
        let rules = request.rules();
        // A template that could make no game is refused now, and not at the first round.
        self.plan(template.clone().into(), Purpose::Template, None).await?;
        let mut db = self.pool.begin().await?;
        let tournament =
            Tournament { id: Uuid::new_v4(), organiser_id, title: request.title.into(), rules, rounds: 0 };
        store::tournaments::create(&mut db, &tournament, &template).await?;
        store::tournaments::set_staff(&mut db, tournament.id, organiser_id, true).await?;
        db.commit().await?;
        self.tournament(caller, tournament.id).await
    }

    pub async fn tournament(&self, caller: &Caller, id: Uuid) -> Result<TournamentView> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let opened = open(&mut db, caller, id).await?;
        let Tally { boards: played, standings } = self.tally(&mut db, &opened).await?;
        let Standings { places, bracket, has_rounds_left, is_over, winners } = standings;
        let boards = boards_for(&mut db, caller, played).await?;
        let OpenTournament {
            tournament: Tournament { organiser_id, title, rules, rounds, .. },
            mut entrants,
            is_staff,
        } = opened;
        let mut deputies = Vec::new();
        if is_staff {
            for (account, name, is_active) in store::tournaments::staff(&mut db, id).await? {
                if is_active && account != organiser_id {
                    deputies.push(Listed { id: account, name });
                }
            }
        } else {
            for entrant in &mut entrants {
                entrant.email = None;
                entrant.account = None;
            }
        }
        Ok(TournamentView {
            id,
            title,
            rules,
            rounds,
            is_staff,
            is_organiser: organiser_id == caller.account,
            deputies,
            entrants,
            boards,
            standings: places,
            warnings: bracket.contradictions(),
            bracket,
            has_rounds_left,
            is_over,
            winners,
            message: None,
            link: None,
        })
    }

    /// Every game is then scored afresh, the finished ones too.
    pub async fn change_scoring(
        &self,
        caller: &Caller,
        id: Uuid,
        body: Body<ScoringChange>,
    ) -> Result<TournamentView> {
        let mut db = self.pool.begin().await?;
        store::tournaments::lock(&mut db, id).await?;
        let rules = open_as_staff(&mut db, caller, id).await?.tournament.rules;
        let scoring = body.parse()?.applied_to(&rules.scoring);
        store::tournaments::save_rules(&mut db, id, &Rules { scoring, ..rules }).await?;
        db.commit().await?;
        self.tournament(caller, id).await
    }

    pub async fn change_deputies(
        &self,
        caller: &Caller,
        id: Uuid,
        body: Body<DeputyChange>,
    ) -> Result<TournamentView> {
        let mut db = self.pool.acquire().await?;
        if open_as_staff(&mut db, caller, id).await?.tournament.organiser_id != caller.account {
            return Err(Error::Forbidden("Only the organiser names deputies.".into()));
        }
        for (account, is_active) in body.parse()?.accounts(caller.account)? {
            if store::accounts::get(&mut db, account).await?.is_none() {
                return Err(Error::NotFound("There is no such account.".into()));
            }
            store::tournaments::set_staff(&mut db, id, account, is_active).await?;
        }
        drop(db);
        self.tournament(caller, id).await
    }

    /// Of a running game that he does not umpire, the caller's totals hold only what his own reports do.
    pub async fn totals(&self, caller: &Caller, id: Uuid) -> Result<Vec<Total>> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let mut matters = Vec::new();
        open_as_staff(&mut db, caller, id).await?;
        let games = store::games::of_tournament(&mut db, id).await?;
        for mut access in open_all(&mut db, caller, games).await? {
            if access.may_have_record() {
                access.reader = Reader::Umpire;
            }
            let entries = store::record::entries(&mut db, access.game.id).await?;
            matters.extend(access.matters(&entries, None, &[]));
        }
        Ok(totals(matters))
    }
}
