//! The challenges that members post, to find an opponent.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx::{FromRow, Result, query, query_as, query_scalar};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Db;
use crate::hexgame::model::PlayedBy;

/// What whoever accepts a challenge agrees to.
#[derive(Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ChallengeTerms {
    /// The side that the challenger will play.
    pub side: String,
    /// A built-in book's name, or an uploaded one's id.
    pub rulebook: String,
    pub rulebook_title: String,
    pub played_by: PlayedBy,
    /// The days allowed for each move. Absent for no limit.
    pub days: Option<u16>,
    /// Whether turns may be sent as replies to the arbiter's letters.
    pub plain_replies: bool,
    pub words: Option<String>,
}

#[derive(FromRow)]
pub struct Challenge {
    pub id: Uuid,
    pub challenger_id: Uuid,
    /// `None` if it is open to every member.
    pub opponent_id: Option<Uuid>,
    pub battle_id: Uuid,
    #[sqlx(json)]
    pub terms: ChallengeTerms,
    pub posted_at: DateTime<Utc>,
    pub is_open: bool,
    pub accepted_by: Option<Uuid>,
    pub game_id: Option<Uuid>,
}

pub async fn add(db: &mut Db, challenge: &Challenge) -> Result<()> {
    let sql = "insert into challenges (id, challenger_id, opponent_id, battle_id, terms, posted_at)
        values ($1, $2, $3, $4, $5, $6)";
    query(sql)
        .bind(challenge.id)
        .bind(challenge.challenger_id)
        .bind(challenge.opponent_id)
        .bind(challenge.battle_id)
        .bind(Json(&challenge.terms))
        .bind(challenge.posted_at)
        .execute(db)
        .await
        .map(drop)
}

pub async fn get(db: &mut Db, id: Uuid) -> Result<Option<Challenge>> {
    query_as("select * from challenges where id = $1").bind(id).fetch_optional(db).await
}

/// To avoid a deadlock, take this lock after any account's.
pub async fn lock(db: &mut Db, id: Uuid) -> Result<Option<Challenge>> {
    query_as("select * from challenges where id = $1 for update").bind(id).fetch_optional(db).await
}

/// The open challenges that a member has posted or may accept, the latest first.
pub async fn open_to(db: &mut Db, member: Uuid) -> Result<Vec<Challenge>> {
    let sql = "select * from challenges where is_open and (opponent_id is null or $1 in (challenger_id, opponent_id))
        order by posted_at desc";
    query_as(sql).bind(member).fetch_all(db).await
}

pub async fn count_open(db: &mut Db, challenger: Uuid) -> Result<i64> {
    let sql = "select count(*) from challenges where is_open and challenger_id = $1";
    query_scalar(sql).bind(challenger).fetch_one(db).await
}

pub async fn close(db: &mut Db, id: Uuid) -> Result<()> {
    query("update challenges set is_open = false where id = $1").bind(id).execute(db).await.map(drop)
}

pub async fn note_accepted(db: &mut Db, id: Uuid, by: Uuid, game: Uuid) -> Result<()> {
    let sql = "update challenges set is_open = false, accepted_by = $2, game_id = $3 where id = $1";
    query(sql).bind(id).bind(by).bind(game).execute(db).await.map(drop)
}

/// Closes the challenges that a member has posted, and those that were made to him alone.
pub async fn close_all_of(db: &mut Db, member: Uuid) -> Result<()> {
    let sql = "update challenges set is_open = false where is_open and $1 in (challenger_id, opponent_id)";
    query(sql).bind(member).execute(db).await.map(drop)
}
