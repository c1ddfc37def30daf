//! What waits to be delivered.

use chrono::{DateTime, Utc};
use sqlx::{FromRow, Result, query, query_as};
use uuid::Uuid;

use super::Db;
use crate::moves::Seq;
use crate::record::{Entry, SeatNumber};

#[derive(FromRow)]
pub struct Item {
    pub id: Uuid,
    pub game_id: Option<Uuid>,
    pub entry: Option<i32>,
    pub seat: Option<SeatNumber>,
    pub account_id: Option<Uuid>,
    pub webhook_id: Option<Uuid>,
    /// The JSON of a finished letter. A notice of an entry has none, and is written when it is sent.
    pub letter: Option<String>,
    pub created_at: DateTime<Utc>,
    pub due_at: Option<DateTime<Utc>>,
    pub attempts: i32,
    pub error: Option<String>,
    pub load: Load,
    /// The address at which it was last tried.
    pub recipient: Option<String>,
    pub failed_at: Option<DateTime<Utc>>,
}

/// How much of a letter is sent. Each refusal for its size or its files takes it one step down.
#[derive(Clone, Copy, PartialEq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Load {
    Whole,
    NoExtras,
    LinksForFiles,
}

/// Who is told of an entry.
pub struct Audience<'a> {
    pub topic: &'a str,
    /// The side for which the topic is `own_moves` instead.
    pub sender: Option<&'a str>,
    /// A seat that is told in another letter.
    pub except: Option<SeatNumber>,
    /// A seat whose teammates are to go on with its move, and so hear of it as they would of the other side's.
    pub left_by: Option<SeatNumber>,
    /// An umpire who has no seat, or the organiser for a claim.
    pub also: Option<Uuid>,
    /// Whether the operator is told, if the game is then his to see.
    pub operator: bool,
    /// Whose staff are told.
    pub tournament: Option<Uuid>,
    /// Whose webhooks hear of it, besides the players'.
    pub organiser: Option<Uuid>,
}

/// Queues a notice of the entry for each reader with a confirmed address who has not muted its topic, and for each webhook.
pub async fn add_notices(db: &mut Db, entry: &Entry, audience: Audience<'_>) -> Result<()> {
    let sql = "insert into outbox (game_id, entry, created_at, due_at, seat, account_id, webhook_id)
        select $1, $2, $3, $3, number, account_id, null::uuid from seats left join accounts on id = account_id
        where game_id = $1 and not is_replaced and (seats.email_confirmed or accounts.email_confirmed)
            and number is distinct from $9
            and (case when side = $5 and number = coalesce($10, number) then 'own_moves' else $4 end) <> all(seats.muted || coalesce(accounts.muted, '{}'))
        union all select $1, $2, $3, $3, null, id, null from accounts where email_confirmed and $4 <> all(muted)
            and id in (select $6 union select id from accounts where is_operator and $11 union select account_id from staff where tournament_id = $8 and is_active
                except select account_id from seats where game_id = $1)
        union all (select distinct on (url, case when form = 'json' then id end) $1, $2, $3, $3, null::integer, account_id, id
            from webhooks where $7::uuid is not null and not is_stopped
                and account_id in (select account_id from seats where game_id = $1 and not is_replaced union select $7)
            order by url, case when form = 'json' then id end, id)";
    let insert = query(sql).bind(entry.game).bind(entry.number).bind(entry.time).bind(audience.topic);
    insert
        .bind(audience.sender)
        .bind(audience.also)
        .bind(audience.organiser)
        .bind(audience.tournament)
        .bind(audience.except)
        .bind(audience.left_by)
        .bind(audience.operator)
        .execute(db)
        .await
        .map(drop)
}

/// Queues the notice of move `seq` again, for one seat. For 0, it is the notice of the game's start.
pub async fn add_catch_up(
    db: &mut Db,
    (game, seat): (Uuid, SeatNumber),
    seq: Seq,
    now: DateTime<Utc>,
) -> Result<()> {
    let sql = "insert into outbox (game_id, seat, entry, created_at, due_at)
        select $1, $2, coalesce(max(entry), 1), $3, $3 from turns where game_id = $1 and seq = $4";
    query(sql).bind(game).bind(seat).bind(now).bind(seq).execute(db).await.map(drop)
}

pub async fn add_letter(
    db: &mut Db,
    seat: Option<(Uuid, SeatNumber)>,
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

/// Locks the next letter that is due, until this transaction ends. A crash frees it.
///
/// One that was never tried is always due, so that it goes even if the clock has stepped back.
pub async fn claim_letter(db: &mut Db, now: DateTime<Utc>) -> Result<Option<Item>> {
    let sql = "select * from outbox where webhook_id is null and due_at is not null
        and (due_at <= $1 or attempts = 0 or due_at > $1 + interval '1 hour') order by due_at, place limit 1 for update skip locked";
    query_as(sql).bind(now).fetch_optional(db).await
}

/// Takes the next webhook call that is due. The webhook is marked busy `until` then, so that no lock is held during the call.
///
/// The calls to one URL are made in order, so one that is put off holds back the rest.
pub async fn claim_call(db: &mut Db, now: DateTime<Utc>, until: DateTime<Utc>) -> Result<Option<Item>> {
    let sql = "with item as (
            select outbox.* from outbox join webhooks on webhooks.id = webhook_id
            where due_at is not null and (due_at <= $1 or attempts = 0 or due_at > $1 + interval '1 day')
                and (busy_until is null or busy_until <= $1 or busy_until > $1 + interval '1 day')
                and outbox.id in (select distinct on (url) waiting.id from outbox waiting
                    join webhooks hook on hook.id = waiting.webhook_id where waiting.due_at is not null order by url, waiting.place)
            order by due_at, place limit 1 for update skip locked
        ), leased as (update webhooks set busy_until = $2 where id = (select webhook_id from item))
        select * from item";
    query_as(sql).bind(now).bind(until).fetch_optional(db).await
}

pub async fn remove(db: &mut Db, id: Uuid) -> Result<()> {
    query("delete from outbox where id = $1").bind(id).execute(db).await.map(drop)
}

pub async fn put_off(db: &mut Db, item: &Item) -> Result<()> {
    let sql =
        "update outbox set due_at = $2, attempts = $3, error = $4, load = $5, recipient = $6, failed_at = $7
        where id = $1";
    query(sql)
        .bind(item.id)
        .bind(item.due_at)
        .bind(item.attempts)
        .bind(&item.error)
        .bind(item.load)
        .bind(&item.recipient)
        .bind(item.failed_at)
        .execute(db)
        .await
        .map(drop)
}

/// Counts a try for every letter that is due, since the server would have taken none. They stay due.
pub async fn note_outage(db: &mut Db, error: &str, now: DateTime<Utc>) -> Result<()> {
    let sql = "update outbox set attempts = attempts + 1, error = $1, failed_at = $2 where id in
        (select id from outbox where webhook_id is null and due_at <= $2 for update skip locked)";
    query(sql).bind(error).bind(now).execute(db).await.map(drop)
}

/// What has been given up, or tried `attempts` times: for one account and its games or, with no account, for everyone.
/// The latest failure comes first.
pub async fn failing(
    db: &mut Db,
    account: Option<Uuid>,
    attempts: i32,
    limit: Option<i64>,
) -> Result<Vec<Item>> {
    let sql = "select * from outbox where attempts > 0 and (attempts >= $2 or due_at is null)
        and ($1::uuid is null or account_id = $1 or webhook_id is null and game_id in
            (select id from games where organiser_id = $1 union select game_id from seats where account_id = $1 and not is_replaced))
        order by failed_at desc nulls last, place limit $3";
    query_as(sql).bind(account).bind(attempts).bind(limit).fetch_all(db).await
}

/// For what was given up at an address that is no longer its reader's. A notice is due again, since it is written
/// afresh. A ready letter is dropped.
pub async fn follow_new_addresses(db: &mut Db, now: DateTime<Utc>) -> Result<()> {
    let sql = "with moved as (
            select outbox.id, entry from outbox
            left join seats on seats.game_id = outbox.game_id and number = seat
            left join accounts on accounts.id = coalesce(seats.account_id, outbox.account_id) and accounts.email_confirmed
            where due_at is null and recipient is not null and (seat is not null or entry is not null)
                and (is_replaced or lower(recipient) is distinct from lower(coalesce(accounts.email, seats.email)))
            for update of outbox skip locked
        ), dropped as (delete from outbox where id in (select id from moved where entry is null))
        update outbox set due_at = $1, attempts = 0, load = 'whole' where id in (select id from moved where entry is not null)";
    query(sql).bind(now).execute(db).await.map(drop)
}

/// Drops what was given up before `old`, or before a letter to the same address that was sent by `settled`.
pub async fn forget_given_up(db: &mut Db, old: DateTime<Utc>, settled: DateTime<Utc>) -> Result<()> {
    let sql =
        "delete from outbox where due_at is null and (failed_at < $1 or exists (select from sent_letters sent
        where lower(sent.recipient) = lower(outbox.recipient) and sent_at > failed_at and sent_at <= $2))";
    query(sql).bind(old).bind(settled).execute(db).await.map(drop)
}
