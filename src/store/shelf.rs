//! The game's own files, and what was read from each scenario among them.

use chrono::NaiveDateTime;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx::{FromRow, Result, query, query_as, query_scalar};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Db;

/// What a member chooses a battle by.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct BattleSummary {
    pub title: String,
    #[schema(value_type = String)]
    pub start: NaiveDateTime,
    pub turns: u32,
    /// How many of them are at night. With no `.pdt` that is a guess.
    pub night_turns: u32,
    /// In hexes.
    pub width: i32,
    pub height: i32,
    /// In the order of play.
    #[schema(value_type = Vec<String>)]
    pub sides: [String; 2],
    /// Each side's counters, with those that arrive later.
    #[schema(value_type = Vec<usize>)]
    pub units: [usize; 2],
    /// The map or parameter file that it names, if the shelf does not have it.
    pub lacks: Vec<String>,
}

#[derive(Clone, FromRow, Serialize, ToSchema)]
pub struct ShelvedBattle {
    pub id: Uuid,
    /// The title of the game that it came with.
    pub collection: String,
    pub file: String,
    #[sqlx(json)]
    #[serde(flatten)]
    pub summary: BattleSummary,
}

#[derive(FromRow, Serialize, ToSchema)]
pub struct FaultyBattle {
    pub id: Uuid,
    pub collection: String,
    pub file: String,
    pub fault: String,
}

#[derive(FromRow)]
pub struct UnreadBattle {
    pub id: Uuid,
    pub collection: String,
    pub file: String,
    pub changes: i32,
}

/// What came of reading a scenario.
pub enum Reading {
    Sound { summary: BattleSummary, picture: Vec<u8> },
    Faulty(String),
}

/// Every battle that names the file must then be read again, unless the shelf had it already.
pub async fn put_file(db: &mut Db, collection: &str, key: &str, bytes: &[u8]) -> Result<()> {
    let sql = "with changed as (
            insert into shelf_files (collection, key, bytes) values ($1, $2, $3)
            on conflict (collection, key) do update set bytes = $3 where shelf_files.bytes <> $3 returning 1
        ) update battles set changes = changes + 1
        where collection = $1 and (key = $2 or $2 = any(uses) or changes <> changes_read) and exists (select from changed)";
    query(sql).bind(collection).bind(key).bind(bytes).execute(db).await.map(drop)
}

pub async fn file(db: &mut Db, collection: &str, key: &str) -> Result<Option<Vec<u8>>> {
    let sql = "select bytes from shelf_files where collection = $1 and key = $2";
    query_scalar(sql).bind(collection).bind(key).fetch_optional(db).await
}

pub async fn add_battle(db: &mut Db, collection: &str, key: &str, file: &str) -> Result<()> {
    let sql = "insert into battles (collection, key, file) values ($1, $2, $3) on conflict do nothing";
    query(sql).bind(collection).bind(key).bind(file).execute(db).await.map(drop)
}

pub async fn collections(db: &mut Db) -> Result<Vec<String>> {
    query_scalar("select distinct collection from shelf_files order by 1").fetch_all(db).await
}

pub async fn next_unread(db: &mut Db) -> Result<Option<UnreadBattle>> {
    let sql = "select id, collection, file, changes from battles where changes <> changes_read order by key limit 1";
    query_as(sql).fetch_optional(db).await
}

pub async fn count_unread(db: &mut Db) -> Result<i64> {
    query_scalar("select count(*) from battles where changes <> changes_read").fetch_one(db).await
}

/// If its files have changed meanwhile, it is still unread.
pub async fn save_reading(
    db: &mut Db,
    battle: &UnreadBattle,
    uses: &[String],
    reading: Reading,
) -> Result<()> {
    let (summary, picture, fault) = match reading {
        Reading::Sound { summary, picture } => (Some(Json(summary)), Some(picture), None),
        Reading::Faulty(fault) => (None, None, Some(fault)),
    };
    query("update battles set changes_read = $2, uses = $3, summary = $4, picture = $5, fault = $6 where id = $1")
        .bind(battle.id)
        .bind(battle.changes)
        .bind(uses)
        .bind(summary)
        .bind(picture)
        .bind(fault)
        .execute(db)
        .await
        .map(drop)
}

/// Those that can be played.
pub async fn battles(db: &mut Db) -> Result<Vec<ShelvedBattle>> {
    let sql = "select id, collection, file, summary from battles where summary is not null order by collection, key";
    query_as(sql).fetch_all(db).await
}

/// If it can be played.
pub async fn battle(db: &mut Db, id: Uuid) -> Result<Option<ShelvedBattle>> {
    let sql = "select id, collection, file, summary from battles where id = $1 and summary is not null";
    query_as(sql).bind(id).fetch_optional(db).await
}

pub async fn faulty(db: &mut Db) -> Result<Vec<FaultyBattle>> {
    let sql =
        "select id, collection, file, fault from battles where fault is not null order by collection, key";
    query_as(sql).fetch_all(db).await
}

pub async fn picture(db: &mut Db, id: Uuid) -> Result<Option<Vec<u8>>> {
    let sql = "select picture from battles where id = $1 and picture is not null";
    query_scalar(sql).bind(id).fetch_optional(db).await
}

/// With its scenario and its challenges.
pub async fn remove_battle(db: &mut Db, id: Uuid) -> Result<()> {
    let sql = "delete from shelf_files where (collection, key) = (select collection, key from battles where id = $1)";
    query(sql).bind(id).execute(db).await.map(drop)
}

pub async fn remove_collection(db: &mut Db, collection: &str) -> Result<()> {
    let sql = "with flags as (delete from shelf_flags where collection = $1) delete from shelf_files where collection = $1";
    query(sql).bind(collection).execute(db).await.map(drop)
}

/// Each flag's collection, bit and meaning.
pub async fn flags(db: &mut Db) -> Result<Vec<(String, i16, String)>> {
    query_as("select collection, bit, means from shelf_flags order by 1, 2").fetch_all(db).await
}

pub async fn set_flag(db: &mut Db, collection: &str, bit: u8, means: &str) -> Result<()> {
    let sql =
        "insert into shelf_flags values ($1, $2, $3) on conflict (collection, bit) do update set means = $3";
    query(sql).bind(collection).bind(i16::from(bit)).bind(means).execute(db).await.map(drop)
}

pub async fn remove_flag(db: &mut Db, collection: &str, bit: u8) -> Result<()> {
    let delete = query("delete from shelf_flags where collection = $1 and bit = $2");
    delete.bind(collection).bind(i16::from(bit)).execute(db).await.map(drop)
}

pub async fn collections_with(db: &mut Db, key: &str) -> Result<Vec<String>> {
    query_scalar("select collection from shelf_files where key = $1 order by 1").bind(key).fetch_all(db).await
}
