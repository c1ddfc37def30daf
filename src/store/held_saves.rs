//! Saves that wait for their senders. Whoever adds or plays one holds the game's lock.

use chrono::{DateTime, Utc};
use sqlx::{FromRow, Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::Db;
use crate::moves::Seq;
use crate::record::SeatNumber;

/// A save that is waiting. Its files and report are large, and are read apart.
#[derive(FromRow)]
pub struct HeldSave {
    pub game_id: Uuid,
    pub seat: SeatNumber,
    pub held_at: DateTime<Utc>,
    pub after_seq: Seq,
    pub last_standing: Seq,
    pub dispatch: Vec<u8>,
}

/// Replaces any save that the seat had waiting.
pub async fn put(db: &mut Db, held: &HeldSave, files: &[&[u8]], report: &str) -> Result<()> {
    remove_of_seat(db, held.game_id, held.seat).await?;
    query("insert into held_saves values ($1, $2, $3, $4, $5, $6, $7, $8)")
        .bind(held.game_id)
        .bind(held.seat)
        .bind(held.held_at)
        .bind(held.after_seq)
        .bind(held.last_standing)
        .bind(&held.dispatch)
        .bind(files)
        .bind(report)
        .execute(db)
        .await
        .map(drop)
}

/// The oldest first.
pub async fn all(db: &mut Db) -> Result<Vec<HeldSave>> {
    query_as(
        "select game_id, seat, held_at, after_seq, last_standing, dispatch from held_saves order by held_at",
    )
    .fetch_all(db)
    .await
}

pub async fn of_seat(db: &mut Db, game: Uuid, seat: SeatNumber) -> Result<Option<HeldSave>> {
    let sql = "select game_id, seat, held_at, after_seq, last_standing, dispatch from held_saves
        where game_id = $1 and seat = $2";
    query_as(sql).bind(game).bind(seat).fetch_optional(db).await
}

/// `None` if it has gone or been replaced since it was read.
pub async fn files(db: &mut Db, held: &HeldSave) -> Result<Option<Vec<Vec<u8>>>> {
    let sql = "select files from held_saves where game_id = $1 and seat = $2 and dispatch = $3";
    query_scalar(sql).bind(held.game_id).bind(held.seat).bind(&held.dispatch).fetch_optional(db).await
}

pub async fn report(db: &mut Db, held: &HeldSave) -> Result<String> {
    let sql = "select report from held_saves where game_id = $1 and seat = $2";
    query_scalar(sql).bind(held.game_id).bind(held.seat).fetch_one(db).await
}

/// False if it has gone or been replaced since it was read.
pub async fn remove(db: &mut Db, held: &HeldSave) -> Result<bool> {
    let delete = query("delete from held_saves where game_id = $1 and seat = $2 and dispatch = $3");
    Ok(delete.bind(held.game_id).bind(held.seat).bind(&held.dispatch).execute(db).await?.rows_affected() == 1)
}

pub async fn remove_of_seat(db: &mut Db, game: Uuid, seat: SeatNumber) -> Result<()> {
    let delete = query("delete from held_saves where game_id = $1 and seat = $2");
    delete.bind(game).bind(seat).execute(db).await.map(drop)
}
