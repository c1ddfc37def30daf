//! Tables that two players set up together. Each has three parts with a key each: the ground, and the two armies.

use chrono::{DateTime, Utc};
use sqlx::{Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::Db;
use crate::input::Digest;

/// An account keeps only this many of its latest set-ups.
const KEPT: i64 = 20;

/// Each part is its key's hash and its JSON.
pub async fn add(db: &mut Db, owner: Uuid, parts: [(Digest, String); 3], now: DateTime<Utc>) -> Result<()> {
    let sql = "delete from setups where id in (select id from setups where owner = $1 and part = 0 order by made_at desc offset $2)";
    query(sql).bind(owner).bind(KEPT - 1).execute(&mut *db).await?;
    let id = Uuid::new_v4();
    for (part, (key_sha256, json)) in (0_i16..).zip(parts) {
        query(
            "insert into setups (id, part, owner, key_sha256, json, made_at) values ($1, $2, $3, $4, $5, $6)",
        )
        .bind(id)
        .bind(part)
        .bind(owner)
        .bind(key_sha256)
        .bind(json)
        .bind(now)
        .execute(&mut *db)
        .await?;
    }
    Ok(())
}

/// The set-up and the part that a key is for.
pub async fn opened_by(db: &mut Db, key_sha256: &Digest) -> Result<Option<(Uuid, i16)>> {
    query_as("select id, part from setups where key_sha256 = $1").bind(key_sha256).fetch_optional(db).await
}

/// Until the transaction ends, nobody else changes any part.
pub async fn lock(db: &mut Db, id: Uuid) -> Result<()> {
    query("select 1 from setups where id = $1 and part = 0 for update").bind(id).execute(db).await.map(drop)
}

pub async fn parts(db: &mut Db, id: Uuid) -> Result<Vec<String>> {
    query_scalar("select json from setups where id = $1 order by part").bind(id).fetch_all(db).await
}

pub async fn replace(db: &mut Db, id: Uuid, part: i16, json: &str) -> Result<()> {
    let sql = "update setups set json = $3 where id = $1 and part = $2";
    query(sql).bind(id).bind(part).bind(json).execute(db).await.map(drop)
}
