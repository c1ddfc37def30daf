//! One member's page: his games, his rating and his usual pace.

use chrono::{NaiveDate, TimeDelta};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::ladder::{Rung, rungs};
use super::members::MemberView;
use super::{as_member, no_such_member};
use crate::service::{Caller, Result, Service};
use crate::store::members::MembersGame;
use crate::store::{self, Db};

const GAMES_LISTED: i64 = 30;
/// His pace is taken from the last parts of his latest games, so that it is no slower to find after years of play.
const GAMES_TIMED: usize = 8;
const PARTS_TIMED: i32 = 30;

#[derive(Serialize, ToSchema)]
pub struct Profile {
    pub member: MemberView,
    /// Absent until he has a rated result, and while he is suspended.
    pub rung: Option<Rung>,
    /// His rating at the end of each day on which he played.
    #[schema(value_type = Vec<Vec<Object>>)]
    pub history: Vec<(NaiveDate, i32)>,
    /// The median time that his recent moves took. Absent until he has answered one.
    pub usual_seconds_a_move: Option<i64>,
    /// Those that are running, and then the latest.
    pub games: Vec<MembersGame>,
}

/// How long each of his side's recent moves took, from the other side's hand-over to his own.
async fn move_times(db: &mut Db, listed: &MembersGame) -> Result<Vec<TimeDelta>> {
    let Some(game) = store::games::get(db, listed.id).await? else { return Ok(Vec::new()) };
    let mut parts = store::record::turns(db, game.id, game.seq.back(PARTS_TIMED)..=game.seq).await?;
    parts.retain(|part| part.hands_over());
    let mut times = Vec::new();
    for (theirs, his) in parts.iter().zip(parts.iter().skip(1)) {
        // An undone move still took its time, but the one that replaces it answers nothing.
        let is_answer = theirs.side != listed.side
            && his.side == listed.side
            && !game.status.moves.is_undone(theirs.seq());
        if is_answer {
            times.push(his.receipt.statement.time - theirs.receipt.statement.time);
        }
    }
    Ok(times)
}

impl Service {
    pub async fn profile(&self, caller: &Caller, id: Uuid) -> Result<Profile> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let reader = as_member(&mut db, caller).await?;
        let member = store::members::get(&mut db, id).await?.ok_or_else(no_such_member)?;
        let ratings = self.ratings(&mut db).await?;
        let games = store::members::games(&mut db, id, reader.id, GAMES_LISTED).await?;
        let mut times = Vec::new();
        for game in games.iter().take(GAMES_TIMED) {
            times.extend(move_times(&mut db, game).await?);
        }
        times.sort_unstable();
        Ok(Profile {
            member: MemberView::of(member, &reader),
            rung: rungs(&mut db, &ratings).await?.into_iter().find(|rung| rung.member.id == id),
            history: ratings.player(id).map(|player| player.history.clone()).unwrap_or_default(),
            usual_seconds_a_move: times.get(times.len() / 2).map(TimeDelta::num_seconds),
            games,
        })
    }
}
