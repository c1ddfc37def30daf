use chrono::{DateTime, Utc};
use sqlx::{FromRow, Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::Db;

#[derive(Default, FromRow)]
pub struct Account {
    pub id: Uuid,
    pub name: String,
    pub email: Option<String>,
}

#[derive(Default, FromRow)]
pub struct Token {
    pub account_id: Uuid,
    pub only_game: Option<Uuid>,
    pub operates: bool,
    pub used: bool,
    /// That of the browser which holds it.
    pub key_fingerprint: Option<String>,
}

#[derive(FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct AccountKey {
    pub fingerprint: String,
    #[sqlx(rename = "public_key")]
    pub key: String,
    pub added_at: DateTime<Utc>,
    pub retired_at: Option<DateTime<Utc>>,
}

pub async fn create(db: &mut Db, name: &str, email: Option<&str>) -> Result<Uuid> {
    query_scalar("insert into accounts (id, name, email) values ($1, $2, $3) returning id")
        .bind(Uuid::new_v4())
        .bind(name)
        .bind(email)
        .fetch_one(db)
        .await
}

pub async fn operator(db: &mut Db) -> Result<Uuid> {
    query("insert into accounts (id, name, is_operator) values ($1, 'The operator', true) on conflict do nothing")
        .bind(Uuid::new_v4())
        .execute(&mut *db)
        .await?;
    query_scalar("select id from accounts where is_operator").fetch_one(db).await
}

pub async fn get(db: &mut Db, id: Uuid) -> Result<Option<Account>> {
    query_as("select id, name, email from accounts where id = $1").bind(id).fetch_optional(db).await
}

/// Holds off other changes to the account's keys and seats. Take it before any game's lock.
pub async fn lock(db: &mut Db, id: Uuid) -> Result<()> {
    query("select from accounts where id = $1 for no key update").bind(id).execute(db).await.map(drop)
}

/// False if it would be the operator's second.
pub async fn add_token(db: &mut Db, sha256: &str, token: &Token) -> Result<bool> {
    let sql = "insert into tokens (sha256, account_id, only_game, operates, key_fingerprint) values ($1, $2, $3, $4, $5) \
         on conflict do nothing";
    let done = query(sql)
        .bind(sha256)
        .bind(token.account_id)
        .bind(token.only_game)
        .bind(token.operates)
        .bind(&token.key_fingerprint)
        .execute(db)
        .await?;
    Ok(done.rows_affected() == 1)
}

pub async fn drop_operator_token(db: &mut Db) -> Result<()> {
    query("delete from tokens where operates").execute(db).await.map(drop)
}

pub async fn use_token(db: &mut Db, sha256: &str) -> Result<Option<Token>> {
    let sql = "select * from tokens where sha256 = $1";
    let token: Option<Token> = query_as(sql).bind(sha256).fetch_optional(&mut *db).await?;
    if token.as_ref().is_some_and(|token| !token.used) {
        query("update tokens set used = true where sha256 = $1").bind(sha256).execute(db).await?;
    }
    Ok(token)
}

pub async fn has_used_a_token(db: &mut Db, account: Uuid) -> Result<bool> {
    query_scalar("select exists (select from tokens where account_id = $1 and used)")
        .bind(account)
        .fetch_one(db)
        .await
}

pub async fn keys(db: &mut Db, account: Uuid) -> Result<Vec<AccountKey>> {
    query_as("select * from keys where account_id = $1 order by added_at, fingerprint")
        .bind(account)
        .fetch_all(db)
        .await
}

/// False if the key was already in use on the account.
pub async fn add_key(db: &mut Db, account: Uuid, fingerprint: &str, key: &str) -> Result<bool> {
    let sql = "insert into keys (account_id, fingerprint, public_key) values ($1, $2, $3)
               on conflict (account_id, fingerprint) do update set retired_at = null where keys.retired_at is not null";
    Ok(query(sql).bind(account).bind(fingerprint).bind(key).execute(db).await?.rows_affected() == 1)
}

pub async fn retire_key(db: &mut Db, account: Uuid, fingerprint: &str) -> Result<()> {
    let sql = "with signed_out as (delete from tokens where account_id = $1 and key_fingerprint = $2)
        update keys set retired_at = now() where account_id = $1 and fingerprint = $2";
    query(sql).bind(account).bind(fingerprint).execute(db).await.map(drop)
}

pub async fn drop_token(db: &mut Db, sha256: &str) -> Result<()> {
    query("delete from tokens where sha256 = $1 and not operates").bind(sha256).execute(db).await.map(drop)
}

pub async fn add_link(db: &mut Db, sha256: &str, account: Uuid, expires_at: DateTime<Utc>) -> Result<()> {
    let sql = "insert into links (sha256, account_id, expires_at) values ($1, $2, $3)";
    query(sql).bind(sha256).bind(account).bind(expires_at).execute(db).await.map(drop)
}

/// The account that a link opens. With `use_up`, it opens nothing afterwards.
pub async fn follow_link(
    db: &mut Db,
    sha256: &str,
    now: DateTime<Utc>,
    use_up: bool,
) -> Result<Option<Uuid>> {
    let sql = match use_up {
        true => "delete from links where sha256 = $1 and expires_at > $2 returning account_id",
        false => "select account_id from links where sha256 = $1 and expires_at > $2",
    };
    query_scalar(sql).bind(sha256).bind(now).fetch_optional(db).await
}
