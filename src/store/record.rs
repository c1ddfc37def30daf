//! The append-only tables. Whoever writes to them holds the game's lock.

use anyhow::{Result, bail};
use chrono::{DateTime, Utc};
use sqlx::{query, query_as, query_scalar};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use uuid::Uuid;

use super::Db;
use crate::input::{Digest, sha256};
use crate::moves::Seq;
use crate::record::{Entry, EntryKind, Part, SeatNumber};
use crate::ruling::Side;

/// Each entry's commit is announced here, with its game's id.
pub const CHANNEL: &str = "arbiter_games";

pub async fn append(
    db: &mut Db,
    game: Uuid,
    time: DateTime<Utc>,
    by_letter: Option<SeatNumber>,
    kind: EntryKind,
) -> Result<Entry> {
    let sql = "select number, sha256 from entries where game_id = $1 order by number desc limit 1";
    let (last, previous) =
        query_as::<_, (i32, Digest)>(sql).bind(game).fetch_optional(&mut *db).await?.unzip();
    let entry = Entry { format: 1, game, number: last.unwrap_or(0) + 1, previous, time, by_letter, kind };
    let body = serde_json::to_vec(&entry)?;
    let sql = "insert into entries (game_id, number, kind, body, sha256) values ($1, $2, $3, $4, $5)
        returning pg_notify($6, game_id::text)";
    query(sql)
        .bind(game)
        .bind(entry.number)
        .bind(<&str>::from(&entry.kind))
        .bind(&body)
        .bind(sha256(&body))
        .bind(CHANNEL)
        .execute(db)
        .await?;
    Ok(entry)
}

/// `opponent` is the side that gets the forwarded files.
pub async fn index_turn(db: &mut Db, entry: i32, turn: &Part, opponent: &str) -> Result<()> {
    let statement = &turn.receipt.statement;
    let sent = turn.files.iter().map(|file| (turn.side.clone(), file.sha256.clone()));
    let forwarded = turn
        .files
        .iter()
        .filter(|file| file.role.is_forwarded())
        .map(|file| (opponent.into(), file.sha256.clone()));
    let (holders, hashes): (Vec<_>, Vec<_>) = sent.chain(forwarded).unzip();

    let sql = "with turn as (insert into turns (game_id, seq, entry, dispatch_sha256) values ($1, $2, $3, $4))
        insert into files_held (game_id, seq, side, sha256) select $1, $2, * from unnest($5, $6) on conflict do nothing";
    let insert =
        query(sql).bind(statement.game).bind(statement.seq).bind(entry).bind(&statement.dispatch_sha256);
    insert.bind(holders).bind(hashes).execute(db).await?;
    Ok(())
}

pub async fn add_blobs(db: &mut Db, game: Uuid, blobs: &[&[u8]]) -> sqlx::Result<()> {
    let sql = "insert into blobs (game_id, sha256, bytes)
               select $1, encode(sha256(bytes), 'hex'), bytes from unnest($2) as bytes on conflict do nothing";
    query(sql).bind(game).bind(blobs).execute(db).await.map(drop)
}

pub async fn blob(db: &mut Db, game: Uuid, sha256: &Digest) -> sqlx::Result<Vec<u8>> {
    query_scalar("select bytes from blobs where game_id = $1 and sha256 = $2")
        .bind(game)
        .bind(sha256)
        .fetch_one(db)
        .await
}

async fn bodies_of_turns(db: &mut Db, game: Uuid, seqs: RangeInclusive<Seq>) -> sqlx::Result<Vec<Vec<u8>>> {
    let sql = "select body from turns join entries on (entries.game_id, number) = (turns.game_id, entry)
               where turns.game_id = $1 and seq between $2 and $3 order by seq";
    query_scalar(sql).bind(game).bind(seqs.start()).bind(seqs.end()).fetch_all(db).await
}

pub async fn turns(db: &mut Db, game: Uuid, seqs: RangeInclusive<Seq>) -> Result<Vec<Part>> {
    let bodies = bodies_of_turns(db, game, seqs).await?;
    let turn = |body: &Vec<u8>| match serde_json::from_slice::<Entry>(body)?.kind {
        EntryKind::Turn(turn) => Ok(*turn),
        _ => bail!("a turn of game {game} points to an entry of another kind"),
    };
    bodies.iter().map(turn).collect()
}

/// The parts with these numbers, which are in order.
pub async fn parts(db: &mut Db, game: Uuid, seqs: &[Seq]) -> Result<Vec<Part>> {
    let Some((first, last)) = seqs.first().zip(seqs.last()) else { return Ok(Vec::new()) };
    let mut parts = turns(db, game, *first..=*last).await?;
    parts.retain(|part| seqs.contains(&part.seq()));
    Ok(parts)
}

/// Who sent a part, and when.
pub struct PartSent {
    pub seq: Seq,
    pub side: String,
    pub time: DateTime<Utc>,
}

/// Who sent each part up to `last`. This is much quicker than reading the parts whole.
pub async fn parts_sent(db: &mut Db, game: Uuid, last: Seq) -> Result<Vec<PartSent>> {
    #[derive(serde::Deserialize)]
    struct SideAndTime {
        side: String,
        time: DateTime<Utc>,
    }
    let part = |(seq, body): (Seq, &Vec<u8>)| {
        let SideAndTime { side, time } = serde_json::from_slice(body)?;
        Ok(PartSent { seq, side, time })
    };
    Seq::in_order().zip(&bodies_of_turns(db, game, Seq::FIRST..=last).await?).map(part).collect()
}

/// An entry's body, and the words that were kept out of it for the umpire.
type StoredEntry = (Vec<u8>, Option<String>);

fn with_private_words((body, words): StoredEntry) -> Result<Entry> {
    let mut entry: Entry = serde_json::from_slice(&body)?;
    if let EntryKind::Step(step) = &mut entry.kind {
        step.text = words.or(step.text.take());
    }
    Ok(entry)
}

pub async fn add_private_words(db: &mut Db, entry: &Entry, words: &str) -> sqlx::Result<()> {
    let insert = query("insert into private_words values ($1, $2, $3)").bind(entry.game).bind(entry.number);
    insert.bind(words).execute(db).await.map(drop)
}

pub async fn entries(db: &mut Db, game: Uuid) -> Result<Vec<Entry>> {
    let sql = "select body, words from entries left join private_words on (private_words.game_id, entry) = ($1, number)
        where entries.game_id = $1 order by number";
    query_as(sql).bind(game).fetch_all(db).await?.into_iter().map(with_private_words).collect()
}

/// How many entries these games have between them.
pub async fn count(db: &mut Db, games: &[Uuid]) -> sqlx::Result<i64> {
    let sql =
        "select coalesce(sum((select max(number) from entries where game_id = id)), 0) from unnest($1) as id";
    query_scalar(sql).bind(games).fetch_one(db).await
}

pub async fn blobs(db: &mut Db, game: Uuid, hashes: &[&Digest]) -> sqlx::Result<BTreeMap<Digest, Vec<u8>>> {
    let sql = "select sha256, bytes from blobs where game_id = $1 and sha256 = any($2)";
    Ok(query_as(sql).bind(game).bind(hashes).fetch_all(db).await?.into_iter().collect())
}

pub async fn turn(db: &mut Db, game: Uuid, seq: Seq) -> Result<Option<Part>> {
    Ok(turns(db, game, seq..=seq).await?.pop())
}

pub async fn seq_of_dispatch(db: &mut Db, game: Uuid, sha256: &Digest) -> sqlx::Result<Option<Seq>> {
    let sql = "select seq from turns where game_id = $1 and dispatch_sha256 = $2";
    query_scalar(sql).bind(game).bind(sha256).fetch_optional(db).await
}

/// The first turn that still stands in which `side` sent or received this file.
pub async fn seq_of_file(
    db: &mut Db,
    game: &super::games::Game,
    side: Side,
    sha256: &Digest,
) -> sqlx::Result<Option<Seq>> {
    let sql =
        "select min(seq) from files_held where game_id = $1 and side = $2 and sha256 = $3 and seq <> all($4)";
    query_scalar(sql)
        .bind(game.id)
        .bind(game.name_of(side))
        .bind(sha256)
        .bind(game.status.moves.undone())
        .fetch_one(db)
        .await
}

/// The title of another of the account's games in which its side sent or received this file.
pub async fn other_game_of_file(
    db: &mut Db,
    account: Option<Uuid>,
    game: Uuid,
    sha256: &Digest,
) -> sqlx::Result<Option<String>> {
    let sql = "select title from seats join files_held using (game_id, side) join games on id = game_id
               where account_id = $1 and game_id <> $2 and sha256 = $3 and not is_replaced limit 1";
    query_scalar(sql).bind(account).bind(game).bind(sha256).fetch_optional(db).await
}

pub async fn entry(db: &mut Db, game: Uuid, number: i32) -> Result<Entry> {
    let sql = "select body, (select words from private_words where game_id = $1 and entry = $2) from entries
        where game_id = $1 and number = $2";
    with_private_words(query_as(sql).bind(game).bind(number).fetch_one(db).await?)
}

/// The entries, byte for byte.
pub async fn bodies(db: &mut Db, game: Uuid) -> sqlx::Result<Vec<Vec<u8>>> {
    query_scalar("select body from entries where game_id = $1 order by number").bind(game).fetch_all(db).await
}

/// Stores an entry of another server's record, byte for byte.
pub async fn restore(db: &mut Db, entry: &Entry, body: &[u8]) -> sqlx::Result<()> {
    let insert = query("insert into entries values ($1, $2, $3, $4, $5)").bind(entry.game).bind(entry.number);
    insert.bind(<&str>::from(&entry.kind)).bind(body).bind(sha256(body)).execute(db).await.map(drop)
}

/// The title of the other game of a mirrored pair, if this file was passed on in it.
///
/// Both its players have held such a file, so the answer tells neither anything new.
pub async fn twin_game_of_file(db: &mut Db, game: Uuid, sha256: &Digest) -> sqlx::Result<Option<String>> {
    let sql = "select title from pairings own join pairings twin using (tournament_id, round, board)
        join games on games.id = twin.game_id
        where own.game_id = $1 and twin.game_id <> $1
            and (select count(distinct side) from files_held where game_id = twin.game_id and sha256 = $2) = 2";
    query_scalar(sql).bind(game).bind(sha256).fetch_optional(db).await
}

pub async fn entry_of_part(db: &mut Db, game: Uuid, seq: Seq) -> Result<Entry> {
    let select = query_scalar("select entry from turns where game_id = $1 and seq = $2").bind(game).bind(seq);
    let number = select.fetch_one(&mut *db).await?;
    entry(db, game, number).await
}
