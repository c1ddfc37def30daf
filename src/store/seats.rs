//! The seats of each game: one for each player, and one for an umpire who does not organise it.

use chrono::{DateTime, TimeDelta, Utc};
use sqlx::{FromRow, Result, query, query_as};
use uuid::Uuid;

use super::Db;
use super::accounts::Account;
use super::tournaments::EntrantId;
use crate::input::Digest;
use crate::moves::Seq;
use crate::record::SeatNumber;

#[derive(Clone, Default, FromRow)]
pub struct Seat {
    pub game_id: Uuid,
    pub number: SeatNumber,
    /// `None` for the umpire's seat.
    pub side: Option<String>,
    pub name: String,
    pub email: Option<String>,
    pub email_confirmed: bool,
    /// The operator has said that the address is right, so nobody had to confirm it.
    pub email_vouched: bool,
    pub mail_token: String,
    /// The secret that signs the links in this seat's letters.
    pub link_key: String,
    pub muted: Vec<String>,
    pub time_zone: Option<String>,
    pub invitation_sha256: Digest,
    pub account_id: Option<Uuid>,
    pub accepted_at: Option<DateTime<Utc>>,
    /// The fingerprint of the key with which the invitation was accepted.
    pub accepted_key: Option<String>,
    pub accepted_signed_in: bool,
    pub retries: i32,
    pub is_replaced: bool,
    /// The seat that it is a substitute for.
    pub replaces: Option<SeatNumber>,
    pub seen_seq: Seq,
    /// The tournament's entrant whose result it counts for.
    pub entrant: Option<i32>,
    /// A twin is a second seat for a player who has lost his account. This is the number of his first seat.
    pub twin_of: Option<SeatNumber>,
    /// When its invitation lapses.
    pub expires_at: Option<DateTime<Utc>>,
}

impl Seat {
    /// Whether the account that takes it has another address than the one invited, which may then be someone else's.
    pub fn is_held_from_elsewhere(&self, account: Option<&Account>) -> bool {
        let own = account.and_then(|account| account.email.as_ref());
        own.is_some_and(|own| self.email.as_ref().is_none_or(|invited| !invited.eq_ignore_ascii_case(own)))
    }
}

/// Returns the seat as stored, with the mail token that Postgres gave it.
pub async fn create(db: &mut Db, seat: &Seat) -> Result<Seat> {
    let sql = "insert into seats (game_id, number, side, name, email, email_confirmed, email_vouched, invitation_sha256,
        twin_of, expires_at, replaces, entrant) values ($1, $2, $3, $4, $5, $6, $6, $7, $8, $9, $10, $11) returning *";
    let insert = query_as(sql)
        .bind(seat.game_id)
        .bind(seat.number)
        .bind(&seat.side)
        .bind(&seat.name)
        .bind(&seat.email);
    insert
        .bind(seat.email_confirmed)
        .bind(&seat.invitation_sha256)
        .bind(seat.twin_of)
        .bind(seat.expires_at)
        .bind(seat.replaces)
        .bind(seat.entrant)
        .fetch_one(db)
        .await
}

pub async fn by_mail_token(db: &mut Db, token: &str) -> Result<Option<Seat>> {
    query_as("select * from seats where mail_token = $1 and not is_replaced")
        .bind(token.replace('\0', ""))
        .fetch_optional(db)
        .await
}

pub async fn save_mail(db: &mut Db, seat: &Seat) -> Result<()> {
    let sql = "update seats set email_confirmed = $3, muted = $4, time_zone = $5 where game_id = $1 and number = $2";
    let update = query(sql).bind(seat.game_id).bind(seat.number).bind(seat.email_confirmed);
    update.bind(&seat.muted).bind(&seat.time_zone).execute(db).await.map(drop)
}

pub async fn of_games(db: &mut Db, games: &[Uuid]) -> Result<Vec<Seat>> {
    query_as("select * from seats where game_id = any($1) order by game_id, number")
        .bind(games)
        .fetch_all(db)
        .await
}

pub async fn invited_by(db: &mut Db, invitation_sha256: &Digest) -> Result<Option<Seat>> {
    query_as("select * from seats where invitation_sha256 = $1 and not is_replaced")
        .bind(invitation_sha256)
        .fetch_optional(db)
        .await
}

pub async fn save_acceptance(db: &mut Db, seat: &Seat) -> Result<()> {
    let sql = "update seats set account_id = $3, accepted_at = $4, accepted_key = $5, accepted_signed_in = $6, retries = $7
               where game_id = $1 and number = $2";
    query(sql)
        .bind(seat.game_id)
        .bind(seat.number)
        .bind(seat.account_id)
        .bind(seat.accepted_at)
        .bind(&seat.accepted_key)
        .bind(seat.accepted_signed_in)
        .bind(seat.retries)
        .execute(db)
        .await
        .map(drop)
}

/// The side's seat for which this key now signs.
pub async fn signed_for(db: &mut Db, game: Uuid, side: &str, fingerprint: &str) -> Result<Option<Seat>> {
    let sql = "select seats.* from seats join keys using (account_id)
               where game_id = $1 and side = $2 and fingerprint = $3 and retired_at is null and not is_replaced order by number limit 1";
    query_as(sql).bind(game).bind(side).bind(fingerprint).fetch_optional(db).await
}

pub async fn reissue(db: &mut Db, seat: &Seat, invitation_sha256: &Digest) -> Result<()> {
    let sql = "update seats set invitation_sha256 = $3 where game_id = $1 and number = $2";
    query(sql).bind(seat.game_id).bind(seat.number).bind(invitation_sha256).execute(db).await.map(drop)
}

/// Whether two accounts have seats in one game.
pub async fn share_a_game(db: &mut Db, first: Uuid, second: Uuid) -> Result<bool> {
    let sql = "select exists (select from seats a join seats b using (game_id)
        where a.account_id = $1 and b.account_id = $2)";
    sqlx::query_scalar(sql).bind(first).bind(second).fetch_one(db).await
}

/// Marks a seat as replaced, and its twins too.
pub async fn close(db: &mut Db, game: Uuid, number: SeatNumber) -> Result<()> {
    query("update seats set is_replaced = true where game_id = $1 and $2 in (number, twin_of)")
        .bind(game)
        .bind(number)
        .execute(db)
        .await
        .map(drop)
}

/// Notes that the seat has seen part `seq`, which its sender then cannot withdraw.
pub async fn note_seen(db: &mut Db, seat: &Seat, seq: Seq) -> Result<()> {
    let sql = "update seats set seen_seq = $3 where game_id = $1 and number = $2 and seen_seq < $3";
    query(sql).bind(seat.game_id).bind(seat.number).bind(seq).execute(db).await.map(drop)
}

/// Notes that the seat is being mailed a fresh link. Returns false if it had one within `pause`, and no move has come since.
pub async fn note_renewal(
    db: &mut Db,
    seat: &Seat,
    seq: Seq,
    now: DateTime<Utc>,
    pause: TimeDelta,
) -> Result<bool> {
    let sql =
        "update seats set link_renewed_seq = $3, link_renewed_at = $4 where game_id = $1 and number = $2
        and (link_renewed_at is null or link_renewed_at <= $5 or link_renewed_seq < $3)";
    let update = query(sql).bind(seat.game_id).bind(seat.number).bind(seq).bind(now).bind(now - pause);
    Ok(update.execute(db).await?.rows_affected() == 1)
}

/// Whether this key has ever signed for a seat in the game that is not on this seat's side.
pub async fn key_has_other_part(db: &mut Db, seat: &Seat, fingerprint: &str) -> Result<bool> {
    let sql = "select exists (select from seats join keys using (account_id) where game_id = $1 and side is distinct from $2 and fingerprint = $3)";
    sqlx::query_scalar(sql).bind(seat.game_id).bind(&seat.side).bind(fingerprint).fetch_one(db).await
}

/// Notes that every seat of a game has seen part `seq`.
pub async fn note_seen_by_all(db: &mut Db, game: Uuid, seq: Seq) -> Result<()> {
    query("update seats set seen_seq = $2 where game_id = $1")
        .bind(game)
        .bind(seq)
        .execute(db)
        .await
        .map(drop)
}

/// The known addresses at these domains: those that are confirmed, or invited to a running game.
pub async fn addresses_at(db: &mut Db, domains: &[String]) -> Result<Vec<String>> {
    let sql = "select email from (
            select email from accounts where email_confirmed
            union select email from seats join games on id = game_id where email_confirmed or ending is null
        ) known where lower(split_part(email, '@', 2)) = any($1)";
    sqlx::query_scalar(sql).bind(domains).fetch_all(db).await
}

/// An entrant's seat in each of his running games, in the order in which games are locked.
pub async fn of_entrant(db: &mut Db, entrant: EntrantId) -> Result<Vec<Seat>> {
    let sql = "select seats.* from seats join games on id = game_id
        where tournament_id = $1 and entrant = $2 and ending is null and not is_replaced order by game_id";
    query_as(sql).bind(entrant.tournament).bind(entrant.number).fetch_all(db).await
}

/// Cancels all of an entrant's invitations that have not been used.
pub async fn void_invitations(db: &mut Db, entrant: EntrantId) -> Result<()> {
    let sql =
        "with own as (update entrants set invitation_sha256 = null where tournament_id = $1 and number = $2)
        update seats set invitation_sha256 = gen_random_uuid() from games
        where id = game_id and tournament_id = $1 and entrant = $2 and account_id is null";
    query(sql).bind(entrant.tournament).bind(entrant.number).execute(db).await.map(drop)
}

/// Changes the mail token too, so that whoever read the old address's mail can do nothing with it.
pub async fn change_address(db: &mut Db, seat: &Seat, email: Option<&str>) -> Result<Seat> {
    let sql =
        "update seats set email = $3, email_confirmed = false, email_vouched = false, mail_token = default
        where game_id = $1 and number = $2 returning *";
    query_as(sql).bind(seat.game_id).bind(seat.number).bind(email).fetch_one(db).await
}

pub async fn rename(db: &mut Db, entrant: EntrantId, old: &str, new: &str) -> Result<()> {
    let sql = "update seats set name = $4 from games
        where id = game_id and tournament_id = $1 and entrant = $2 and name = $3";
    query(sql).bind(entrant.tournament).bind(entrant.number).bind(old).bind(new).execute(db).await.map(drop)
}

/// A key that signs for a player's seat from an account that he has lost.
#[derive(FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct LostKey {
    pub fingerprint: String,
    /// What he called the device.
    pub name: Option<String>,
    /// The running games in which it still signs.
    pub games: Vec<Uuid>,
}

/// The keys of the accounts that held this account's seats, before an umpire's link let it in.
pub async fn lost_keys(db: &mut Db, account: Uuid) -> Result<Vec<LostKey>> {
    let sql = "select fingerprint, min(keys.name) as name, array_agg(distinct own.game_id) as games
        from seats own join games on id = own.game_id
        join seats lost on lost.game_id = own.game_id and own.twin_of in (lost.number, lost.twin_of)
        join keys on keys.account_id = lost.account_id
        where own.account_id = $1 and lost.account_id <> $1 and lost.number < own.number
            and own.side is not null and not own.is_replaced and ending is null and retired_at is null
        group by fingerprint order by fingerprint";
    query_as(sql).bind(account).fetch_all(db).await
}

/// Before the first move a seat shows only the scenario, so its holder may still umpire once he has given it up.
pub async fn release_if_unplayed(db: &mut Db, seat: &Seat) -> Result<()> {
    let sql = "update seats set account_id = null from games where id = $1 and game_id = $1 and number = $2 and seq = 0";
    query(sql).bind(seat.game_id).bind(seat.number).execute(db).await.map(drop)
}

/// What a turn needs to know of its game before it takes the lock.
#[derive(FromRow)]
pub struct Sender {
    /// Absent for a key that does not sign for the side, and for a seat with no account.
    pub account_id: Option<Uuid>,
    pub scenario_sha256: Option<Digest>,
    pub rulebook_sha256: Option<Digest>,
}

pub async fn sender(
    db: &mut Db,
    game: Uuid,
    side: &str,
    fingerprint: Option<&str>,
) -> Result<Option<Sender>> {
    let sql = "select scenario_sha256, rulebook_sha256, (select account_id from seats join keys using (account_id)
        where game_id = $1 and side = $2 and fingerprint = $3 and retired_at is null and not is_replaced limit 1)
        from games where id = $1";
    query_as(sql).bind(game).bind(side).bind(fingerprint).fetch_optional(db).await
}
