//! What the last audit of each game found.

use sqlx::{Result, query, query_scalar};
use uuid::Uuid;

use super::Db;
use crate::engine::VERSION;

/// A hash that changes with any write to the game's entries or files, even one made by hand.
///
/// Postgres gives a row a new `xmin` whenever it is written, so no file has to be read.
pub async fn record_version(db: &mut Db, game: Uuid) -> Result<String> {
    let sql = "select encode(sha256(convert_to(concat(
        (select string_agg(number || ' ' || xmin, ' ' order by number) from entries where game_id = $1), '/',
        (select string_agg(sha256 || ' ' || xmin, ' ' order by sha256) from blobs where game_id = $1)), 'UTF8')), 'hex')";
    query_scalar(sql).bind(game).fetch_one(db).await
}

/// JSON, if this engine has audited this version of the record.
pub async fn get(db: &mut Db, game: Uuid, record_version: &str) -> Result<Option<String>> {
    let sql = "select verdict from verdicts where game_id = $1 and engine = $2 and record_version = $3";
    query_scalar(sql).bind(game).bind(VERSION).bind(record_version).fetch_optional(db).await
}

pub async fn put(db: &mut Db, game: Uuid, record_version: &str, verdict: &str) -> Result<()> {
    let sql = "insert into verdicts (game_id, engine, record_version, verdict) values ($1, $2, $3, $4)
        on conflict (game_id) do update set engine = $2, record_version = $3, verdict = $4";
    query(sql).bind(game).bind(VERSION).bind(record_version).bind(verdict).execute(db).await.map(drop)
}
