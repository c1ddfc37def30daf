//! Takes back the last round.

use uuid::Uuid;

use super::requests::TakeBack;
use super::tally::Played;
use super::{TournamentView, open_as_staff};
use crate::input::listed;
use crate::moves::Seq;
use crate::record::{Ending, EntryKind, GameResult, Victory};
use crate::service::locked_game::LockedGame;
use crate::service::{Body, Caller, Error, Result, Service};
use crate::store::{self, Db};

impl Service {
    /// A round can be taken back only while no move stands in it. If it has results, the request must say to discard them.
    pub async fn take_back_round(
        &self,
        caller: &Caller,
        id: Uuid,
        round: i32,
        body: Body<TakeBack>,
    ) -> Result<TournamentView> {
        let mut db = self.pool.begin().await?;
        store::tournaments::lock(&mut db, id).await?;
        let opened = open_as_staff(&mut db, caller, id).await?;
        let has_body = !body.json.trim_ascii().is_empty();
        let discard_results = has_body && body.parse()?.discard_results;
        if round != opened.tournament.rounds || round == 0 {
            return Err(Error::Conflict(
                "round",
                "Only the last round that was made can be taken back.".into(),
            ));
        }
        let pairings = store::tournaments::pairings(&mut db, id).await?;
        let of_round = pairings.iter().filter(|pairing| pairing.round == round);
        let mut ids: Vec<_> = of_round.filter_map(|pairing| pairing.game_id).collect();
        ids.sort();
        let mut games = Vec::new();
        for id in ids {
            games.push(LockedGame::lock(&mut db, id).await?);
        }
        if games.iter().any(|game| game.last_standing() > Seq::START) {
            let reason = format!(
                "A move has been made in round {round}, so it cannot be taken back unless every move is undone."
            );
            return Err(Error::Conflict("round", reason));
        }
        let tally = self.tally(&mut db, &opened).await?;
        let mut decided = Vec::new();
        for Played { meeting, .. } in &tally.boards {
            if meeting.round == round && meeting.result.is_some() {
                decided.push(meeting.names.join(" v "));
            }
        }
        if !decided.is_empty() && !discard_results {
            let reason =
                format!("Taking back round {round} would discard the results of {}.", listed(&decided));
            return Err(Error::Conflict("has-results", reason));
        }
        for game in games {
            cancel(&mut db, game, caller.account).await?;
        }
        store::tournaments::remove_round(&mut db, id, round).await?;
        db.commit().await?;
        let mut message = format!("Round {round} has been taken back.");
        if !decided.is_empty() {
            message += &format!(" These results were discarded: {}.", listed(&decided));
        }
        Ok(TournamentView { message: Some(message), ..self.tournament(caller, id).await? })
    }
}

/// Leaves the game with no winner, whether or not it has ended. Its players are told.
async fn cancel(db: &mut Db, mut game: LockedGame, account: Uuid) -> Result<()> {
    if game.is_over() {
        let result = GameResult { winner: None, level: Victory::Unfinished };
        let reason = Some("Its round was taken back.".into());
        game.enter(db, EntryKind::Result { account, side: None, result, is_settled: true, reason }).await?;
    } else {
        game.end(db, Ending::Cancellation).await?;
    }
    game.save(db).await.map(drop)
}
