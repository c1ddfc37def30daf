//! Reading the club's results, each with what it did to the ratings.

use chrono::NaiveDate;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::ladder::why_unrated;
use super::{Named, People, as_member};
use crate::input::listed;
use crate::ladder::{RatingChange, Ratings, STAKE};
use crate::record::Victory;
use crate::ruling::Side;
use crate::service::{Caller, Error, Result, Service};
use crate::store::members::Membership;
use crate::store::results::{ClubResult, Facts};
use crate::store::{self, Db};

const PAGE: usize = 50;

#[derive(Serialize, ToSchema)]
pub struct ResultView {
    pub id: Uuid,
    /// Absent if it was played off the site.
    pub game: Option<Uuid>,
    pub battle: String,
    pub played_on: NaiveDate,
    pub turns: Option<i32>,
    #[schema(value_type = Vec<ResultSide>)]
    pub sides: [ResultSide; 2],
    /// `first` or `second`.
    #[schema(value_type = Option<String>)]
    pub winner: Option<Side>,
    pub level: Victory,
    /// Who beat whom, in a sentence.
    pub summary: String,
    pub is_withdrawn: bool,
    /// Why it is not rated, if it is not.
    pub unrated: Option<&'static str>,
}

#[derive(Serialize, ToSchema)]
pub struct ResultSide {
    pub side: String,
    pub players: Vec<Named>,
    pub rating: Option<RatingChange>,
    /// How that change was worked out.
    pub explanation: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ResultsPage {
    pub results: Vec<ResultView>,
    pub has_more: bool,
}

impl ResultView {
    fn of(result: ClubResult, people: &People, ratings: &Ratings) -> Self {
        let ClubResult { id, game_id, facts, listing } = result;
        let score = &facts.score;
        let changes = ratings.change(id);
        let side = |side: Side| ResultSide {
            side: facts.sides()[side].into(),
            players: score.players[side].iter().map(|id| people.named(*id)).collect(),
            rating: changes.map(|changes| changes[side]),
            explanation: changes.map(|changes| explain(changes, side, score.winner)),
        };
        Self {
            id,
            game: game_id,
            played_on: score.played_on,
            turns: score.turns,
            sides: Side::BOTH.map(side),
            winner: score.winner,
            level: score.level,
            summary: summarise(&facts, people),
            is_withdrawn: listing.is_withdrawn,
            unrated: why_unrated(score, listing, |id| people.membership(id) == Membership::Guest),
            battle: facts.battle,
        }
    }

    pub fn side_of(&self, player: Uuid) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.sides[*side].players.iter().any(|own| own.id == player))
    }
}

fn explain(changes: [RatingChange; 2], side: Side, winner: Option<Side>) -> String {
    let RatingChange { before, expected_percent, points } = changes[side];
    let (outcome, percent) = match winner {
        None => ("draw", 50),
        Some(winner) if winner == side => ("win", 100),
        Some(_) => ("loss", 0),
    };
    format!(
        "Rated {before} against {}, so expected to score {expected_percent}%. A {outcome} scores {percent}%. \
         The difference, times the {STAKE} points at stake, comes to {points:+}.",
        changes[side.enemy()].before
    )
}

/// Such as "Anne (french) beat Bernard (allied): a major victory".
pub(super) fn summarise(facts: &Facts, people: &People) -> String {
    let score = &facts.score;
    let who = |side: Side| {
        let names = listed(score.players[side].iter().map(|id| people.named(*id).name));
        format!("{names} ({})", facts.sides()[side])
    };
    let (first, second) = (who(Side::First), who(Side::Second));
    match (score.winner, score.level) {
        (Some(side), Victory::Forfeit) => format!("{} beat {} by forfeit", who(side), who(side.enemy())),
        (Some(side), level) => format!("{} beat {}: a {level} victory", who(side), who(side.enemy())),
        (None, Victory::Forfeit) => format!("{first} and {second} both forfeited"),
        (None, Victory::Unfinished) => format!("{first} and {second} did not finish"),
        (None, _) => format!("{first} drew with {second}"),
    }
}

pub(super) fn no_such_result() -> Error {
    Error::NotFound("There is no such result.".into())
}

async fn views(db: &mut Db, results: Vec<ClubResult>, ratings: &Ratings) -> Result<Vec<ResultView>> {
    let players: Vec<_> = results.iter().flat_map(|result| result.facts.score.everyone()).collect();
    let people = People::among(db, players).await?;
    Ok(results.into_iter().map(|result| ResultView::of(result, &people, ratings)).collect())
}

impl Service {
    /// The latest first. With no `member` they are everyone's.
    pub async fn results(&self, caller: &Caller, member: Option<Uuid>, page: u32) -> Result<ResultsPage> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        as_member(&mut db, caller).await?;
        let ratings = self.ratings(&mut db).await?;
        let skip = i64::from(page) * PAGE as i64;
        let mut results = store::results::list(&mut db, member, skip, Some(PAGE as i64 + 1)).await?;
        let has_more = results.len() > PAGE;
        results.truncate(PAGE);
        Ok(ResultsPage { results: views(&mut db, results, &ratings).await?, has_more })
    }

    pub async fn club_result(&self, caller: &Caller, id: Uuid) -> Result<ResultView> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        as_member(&mut db, caller).await?;
        let ratings = self.ratings(&mut db).await?;
        let result = store::results::get(&mut db, id).await?;
        views(&mut db, Vec::from_iter(result), &ratings).await?.pop().ok_or_else(no_such_result)
    }
}
