//! What waits to be delivered, and what has come in.

use chrono::{DateTime, Utc};
use sqlx::{FromRow, Result, query, query_as};
use uuid::Uuid;

use super::Db;
use crate::record::Entry;

#[derive(FromRow)]
pub struct Item {
    pub id: Uuid,
    pub game_id: Option<Uuid>,
    pub entry: Option<i32>,
    pub seat: Option<i32>,
    pub account_id: Option<Uuid>,
    pub webhook_id: Option<Uuid>,
    /// JSON.
    pub letter: Option<String>,
    pub created_at: DateTime<Utc>,
    pub due_at: Option<DateTime<Utc>>,
    pub attempts: i32,
    pub error: Option<String>,
}

#[derive(PartialEq)]
pub enum Queue {
    Letters,
    Webhooks,
}

pub struct Audience<'a> {
    pub topic: &'a str,
    /// The side for which the topic is `own_moves` instead.
    pub sender: Option<&'a str>,
    /// An umpire who has no seat.
    pub also: Option<Uuid>,
    /// Whose staff are told.
    pub tournament: Option<Uuid>,
    /// Whose webhooks hear of it, besides the players'.
    pub organiser: Option<Uuid>,
}

/// For each seat with a confirmed address that has not muted the topic.
pub async fn add_notices(db: &mut Db, entry: &Entry, audience: Audience<'_>) -> Result<()> {
    let sql = "insert into outbox (game_id, entry, created_at, due_at, seat, account_id, webhook_id)
        select $1, $2, $3, $3, number, account_id, null::uuid from seats left join accounts on id = account_id
        where game_id = $1 and not is_replaced and (seats.email_confirmed or accounts.email_confirmed)
            and (case when side = $5 then 'own_moves' else $4 end) <> all(seats.muted || coalesce(accounts.muted, '{}'))
        union all select $1, $2, $3, $3, null, id, null from accounts where email_confirmed and $4 <> all(muted)
            and id in (select $6 union select account_id from staff where tournament_id = $8 and is_active
                except select account_id from seats where game_id = $1)
        union all select $1, $2, $3, $3, null, account_id, id from webhooks where $7::uuid is not null
            and account_id in (select account_id from seats where game_id = $1 and not is_replaced union select $7)";
    let insert = query(sql).bind(entry.game).bind(entry.number).bind(entry.time).bind(audience.topic);
    insert
        .bind(audience.sender)
        .bind(audience.also)
        .bind(audience.organiser)
        .bind(audience.tournament)
        .execute(db)
        .await
        .map(drop)
}

/// The notice of move `seq` again, or for 0, that of the game's start.
pub async fn add_catch_up(
    db: &mut Db,
    (game, seat): (Uuid, i32),
    seq: i32,
    now: DateTime<Utc>,
) -> Result<()> {
    let sql = "insert into outbox (game_id, seat, entry, created_at, due_at)
        select $1, $2, coalesce(max(entry), 1), $3, $3 from turns where game_id = $1 and seq = $4";
    query(sql).bind(game).bind(seat).bind(now).bind(seq).execute(db).await.map(drop)
}

pub async fn add_letter(
    db: &mut Db,
    seat: Option<(Uuid, i32)>,
    letter: &str,
    now: DateTime<Utc>,
) -> Result<()> {
    let sql = "insert into outbox (game_id, seat, letter, created_at, due_at) values ($1, $2, $3, $4, $4)";
    query(sql)
        .bind(seat.map(|(game, _)| game))
        .bind(seat.map(|(_, number)| number))
        .bind(letter)
        .bind(now)
        .execute(db)
        .await
        .map(drop)
}

/// It is this transaction's alone until it ends, and a crash frees it.
pub async fn claim(db: &mut Db, queue: Queue, now: DateTime<Utc>) -> Result<Option<Item>> {
    let sql = "select * from outbox where due_at <= $1 and (webhook_id is not null) = $2
        order by due_at, place limit 1 for update skip locked";
    query_as(sql).bind(now).bind(queue == Queue::Webhooks).fetch_optional(db).await
}

pub async fn remove(db: &mut Db, id: Uuid) -> Result<()> {
    query("delete from outbox where id = $1").bind(id).execute(db).await.map(drop)
}

pub async fn put_off(db: &mut Db, item: &Item) -> Result<()> {
    let sql = "update outbox set due_at = $2, attempts = $3, error = $4 where id = $1";
    query(sql)
        .bind(item.id)
        .bind(item.due_at)
        .bind(item.attempts)
        .bind(&item.error)
        .execute(db)
        .await
        .map(drop)
}

/// Those of the account and its games, or with none everyone's, that are given up or were tried `attempts` times.
pub async fn failing(db: &mut Db, account: Option<Uuid>, attempts: i32) -> Result<Vec<Item>> {
    let sql = "select * from outbox where attempts > 0 and (attempts >= $2 or due_at is null)
        and ($1::uuid is null or account_id = $1 or webhook_id is null and game_id in
            (select id from games where organiser_id = $1 union select game_id from seats where account_id = $1 and not is_replaced))
        order by place limit 100";
    query_as(sql).bind(account).bind(attempts).fetch_all(db).await
}

pub async fn is_seen(db: &mut Db, identity: &str) -> Result<bool> {
    sqlx::query_scalar("select exists (select from mail_seen where sha256 = $1)")
        .bind(identity)
        .fetch_one(db)
        .await
}

/// False if it had been seen before.
pub async fn mark_seen(db: &mut Db, identity: &str) -> Result<bool> {
    Ok(query("insert into mail_seen values ($1) on conflict do nothing")
        .bind(identity)
        .execute(db)
        .await?
        .rows_affected()
        == 1)
}

/// Its validity and last UID read. `None` if another instance is reading it.
pub async fn claim_mailbox(db: &mut Db, name: &str) -> Result<Option<(i64, i64)>> {
    let sql = "insert into mailboxes (name) select $1 where not exists (select from mailboxes where name = $1) on conflict do nothing";
    query(sql).bind(name).execute(&mut *db).await?;
    query_as("select uid_validity, last_uid from mailboxes where name = $1 for update skip locked")
        .bind(name)
        .fetch_optional(db)
        .await
}

pub async fn save_mailbox(db: &mut Db, name: &str, validity: u32, last: u32) -> Result<()> {
    let sql = "update mailboxes set uid_validity = $2, last_uid = $3 where name = $1";
    query(sql).bind(name).bind(i64::from(validity)).bind(i64::from(last)).execute(db).await.map(drop)
}
