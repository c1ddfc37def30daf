//! What players write to each other, and what tells their words from ours.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use sqlx::{FromRow, Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::Db;
use super::seats::Seat;
use crate::input::Digest;
use crate::record::SeatNumber;

#[derive(FromRow)]
pub struct Message {
    pub seat: SeatNumber,
    pub words: String,
    pub written_at: DateTime<Utc>,
}

/// A team player's last mail that did not go to the other side.
#[derive(FromRow)]
pub struct UndecidedMail {
    /// Its files are a move only at this head.
    pub head: Digest,
    pub drafts: Vec<i64>,
    /// What the other side would read.
    pub note: Option<String>,
    /// What the team would read.
    pub team_words: Option<String>,
}

/// `mail` is the hash of the mail that held the words. Returns false if that mail has been passed on before.
pub async fn add(
    db: &mut Db,
    seat: &Seat,
    words: &str,
    mail: Option<&str>,
    now: DateTime<Utc>,
) -> Result<bool> {
    let sql =
        "insert into messages (game_id, seat, words, mail_sha256, written_at) values ($1, $2, $3, $4, $5)
        on conflict do nothing";
    let insert = query(sql).bind(seat.game_id).bind(seat.number).bind(words).bind(mail).bind(now);
    Ok(insert.execute(db).await?.rows_affected() > 0)
}

/// The oldest first.
pub async fn of_game(db: &mut Db, game: Uuid) -> Result<Vec<Message>> {
    query_as("select * from messages where game_id = $1 order by id").bind(game).fetch_all(db).await
}

pub async fn count_since(db: &mut Db, seat: &Seat, since: DateTime<Utc>) -> Result<i64> {
    let sql = "select count(*) from messages where game_id = $1 and seat = $2 and written_at > $3";
    query_scalar(sql).bind(seat.game_id).bind(seat.number).bind(since).fetch_one(db).await
}

/// Notes the hashes of a letter's phrases. They are inserted in order, so that two senders cannot deadlock.
pub async fn note_sent(db: &mut Db, phrases: BTreeSet<i64>, now: DateTime<Utc>) -> Result<()> {
    let sql = "insert into sent_phrases select unnest($1::bigint[]), date_trunc('month', $2) on conflict do nothing";
    query(sql).bind(Vec::from_iter(phrases)).bind(now).execute(db).await.map(drop)
}

pub async fn sent_among(db: &mut Db, phrases: &[i64]) -> Result<BTreeSet<i64>> {
    let sql = "select hash from sent_phrases where hash = any($1)";
    Ok(query_scalar(sql).bind(phrases).fetch_all(db).await?.into_iter().collect())
}

pub async fn keep_undecided(db: &mut Db, seat: &Seat, mail: &UndecidedMail) -> Result<()> {
    let sql = "insert into undecided_mail values ($1, $2, $3, $4, $5, $6)
        on conflict (game_id, seat) do update set head = $3, drafts = $4, note = $5, team_words = $6";
    let insert = query(sql).bind(seat.game_id).bind(seat.number).bind(&mail.head).bind(&mail.drafts);
    insert.bind(&mail.note).bind(&mail.team_words).execute(db).await.map(drop)
}

pub async fn undecided(db: &mut Db, seat: &Seat) -> Result<Option<UndecidedMail>> {
    let sql = "select * from undecided_mail where game_id = $1 and seat = $2";
    query_as(sql).bind(seat.game_id).bind(seat.number).fetch_optional(db).await
}

pub async fn forget_undecided(db: &mut Db, seat: &Seat) -> Result<()> {
    let sql = "delete from undecided_mail where game_id = $1 and seat = $2";
    query(sql).bind(seat.game_id).bind(seat.number).execute(db).await.map(drop)
}
