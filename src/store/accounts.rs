//! Accounts, and the tokens, keys and links that open them.

use chrono::{DateTime, Utc};
use sqlx::{FromRow, Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::Db;
use super::members::Membership;
use crate::input::Digest;

/// The name of the operator's account, until he changes it.
pub const OPERATORS_FIRST_NAME: &str = "The operator";

#[derive(Default, FromRow)]
pub struct Account {
    pub id: Uuid,
    pub name: String,
    pub email: Option<String>,
    pub email_confirmed: bool,
    pub time_zone: Option<String>,
    pub muted: Vec<String>,
    pub membership: Membership,
    #[sqlx(default)]
    pub is_operator: bool,
    /// The tournaments that he organises or is a deputy in.
    #[sqlx(default)]
    pub staff_of: Vec<Uuid>,
}

#[derive(Default, FromRow)]
pub struct Token {
    pub account_id: Uuid,
    pub only_game: Option<Uuid>,
    pub operates: bool,
    pub used: bool,
    /// The key of the browser that holds this token.
    pub key_fingerprint: Option<String>,
}

#[derive(FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct AccountKey {
    pub fingerprint: String,
    #[sqlx(rename = "public_key")]
    pub key: String,
    /// What its owner calls the device.
    pub name: Option<String>,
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
    query("insert into accounts (id, name, is_operator, membership) values ($1, $2, true, 'organiser') on conflict do nothing")
        .bind(Uuid::new_v4())
        .bind(OPERATORS_FIRST_NAME)
        .execute(&mut *db)
        .await?;
    query_scalar("select id from accounts where is_operator").fetch_one(db).await
}

pub async fn get(db: &mut Db, id: Uuid) -> Result<Option<Account>> {
    let sql =
        "select *, array(select tournament_id from staff where account_id = $1 and is_active) as staff_of
        from accounts where id = $1";
    query_as(sql).bind(id).fetch_optional(db).await
}

/// Holds off other changes to the account's keys and seats. Take it before any game's lock.
pub async fn lock(db: &mut Db, id: Uuid) -> Result<()> {
    query("select from accounts where id = $1 for no key update").bind(id).execute(db).await.map(drop)
}

/// Returns false, and adds nothing, if it is an operator's token and there is one already.
pub async fn add_token(db: &mut Db, sha256: &Digest, token: &Token) -> Result<bool> {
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

pub async fn use_token(db: &mut Db, sha256: &Digest) -> Result<Option<Token>> {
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

/// Returns false if the key was already in use on the account.
pub async fn add_key(db: &mut Db, account: Uuid, fingerprint: &str, key: &str) -> Result<bool> {
    let sql = "insert into keys (account_id, fingerprint, public_key) values ($1, $2, $3)
               on conflict (account_id, fingerprint) do update set retired_at = null where keys.retired_at is not null";
    Ok(query(sql).bind(account).bind(fingerprint).bind(key).execute(db).await?.rows_affected() == 1)
}

pub async fn name_key(db: &mut Db, account: Uuid, fingerprint: &str, name: &str) -> Result<bool> {
    let sql = "update keys set name = $3 where account_id = $1 and fingerprint = $2";
    Ok(query(sql).bind(account).bind(fingerprint).bind(name).execute(db).await?.rows_affected() == 1)
}

/// Gives the tokens and the name of one key to another.
pub async fn move_device(db: &mut Db, account: Uuid, from: &str, to: &str) -> Result<()> {
    let sql = "with moved as (update tokens set key_fingerprint = $3 where account_id = $1 and key_fingerprint = $2)
        update keys set name = (select name from keys where account_id = $1 and fingerprint = $2)
        where account_id = $1 and fingerprint = $3";
    query(sql).bind(account).bind(from).bind(to).execute(db).await.map(drop)
}

/// Signs the device out. All the account's open links are cancelled too, because the device may have seen any of them.
pub async fn retire_key(db: &mut Db, account: Uuid, fingerprint: &str) -> Result<()> {
    let sql = "with signed_out as (delete from tokens where account_id = $1 and key_fingerprint = $2),
        cancelled as (delete from links where account_id = $1)
        update keys set retired_at = now() where account_id = $1 and fingerprint = $2";
    query(sql).bind(account).bind(fingerprint).execute(db).await.map(drop)
}

pub async fn drop_token(db: &mut Db, sha256: &Digest) -> Result<()> {
    query("delete from tokens where sha256 = $1 and not operates").bind(sha256).execute(db).await.map(drop)
}

#[derive(FromRow)]
pub struct Link {
    pub account_id: Uuid,
    pub expires_at: DateTime<Utc>,
    /// The address that the link was mailed to. Following the link confirms that address.
    pub email: Option<String>,
    pub signs_in: bool,
    /// Someone else made it for the account's holder.
    pub is_given: bool,
}

pub async fn add_link(db: &mut Db, sha256: &Digest, link: &Link) -> Result<()> {
    let sql = "insert into links (sha256, account_id, expires_at, email, signs_in, is_given) values ($1, $2, $3, $4, $5, $6)";
    query(sql)
        .bind(sha256)
        .bind(link.account_id)
        .bind(link.expires_at)
        .bind(&link.email)
        .bind(link.signs_in)
        .bind(link.is_given)
        .execute(db)
        .await
        .map(drop)
}

/// Looks at a link that has not lapsed, and leaves it usable.
pub async fn link(db: &mut Db, sha256: &Digest, now: DateTime<Utc>) -> Result<Option<Link>> {
    let sql = "select * from links where sha256 = $1 and expires_at > $2";
    query_as(sql).bind(sha256).bind(now).fetch_optional(db).await
}

/// Returns a link that has not lapsed, and deletes it so that it works only once.
pub async fn use_link(db: &mut Db, sha256: &Digest, now: DateTime<Utc>) -> Result<Option<Link>> {
    let sql = "delete from links where sha256 = $1 and expires_at > $2 returning *";
    query_as(sql).bind(sha256).bind(now).fetch_optional(db).await
}

/// A link that has been neither used nor cancelled, and has not lapsed.
#[derive(FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct OpenLink {
    /// The start of its hash, which opens nothing.
    pub id: String,
    pub expires_at: DateTime<Utc>,
    /// Where it was mailed.
    pub email: Option<String>,
    /// If false, the link only confirms that address.
    pub signs_in: bool,
}

pub async fn open_links(db: &mut Db, account: Uuid, now: DateTime<Utc>) -> Result<Vec<OpenLink>> {
    let sql = "select left(sha256, 16) as id, * from links where account_id = $1 and expires_at > $2 order by expires_at";
    query_as(sql).bind(account).bind(now).fetch_all(db).await
}

pub async fn cancel_link(db: &mut Db, account: Uuid, id: &str) -> Result<()> {
    let sql = "delete from links where account_id = $1 and left(sha256, 16) = $2";
    query(sql).bind(account).bind(id).execute(db).await.map(drop)
}

pub async fn cancel_given_links(db: &mut Db, account: Uuid) -> Result<()> {
    query("delete from links where account_id = $1 and is_given").bind(account).execute(db).await.map(drop)
}

/// How many unused links to this address last beyond `time`.
pub async fn links_mailed(db: &mut Db, email: &str, time: DateTime<Utc>) -> Result<i64> {
    query_scalar("select count(*) from links where lower(email) = lower($1) and expires_at > $2")
        .bind(email)
        .bind(time)
        .fetch_one(db)
        .await
}

/// The accounts that have confirmed this address, the newest first.
pub async fn confirmed_at(db: &mut Db, email: &str) -> Result<Vec<Account>> {
    let sql = "select * from accounts where lower(email) = lower($1) and email_confirmed order by created_at desc limit 10";
    query_as(sql).bind(email).fetch_all(db).await
}

pub async fn confirm_address(db: &mut Db, id: Uuid, email: &str) -> Result<()> {
    query("update accounts set email = $2, email_confirmed = true where id = $1")
        .bind(id)
        .bind(email)
        .execute(db)
        .await
        .map(drop)
}

pub async fn save_preferences(db: &mut Db, account: &Account) -> Result<()> {
    let sql = "update accounts set name = $2, time_zone = $3, muted = $4 where id = $1";
    query(sql)
        .bind(account.id)
        .bind(&account.name)
        .bind(&account.time_zone)
        .bind(&account.muted)
        .execute(db)
        .await
        .map(drop)
}
