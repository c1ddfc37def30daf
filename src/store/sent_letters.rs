//! The letters that a mail server has taken, and that have not bounced.

use chrono::{DateTime, Utc};
use sqlx::{Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::Db;
use super::outbox::{Item, Load};
use super::seats::Seat;

/// `lighter` is what to send if it bounces for its size or its files.
pub async fn add(db: &mut Db, item: &Item, lighter: Option<Load>, now: DateTime<Utc>) -> Result<()> {
    let sql =
        "insert into sent_letters values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) on conflict do nothing";
    let insert = query(sql).bind(item.id).bind(item.game_id).bind(item.entry).bind(item.seat);
    let insert = insert.bind(item.account_id).bind(&item.letter).bind(item.created_at).bind(now);
    insert.bind(&item.recipient).bind(lighter).execute(db).await.map(drop)
}

/// Puts the last sent of these back in the outbox. It is due, with its lighter load, only if it has one.
pub async fn take_back(db: &mut Db, ids: &[Uuid], now: DateTime<Utc>) -> Result<Option<Item>> {
    // A bounce can come before the transaction that sent its letter has ended.
    query("select from outbox where id = any($1) for update").bind(ids).execute(&mut *db).await?;
    let sql = "with sent as (
            delete from sent_letters
            where id = (select id from sent_letters where id = any($1) order by sent_at desc limit 1) returning *
        )
        insert into outbox (id, game_id, entry, seat, account_id, letter, created_at, recipient, load, due_at)
        select id, game_id, entry, seat, account_id, letter, created_at, recipient, coalesce(lighter_load, 'whole'),
            case when lighter_load is not null then $2 end
        from sent returning *";
    query_as(sql).bind(ids).bind(now).fetch_optional(db).await
}

/// The seats to which these went, each with the address at which it was written to.
pub async fn readers(db: &mut Db, ids: &[Uuid]) -> Result<Vec<(Seat, String)>> {
    #[derive(sqlx::FromRow)]
    struct Row {
        #[sqlx(flatten)]
        seat: Seat,
        recipient: String,
    }
    let sql = "select seats.*, recipient from sent_letters sent
        join seats on seats.game_id = sent.game_id and number = seat where id = any($1) and not is_replaced";
    let rows: Vec<Row> = query_as(sql).bind(ids).fetch_all(db).await?;
    Ok(rows.into_iter().map(|row| (row.seat, row.recipient)).collect())
}

/// Of the entries made at these `times`, the times of those that were mailed to someone of the side.
pub async fn told_to_side(
    db: &mut Db,
    game: Uuid,
    side: &str,
    times: &[DateTime<Utc>],
) -> Result<Vec<DateTime<Utc>>> {
    let sql = "select distinct sent.created_at from sent_letters sent
        join seats on seats.game_id = sent.game_id and number = seat
        where sent.game_id = $1 and side = $2 and entry is not null and sent.created_at = any($3) order by 1";
    query_scalar(sql).bind(game).bind(side).bind(times).fetch_all(db).await
}

/// Those of a running game stay, for its replies and its claims.
pub async fn forget_before(db: &mut Db, time: DateTime<Utc>) -> Result<()> {
    let sql = "delete from sent_letters where sent_at < $1
        and not exists (select from games where games.id = game_id and ending is null)";
    query(sql).bind(time).execute(db).await.map(drop)
}
