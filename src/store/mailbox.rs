//! What has come in: how far each mailbox has been read, and the messages that could not be dealt with.

use chrono::{DateTime, Utc};
use sqlx::{FromRow, Result, query, query_as};

use super::Db;

#[derive(FromRow)]
pub struct HeldMessage {
    pub mailbox: String,
    pub uid: i64,
    pub since: DateTime<Utc>,
    pub attempts: i32,
    /// When to try again. Absent once the message has been given up.
    pub due_at: Option<DateTime<Utc>>,
    pub error: String,
}

pub async fn is_seen(db: &mut Db, identity: &str) -> Result<bool> {
    sqlx::query_scalar("select exists (select from mail_seen where sha256 = $1)")
        .bind(identity)
        .fetch_one(db)
        .await
}

/// Returns false if the message had been seen before.
pub async fn mark_seen(db: &mut Db, identity: &str, now: DateTime<Utc>) -> Result<bool> {
    Ok(query("insert into mail_seen values ($1, $2) on conflict do nothing")
        .bind(identity)
        .bind(now)
        .execute(db)
        .await?
        .rows_affected()
        == 1)
}

/// Locks a mailbox, and returns its UIDVALIDITY and the last UID read. `None` if another instance is reading it.
pub async fn claim(db: &mut Db, name: &str) -> Result<Option<(i64, i64)>> {
    let sql = "insert into mailboxes (name) select $1 where not exists (select from mailboxes where name = $1) on conflict do nothing";
    query(sql).bind(name).execute(&mut *db).await?;
    query_as("select uid_validity, last_uid from mailboxes where name = $1 for update skip locked")
        .bind(name)
        .fetch_optional(db)
        .await
}

pub async fn save(db: &mut Db, name: &str, validity: u32, last: u32) -> Result<()> {
    let sql = "update mailboxes set uid_validity = $2, last_uid = $3 where name = $1";
    query(sql).bind(name).bind(i64::from(validity)).bind(i64::from(last)).execute(db).await.map(drop)
}

pub async fn held(db: &mut Db) -> Result<Vec<HeldMessage>> {
    query_as("select * from held_messages order by mailbox, uid").fetch_all(db).await
}

pub async fn hold(db: &mut Db, held: &HeldMessage) -> Result<()> {
    let sql = "insert into held_messages values ($1, $2, $3, $4, $5, $6)
        on conflict (mailbox, uid) do update set attempts = $4, due_at = $5, error = $6";
    let insert = query(sql).bind(&held.mailbox).bind(held.uid).bind(held.since).bind(held.attempts);
    insert.bind(held.due_at).bind(&held.error).execute(db).await.map(drop)
}

/// Stops holding one message or, with no `uid`, all of the mailbox's messages.
pub async fn release(db: &mut Db, name: &str, uid: Option<u32>) -> Result<()> {
    let sql = "delete from held_messages where mailbox = $1 and uid = coalesce($2, uid)";
    query(sql).bind(name).bind(uid.map(i64::from)).execute(db).await.map(drop)
}

pub async fn retry_held(db: &mut Db, now: DateTime<Utc>) -> Result<()> {
    query("update held_messages set due_at = $1").bind(now).execute(db).await.map(drop)
}

/// Forgets only the messages that were given up. They stay in the mailbox, unread.
pub async fn forget_held_before(db: &mut Db, time: DateTime<Utc>) -> Result<()> {
    query("delete from held_messages where due_at is null and since < $1")
        .bind(time)
        .execute(db)
        .await
        .map(drop)
}
