//! A game's past positions. Only those that this version of the engine stored are ever read.

use sqlx::{FromRow, Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::Db;
use crate::engine::VERSION;
use crate::input::Digest;
use crate::moves::Seq;
use crate::record::EntryKind;

pub struct NewPosition {
    pub entry: i32,
    pub seq: Seq,
    /// The entry whose position it is packed against.
    pub base: Option<i32>,
    pub packed: Vec<u8>,
    pub figures: Option<String>,
}

/// A position that was packed alone, so that others can be packed against it.
#[derive(Clone, FromRow)]
pub struct Base {
    pub entry: i32,
    pub seq: Seq,
    pub packed: Vec<u8>,
}

#[derive(FromRow)]
pub struct PackedPosition {
    pub packed: Vec<u8>,
    pub packed_base: Option<Vec<u8>>,
}

/// Replaces any position that was stored for the entry.
pub async fn put(db: &mut Db, game: Uuid, position: &NewPosition) -> Result<()> {
    let sql = "insert into positions (game_id, entry, engine, seq, base, packed, figures) values ($1, $2, $3, $4, $5, $6, $7)
        on conflict (game_id, entry) do update set engine = $3, seq = $4, base = $5, packed = $6, figures = $7";
    let NewPosition { entry, seq, base, packed, figures } = position;
    let insert = query(sql).bind(game).bind(entry).bind(VERSION).bind(seq).bind(base);
    insert.bind(packed).bind(figures).execute(db).await.map(drop)
}

pub async fn latest_base(db: &mut Db, game: Uuid) -> Result<Option<Base>> {
    let sql = "select entry, seq, packed from positions where game_id = $1 and engine = $2 and base is null
        order by entry desc limit 1";
    query_as(sql).bind(game).bind(VERSION).fetch_optional(db).await
}

/// The position that stood when entry `number` was made.
pub async fn before_entry(db: &mut Db, game: Uuid, number: i32) -> Result<Option<PackedPosition>> {
    let sql = "select packed, (select packed from positions where game_id = $1 and entry = own.base) as packed_base
        from positions own where game_id = $1 and engine = $2 and entry = (
            select number from entries where game_id = $1 and number < $3 and kind = any($4) order by number desc limit 1)";
    let select = query_as(sql).bind(game).bind(VERSION).bind(number).bind(EntryKind::CHANGING_THE_POSITION);
    select.fetch_optional(db).await
}

/// The number of the first part or undo after part `seq`. With none, it is that of the game's next entry.
pub async fn entry_that_follows(db: &mut Db, game: Uuid, seq: Seq) -> Result<i32> {
    let sql = "select coalesce(
        (select number from entries where game_id = $1 and kind in ('turn', 'undone')
            and number > coalesce((select entry from turns where game_id = $1 and seq = $2), 0) order by number limit 1),
        (select max(number) + 1 from entries where game_id = $1))";
    query_scalar(sql).bind(game).bind(seq).fetch_one(db).await
}

/// The hash of the resolved book that was in force when entry `number` was made.
pub async fn book_before_entry(db: &mut Db, game: Uuid, number: i32) -> anyhow::Result<Option<Digest>> {
    let sql = "select number from entries where game_id = $1 and number < $2 and kind in ('created', 'rulebook_changed')
        order by number desc limit 1";
    let number = query_scalar(sql).bind(game).bind(number).fetch_one(&mut *db).await?;
    Ok(match super::record::entry(db, game, number).await?.kind {
        EntryKind::Created(creation) => creation.book.map(|book| book.resolved_sha256),
        EntryKind::RulebookChanged { book, .. } => Some(book.resolved_sha256),
        _ => None,
    })
}

/// The figures of each part up to `last`, with the part's number. Part 0 is the deployment.
pub async fn figures(db: &mut Db, game: Uuid, last: Seq) -> Result<Vec<(Seq, String)>> {
    let sql = "select seq, figures from positions where game_id = $1 and engine = $2 and seq <= $3 and figures is not null";
    query_as(sql).bind(game).bind(VERSION).bind(last).fetch_all(db).await
}

/// The judged games that came from an earlier release or another server. Running ones are first.
pub async fn games_to_rebuild(db: &mut Db) -> Result<Vec<Uuid>> {
    let sql = "select id from games where rulebook_sha256 is not null
            and not exists (select from positions where game_id = id and entry = 1 and engine = $1)
        order by ending is not null, moved_at desc";
    query_scalar(sql).bind(VERSION).fetch_all(db).await
}

/// Begins a transaction, and waits until no other is rebuilding this game.
///
/// It does not take the game's own lock, since whoever holds that may be waiting for the rebuild.
pub async fn begin_rebuild(db: &mut Db, game: Uuid) -> Result<()> {
    query("begin").execute(&mut *db).await?;
    query("select pg_advisory_xact_lock(hashtextextended($1::text, 0))")
        .bind(game)
        .execute(db)
        .await
        .map(drop)
}

pub async fn commit_rebuild(db: &mut Db) -> Result<()> {
    query("commit").execute(db).await.map(drop)
}
