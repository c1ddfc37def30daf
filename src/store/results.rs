//! The club's results, and the reports of them that wait to be confirmed.

use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use sqlx::{FromRow, Result, Row, query, query_as, query_scalar};
use uuid::Uuid;

use super::Db;
use crate::record::Victory;
use crate::ruling::Side;

/// All of a result that a rating turns on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub players: [Vec<Uuid>; 2],
    pub winner: Option<Side>,
    pub level: Victory,
    pub turns: Option<i32>,
    pub played_on: NaiveDate,
}

impl Score {
    pub fn side_of(&self, player: Uuid) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.players[*side].contains(&player))
    }

    pub fn everyone(&self) -> impl Iterator<Item = Uuid> {
        self.players.iter().flatten().copied()
    }
}

impl FromRow<'_, PgRow> for Score {
    fn from_row(row: &PgRow) -> Result<Self> {
        let first_won: Option<bool> = row.try_get("first_won")?;
        let level: &str = row.try_get("level")?;
        Ok(Self {
            players: [row.try_get("first_players")?, row.try_get("second_players")?],
            winner: first_won.map(|first_won| if first_won { Side::First } else { Side::Second }),
            level: level.parse().map_err(|error| sqlx::Error::Decode(Box::new(error)))?,
            turns: row.try_get("turns")?,
            played_on: row.try_get("played_on")?,
        })
    }
}

/// All that a result says of its game.
#[derive(Clone, PartialEq, Serialize, Deserialize, FromRow)]
pub struct Facts {
    pub battle: String,
    pub first_side: String,
    pub second_side: String,
    #[sqlx(flatten)]
    pub score: Score,
}

impl Facts {
    pub fn sides(&self) -> [&str; 2] {
        [&self.first_side, &self.second_side]
    }
}

/// What decides whether a result is rated, besides its score.
#[derive(Clone, Copy, Default, FromRow)]
pub struct Listing {
    /// One of the club's organisers started the game.
    pub is_official: bool,
    pub is_withdrawn: bool,
}

#[derive(FromRow)]
pub struct ClubResult {
    pub id: Uuid,
    /// `None` if it was played off the site.
    pub game_id: Option<Uuid>,
    #[sqlx(flatten)]
    pub facts: Facts,
    #[sqlx(flatten)]
    pub listing: Listing,
}

#[derive(FromRow)]
pub struct ResultToRate {
    pub id: Uuid,
    pub revision: i64,
    #[sqlx(flatten)]
    pub score: Score,
    #[sqlx(flatten)]
    pub listing: Listing,
}

/// Adds a result, or replaces the one with its id.
pub async fn save(db: &mut Db, result: &ClubResult) -> Result<()> {
    let sql =
        "insert into results (id, game_id, battle, first_side, second_side, first_players, second_players,
            first_won, level, turns, played_on, is_official, is_withdrawn)
        values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
        on conflict (id) do update set battle = $3, first_side = $4, second_side = $5, first_players = $6,
            second_players = $7, first_won = $8, level = $9, turns = $10, played_on = $11, is_withdrawn = $13,
            revision = default";
    let ClubResult { id, game_id, facts, listing } = result;
    let score = &facts.score;
    query(sql)
        .bind(id)
        .bind(game_id)
        .bind(&facts.battle)
        .bind(&facts.first_side)
        .bind(&facts.second_side)
        .bind(&score.players[Side::First])
        .bind(&score.players[Side::Second])
        .bind(score.winner.map(|winner| winner == Side::First))
        .bind(score.level.to_string())
        .bind(score.turns)
        .bind(score.played_on)
        .bind(listing.is_official)
        .bind(listing.is_withdrawn)
        .execute(db)
        .await
        .map(drop)
}

pub async fn get(db: &mut Db, id: Uuid) -> Result<Option<ClubResult>> {
    query_as("select * from results where id = $1").bind(id).fetch_optional(db).await
}

pub async fn lock(db: &mut Db, id: Uuid) -> Result<Option<ClubResult>> {
    query_as("select * from results where id = $1 for no key update").bind(id).fetch_optional(db).await
}

pub async fn lock_of_game(db: &mut Db, game: Uuid) -> Result<Option<ClubResult>> {
    query_as("select * from results where game_id = $1 for no key update").bind(game).fetch_optional(db).await
}

pub async fn remove_of_game(db: &mut Db, game: Uuid) -> Result<()> {
    query("delete from results where game_id = $1").bind(game).execute(db).await.map(drop)
}

/// The latest first. With no `member` they are everyone's, and with no `most` all of them.
pub async fn list(
    db: &mut Db,
    member: Option<Uuid>,
    skip: i64,
    most: Option<i64>,
) -> Result<Vec<ClubResult>> {
    let sql =
        "select * from results where $1::uuid is null or $1 = any(first_players) or $1 = any(second_players)
        order by played_on desc, entered_at desc, id offset $2 limit $3";
    query_as(sql).bind(member).bind(skip).bind(most).fetch_all(db).await
}

/// The results that have been entered or changed since `revision`. For all of them, give 0.
pub async fn to_rate(db: &mut Db, revision: i64) -> Result<Vec<ResultToRate>> {
    let sql = "select id, revision, first_players, second_players, first_won, level, turns, played_on,
        is_official, is_withdrawn from results where revision > $1";
    query_as(sql).bind(revision).fetch_all(db).await
}

/// Changes whenever any rating may have changed.
#[derive(Clone, Copy, PartialEq, FromRow)]
pub struct RatingsVersion {
    pub results: i64,
    /// The sum of all the results' revisions.
    pub revisions: i64,
    /// No member becomes a guest again, so a count will do.
    members: i64,
}

pub async fn ratings_version(db: &mut Db) -> Result<RatingsVersion> {
    let sql = "select count(*) as results, coalesce(sum(revision), 0)::bigint as revisions,
        (select count(*) from accounts where membership <> 'guest') as members from results";
    query_as(sql).fetch_one(db).await
}

#[derive(FromRow)]
pub struct Report {
    pub id: Uuid,
    pub reporter_id: Uuid,
    pub confirmer_id: Uuid,
    /// The result that it would correct or withdraw.
    pub result_id: Option<Uuid>,
    #[sqlx(json)]
    pub facts: Facts,
    pub withdraws: bool,
    pub reported_at: DateTime<Utc>,
}

pub async fn add_report(db: &mut Db, report: &Report) -> Result<()> {
    let sql =
        "insert into result_reports (id, reporter_id, confirmer_id, result_id, facts, withdraws, reported_at)
        values ($1, $2, $3, $4, $5, $6, $7)";
    query(sql)
        .bind(report.id)
        .bind(report.reporter_id)
        .bind(report.confirmer_id)
        .bind(report.result_id)
        .bind(Json(&report.facts))
        .bind(report.withdraws)
        .bind(report.reported_at)
        .execute(db)
        .await
        .map(drop)
}

/// The reports that a member has made or must answer, the oldest first.
pub async fn reports_of(db: &mut Db, member: Uuid) -> Result<Vec<Report>> {
    let sql = "select * from result_reports where reporter_id = $1 or confirmer_id = $1 order by reported_at";
    query_as(sql).bind(member).fetch_all(db).await
}

pub async fn count_reports_by(db: &mut Db, reporter: Uuid) -> Result<i64> {
    query_scalar("select count(*) from result_reports where reporter_id = $1")
        .bind(reporter)
        .fetch_one(db)
        .await
}

/// Deletes a report and returns it, if this member made it or must answer it.
pub async fn take_report(db: &mut Db, id: Uuid, member: Uuid) -> Result<Option<Report>> {
    let sql = "delete from result_reports where id = $1 and $2 in (reporter_id, confirmer_id) returning *";
    query_as(sql).bind(id).bind(member).fetch_optional(db).await
}

pub async fn drop_report_on(db: &mut Db, result: Uuid) -> Result<()> {
    query("delete from result_reports where result_id = $1").bind(result).execute(db).await.map(drop)
}
