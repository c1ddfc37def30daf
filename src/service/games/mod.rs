//! Games. This file reads and lists them, sets what viewers see, and concedes. The rest has a file each.

pub mod agreements;
pub mod battle_time;
pub mod book_proposal;
pub mod briefing;
pub mod changes;
pub mod clock_view;
pub mod conversation;
pub mod create;
pub mod drafts;
pub mod engine_cache;
pub mod flags;
pub mod history;
pub mod invitations;
pub mod joining;
pub mod new_game;
pub mod people;
pub mod plan;
pub mod positions;
pub mod publicity;
pub mod requests;
pub mod rulebooks;
pub mod seating;
pub mod seats;
pub mod story;
pub mod upgrade;
mod view;
mod way_played;

use uuid::Uuid;

pub use self::view::{GameView, SeatView};
use super::access::{Access, Standing};
use super::{Caller, Error, Result, Service};
use crate::record::{Ending, EntryKind, Publicity};
use crate::ruling::ToPlay;
use crate::service::Body;
use crate::service::games::requests::Consent;
use crate::store::games::Game;
use crate::store::{self, Db};

impl Service {
    pub async fn game(&self, caller: &Caller, id: Uuid) -> Result<GameView> {
        GameView::of(Access::open(&mut *self.pool.acquire().await?, caller, id).await?)
    }

    pub async fn games(&self, caller: &Caller) -> Result<Vec<GameView>> {
        let mut db = self.pool.acquire().await?;
        let games = store::games::of_account(&mut db, caller.signed_in()?).await?;
        let mut games = open_all(&mut db, caller, games).await?;
        games.retain(|access| access.standing() != Standing::Viewer);
        games.into_iter().map(GameView::of).collect()
    }

    /// `page` counts from 0.
    pub async fn public_games(&self, page: u16) -> Result<Vec<GameView>> {
        let mut db = self.pool.acquire().await?;
        let games =
            store::games::public(&mut db, i64::from(page) * Self::PAGE as i64, Self::PAGE as i64).await?;
        open_all(&mut db, &Caller::stranger(), games).await?.into_iter().map(GameView::of).collect()
    }

    /// How many games or tournaments a page of a public list holds.
    pub const PAGE: usize = 50;

    pub async fn set_publicity(&self, caller: &Caller, id: Uuid, body: Body<Consent>) -> Result<GameView> {
        let mut change = self.begin_change(caller, id).await?;
        let (side, seat) = change.access.player("say what viewers see")?;
        let consent = Publicity::from(body.parse()?);
        let is_change = change.game.status.consents.get(&side).copied().unwrap_or_default() != consent;
        let entries = store::record::entries(&mut change.db, id).await?;
        let proposal = publicity::PublicityProposal::of(&change.game, &entries);
        let is_answer = proposal.is_some_and(|proposal| proposal.side != side);
        if is_change || is_answer {
            change.enter(EntryKind::Publicity { side, seat, consent }).await?;
        }
        GameView::of(change.commit().await?)
    }

    /// Conceding twice is the same as once.
    pub async fn concede(&self, caller: &Caller, id: Uuid) -> Result<GameView> {
        let mut change = self.begin_change(caller, id).await?;
        let (side, seat) = change.access.player("concede")?;
        match change.game.ending.as_deref().map(serde_json::from_str).transpose()? {
            Some(Ending::Concession { side: conceded, .. }) if conceded == side => {}
            Some(_) => return Err(game_over()),
            None => change.game.end(&mut change.db, Ending::Concession { side, seat }).await?,
        }
        GameView::of(change.commit().await?)
    }
}

/// Those of `games` that the caller may see.
pub async fn open_all(db: &mut Db, caller: &Caller, games: Vec<Game>) -> Result<Vec<Access>> {
    let account = store::accounts::get(db, caller.account).await?.unwrap_or_default();
    let seats = store::seats::of_games(db, &games.iter().map(|game| game.id).collect::<Vec<_>>()).await?;
    let access = |game: Game| {
        // The seats are sorted by their games.
        let first = seats.partition_point(|seat| seat.game_id < game.id);
        let seats = seats[first..].iter().take_while(|seat| seat.game_id == game.id).cloned().collect();
        Access::of(caller, &account, game, seats)
    };
    Ok(games.into_iter().filter_map(access).collect())
}

pub fn to_play(game: &Game) -> Result<Option<ToPlay>> {
    Ok(game.to_play.as_deref().map(serde_json::from_str).transpose()?)
}

pub fn not_your_move(to_play: &ToPlay) -> Error {
    Error::Conflict("not-your-move", format!("It is not your move. Now: {to_play}."))
}

pub fn game_over() -> Error {
    Error::Conflict("game-over", "The game is over.".into())
}
