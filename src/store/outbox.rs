//! What waits to be delivered.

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

pub struct Audience<'a> {
    pub topic: &'a str,
    /// The side for which the topic is `own_moves` instead.
    pub sender: Option<&'a str>,
    /// A seat that is told in another letter.
    pub except: Option<i32>,
    /// A seat whose teammates are to go on with its move, and so hear of it as they would of the other side's.
    pub left_by: Option<i32>,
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
            and number is distinct from $9
            and (case when side = $5 and number = coalesce($10, number) then 'own_moves' else $4 end) <> all(seats.muted || coalesce(accounts.muted, '{}'))
        union all select $1, $2, $3, $3, null, id, null from accounts where email_confirmed and $4 <> all(muted)
            and id in (select $6 union select account_id from staff where tournament_id = $8 and is_active
                except select account_id from seats where game_id = $1)
        union all select $1, $2, $3, $3, null, account_id, id from webhooks where $7::uuid is not null and not is_stopped
            and account_id in (select account_id from seats where game_id = $1 and not is_replaced union select $7)";
    let insert = query(sql).bind(entry.game).bind(entry.number).bind(entry.time).bind(audience.topic);
    insert
        .bind(audience.sender)
        .bind(audience.also)
        .bind(audience.organiser)
        .bind(audience.tournament)
        .bind(audience.except)
        .bind(audience.left_by)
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
///
/// One that was never tried is always due, so that it goes even if the clock has stepped back.
pub async fn claim_letter(db: &mut Db, now: DateTime<Utc>) -> Result<Option<Item>> {
    let sql = "select * from outbox where webhook_id is null and due_at is not null
        and (due_at <= $1 or attempts = 0 or due_at > $1 + interval '1 hour') order by due_at, place limit 1 for update skip locked";
    query_as(sql).bind(now).fetch_optional(db).await
}

/// Its webhook is the caller's alone `until` then, so that no connection is held during the call.
pub async fn claim_call(db: &mut Db, now: DateTime<Utc>, until: DateTime<Utc>) -> Result<Option<Item>> {
    let sql = "with item as (
            select outbox.* from outbox join webhooks on webhooks.id = webhook_id
            where due_at is not null and (due_at <= $1 or attempts = 0 or due_at > $1 + interval '1 day')
                and (busy_until is null or busy_until <= $1 or busy_until > $1 + interval '1 day')
            order by due_at, place limit 1 for update skip locked
        ), leased as (update webhooks set busy_until = $2 where id = (select webhook_id from item))
        select * from item";
    query_as(sql).bind(now).bind(until).fetch_optional(db).await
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
