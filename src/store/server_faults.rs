//! The mail servers that cannot be used, and when each may be tried again.

use chrono::{DateTime, Utc};
use sqlx::{FromRow, Result, query, query_as, query_scalar};

use super::Db;

#[derive(Clone, Copy, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub enum Protocol {
    Smtp,
    Imap,
}

#[derive(FromRow)]
pub struct Fault {
    pub protocol: Protocol,
    pub since: DateTime<Utc>,
    pub attempts: i32,
    pub due_at: DateTime<Utc>,
    pub error: String,
}

/// A failing server is tried by one transaction at a time, and only when that is due or the clock has stepped back.
pub async fn may_try(db: &mut Db, protocol: Protocol, now: DateTime<Utc>) -> Result<bool> {
    let sql = "select pg_try_advisory_xact_lock(hashtext(protocol)) from server_faults where protocol = $1";
    let is_ours: Option<bool> = query_scalar(sql).bind(protocol).fetch_optional(&mut *db).await?;
    if is_ours != Some(true) {
        return Ok(is_ours.is_none());
    }
    let sql = "select not exists (select from server_faults
        where protocol = $1 and due_at > $2 and due_at <= $2 + interval '1 hour')";
    query_scalar(sql).bind(protocol).bind(now).fetch_one(db).await
}

pub async fn attempts(db: &mut Db, protocol: Protocol) -> Result<i32> {
    let sql = "select coalesce(max(attempts), 0) from server_faults where protocol = $1";
    query_scalar(sql).bind(protocol).fetch_one(db).await
}

/// A fault that stands keeps its `since`.
pub async fn note(db: &mut Db, fault: &Fault) -> Result<()> {
    let sql = "insert into server_faults values ($1, $2, $3, $4, $5)
        on conflict (protocol) do update set attempts = $3, due_at = $4, error = $5";
    let insert = query(sql).bind(fault.protocol).bind(fault.since).bind(fault.attempts);
    insert.bind(fault.due_at).bind(&fault.error).execute(db).await.map(drop)
}

/// False if it had no fault.
pub async fn clear(db: &mut Db, protocol: Protocol) -> Result<bool> {
    let done = query("delete from server_faults where protocol = $1").bind(protocol).execute(db).await?;
    Ok(done.rows_affected() > 0)
}

pub async fn clear_all(db: &mut Db) -> Result<()> {
    query("delete from server_faults").execute(db).await.map(drop)
}

pub async fn all(db: &mut Db) -> Result<Vec<Fault>> {
    query_as("select * from server_faults order by protocol").fetch_all(db).await
}

pub async fn retry(db: &mut Db, now: DateTime<Utc>) -> Result<()> {
    query("update server_faults set due_at = $1").bind(now).execute(db).await.map(drop)
}
