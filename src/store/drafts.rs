//! The files that teammates pass to one another before their side sends its move.

use chrono::{DateTime, Utc};
use sqlx::{FromRow, Result, query_as, query_scalar};
use uuid::Uuid;

use super::Db;
use crate::record::SeatNumber;

/// A side keeps only this many of its latest drafts.
const KEPT: i64 = 20;

#[derive(FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct Draft {
    pub id: i64,
    pub player: String,
    pub name: String,
    pub saved_at: DateTime<Utc>,
}

pub async fn add(
    db: &mut Db,
    game: Uuid,
    (side, seat): (&str, SeatNumber),
    (name, bytes): (&str, &[u8]),
    now: DateTime<Utc>,
) -> Result<i64> {
    let sql = "with dropped as (delete from drafts where id in (select id from drafts where game_id = $1 and side = $2 order by id desc offset $7))
        insert into drafts (game_id, side, seat, name, bytes, saved_at) values ($1, $2, $3, $4, $5, $6) returning id";
    query_scalar(sql)
        .bind(game)
        .bind(side)
        .bind(seat)
        .bind(name)
        .bind(bytes)
        .bind(now)
        .bind(KEPT - 1)
        .fetch_one(db)
        .await
}

/// The newest first.
pub async fn of_side(db: &mut Db, game: Uuid, side: &str) -> Result<Vec<Draft>> {
    let sql = "select id, seats.name as player, drafts.name, saved_at from drafts join seats on (seats.game_id, number) = (drafts.game_id, seat)
        where drafts.game_id = $1 and drafts.side = $2 order by id desc";
    query_as(sql).bind(game).bind(side).fetch_all(db).await
}

pub async fn get(db: &mut Db, game: Uuid, side: &str, id: i64) -> Result<Option<(String, Vec<u8>)>> {
    query_as("select name, bytes from drafts where game_id = $1 and side = $2 and id = $3")
        .bind(game)
        .bind(side)
        .bind(id)
        .fetch_optional(db)
        .await
}
