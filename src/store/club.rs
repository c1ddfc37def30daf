//! The club's one row, and the requests to join it.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::{FromRow, Result, query, query_as, query_scalar};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Db;
use crate::input::Digest;

/// What the front page says of the club.
#[derive(FromRow, Serialize, ToSchema)]
pub struct Club {
    pub name: Option<String>,
    /// Whom a visitor should ask.
    pub contact: Option<String>,
}

pub async fn create(db: &mut Db) -> Result<()> {
    query("insert into club default values on conflict do nothing").execute(db).await.map(drop)
}

pub async fn get(db: &mut Db) -> Result<Club> {
    query_as("select name, contact from club").fetch_one(db).await
}

pub async fn save(db: &mut Db, club: &Club) -> Result<()> {
    let update = query("update club set name = $1, contact = $2").bind(&club.name).bind(&club.contact);
    update.execute(db).await.map(drop)
}

/// Makes invitations and reports of results wait for one another. Take it before any other lock.
pub async fn lock(db: &mut Db) -> Result<()> {
    query("select from club for update").execute(db).await.map(drop)
}

/// Returns whether the token differs from the last one. If so, whoever came in by the last one is signed out.
pub async fn note_operator_token(db: &mut Db, operator: Uuid, sha256: &Digest) -> Result<bool> {
    let sql = "with changed as (
            update club set operator_token_sha256 = $2 where operator_token_sha256 is distinct from $2 returning 1
        ), signed_out as (delete from tokens where account_id = $1 and not operates and exists (select from changed)),
        cancelled as (delete from links where account_id = $1 and exists (select from changed))
        select exists (select from changed)";
    query_scalar(sql).bind(operator).bind(sha256).fetch_one(db).await
}

/// Whether nobody has signed in, and there is no account but the operator's.
pub async fn is_unused(db: &mut Db) -> Result<bool> {
    let sql =
        "select not exists (select from keys) and not exists (select from accounts where not is_operator)";
    query_scalar(sql).fetch_one(db).await
}

#[derive(FromRow, Serialize, ToSchema)]
pub struct JoinRequest {
    pub id: Uuid,
    pub name: String,
    /// The address that a visitor gave. Nobody has checked that it is his.
    pub email: Option<String>,
    /// The account that asks, if it is a guest's.
    #[sqlx(rename = "account_id")]
    pub account: Option<Uuid>,
    pub words: Option<String>,
    pub asked_at: DateTime<Utc>,
}

/// The oldest first.
pub async fn join_requests(db: &mut Db) -> Result<Vec<JoinRequest>> {
    query_as("select * from join_requests order by asked_at").fetch_all(db).await
}

pub async fn add_join_request(db: &mut Db, request: &JoinRequest) -> Result<()> {
    query("insert into join_requests (id, name, email, account_id, words, asked_at) values ($1, $2, $3, $4, $5, $6)")
        .bind(request.id)
        .bind(&request.name)
        .bind(&request.email)
        .bind(request.account)
        .bind(&request.words)
        .bind(request.asked_at)
        .execute(db)
        .await
        .map(drop)
}

pub async fn take_join_request(db: &mut Db, id: Uuid) -> Result<Option<JoinRequest>> {
    query_as("delete from join_requests where id = $1 returning *").bind(id).fetch_optional(db).await
}

/// Drops the requests of someone who has become a member in another way.
pub async fn drop_join_requests(db: &mut Db, account: Uuid, email: Option<&str>) -> Result<()> {
    let sql = "delete from join_requests where account_id = $1 or lower(email) = lower($2)";
    query(sql).bind(account).bind(email).execute(db).await.map(drop)
}
