//! Tournaments, with their staff, entrants, pairings and adjustments.

use sqlx::{FromRow, Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::Db;
use crate::input::Digest;
use crate::record::SeatNumber;
use crate::tournament::Rules;

#[derive(FromRow)]
pub struct Tournament {
    pub id: Uuid,
    pub organiser_id: Uuid,
    pub title: String,
    #[sqlx(json)]
    pub rules: Rules,
    pub rounds: i32,
}

#[derive(Clone, FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct Entrant {
    /// The entrant's number, which is also his seed.
    pub number: i32,
    pub name: String,
    /// This and `account` are shown to the staff only.
    pub email: Option<String>,
    #[sqlx(rename = "account_id")]
    pub account: Option<Uuid>,
    pub withdrawn: bool,
}

#[derive(FromRow)]
pub struct Pairing {
    pub round: i32,
    pub board: i32,
    pub leg: i32,
    pub first: i32,
    pub second: Option<i32>,
    pub game_id: Option<Uuid>,
    /// Who had the bye, if he has since been replaced.
    pub former_name: Option<String>,
}

pub async fn create(db: &mut Db, event: &Tournament, template: &str) -> Result<()> {
    let insert = query(
        "insert into tournaments (id, organiser_id, title, rules, template) values ($1, $2, $3, $4, $5)",
    );
    insert
        .bind(event.id)
        .bind(event.organiser_id)
        .bind(&event.title)
        .bind(super::games::json_text(&event.rules)?)
        .bind(template)
        .execute(db)
        .await
        .map(drop)
}

pub async fn get(db: &mut Db, id: Uuid) -> Result<Option<Tournament>> {
    query_as("select id, organiser_id, title, rules::json, rounds from tournaments where id = $1")
        .bind(id)
        .fetch_optional(db)
        .await
}

pub async fn lock(db: &mut Db, id: Uuid) -> Result<()> {
    query("select from tournaments where id = $1 for no key update").bind(id).execute(db).await.map(drop)
}

pub async fn template(db: &mut Db, id: Uuid) -> Result<String> {
    query_scalar("select template from tournaments where id = $1").bind(id).fetch_one(db).await
}

/// The id and title of each tournament that the account runs or plays in, the newest first.
pub async fn of_account(db: &mut Db, account: Uuid) -> Result<Vec<(Uuid, String)>> {
    let sql = "select id, title from tournaments where id in (select tournament_id from staff where account_id = $1 and is_active
        union select tournament_id from entrants where account_id = $1
        union select tournament_id from games join seats on game_id = id where account_id = $1 and not is_replaced) order by created_at desc";
    query_as(sql).bind(account).fetch_all(db).await
}

#[derive(FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct PublicTournament {
    pub id: Uuid,
    pub title: String,
    #[sqlx(json)]
    pub rules: Rules,
    pub rounds: i32,
    /// The number of entrants.
    pub entrants: i64,
}

/// The newest first.
pub async fn public(db: &mut Db, skip: i64, most: i64) -> Result<Vec<PublicTournament>> {
    let sql = "select id, title, rules::json, rounds, (select count(*) from entrants where tournament_id = id) as entrants
        from tournaments where (rules::json ->> 'public')::boolean order by created_at desc, id offset $1 limit $2";
    query_as(sql).bind(skip).bind(most).fetch_all(db).await
}

pub async fn set_staff(db: &mut Db, id: Uuid, account: Uuid, is_active: bool) -> Result<()> {
    let sql = "insert into staff values ($1, $2, $3) on conflict (account_id, tournament_id) do update set is_active = $3";
    query(sql).bind(id).bind(account).bind(is_active).execute(db).await.map(drop)
}

/// For each organiser or deputy: his account, his name, and whether he still serves.
pub async fn staff(db: &mut Db, id: Uuid) -> Result<Vec<(Uuid, String, bool)>> {
    query_as("select id, name, is_active from staff join accounts on id = account_id where tournament_id = $1 order by name").bind(id).fetch_all(db).await
}

pub async fn entrants(db: &mut Db, id: Uuid) -> Result<Vec<Entrant>> {
    query_as("select * from entrants where tournament_id = $1 order by number").bind(id).fetch_all(db).await
}

pub async fn save_entrant(db: &mut Db, id: Uuid, entrant: &Entrant) -> Result<()> {
    let sql = "insert into entrants values ($1, $2, $3, $4, $5, $6)
        on conflict (tournament_id, number) do update set name = $3, email = $4, account_id = $5, withdrawn = $6";
    query(sql)
        .bind(id)
        .bind(entrant.number)
        .bind(&entrant.name)
        .bind(&entrant.email)
        .bind(entrant.account)
        .bind(entrant.withdrawn)
        .execute(db)
        .await
        .map(drop)
}

/// One entrant of one tournament.
#[derive(Clone, Copy, FromRow)]
pub struct EntrantId {
    pub tournament: Uuid,
    pub number: i32,
}

pub async fn entrant(db: &mut Db, id: EntrantId) -> Result<Entrant> {
    let sql = "select * from entrants where tournament_id = $1 and number = $2";
    query_as(sql).bind(id.tournament).bind(id.number).fetch_one(db).await
}

/// An entrant who has an invitation of his own, apart from any seat's.
#[derive(FromRow)]
pub struct Invited {
    #[sqlx(flatten)]
    pub entrant: EntrantId,
    pub mail_token: String,
}

pub async fn invited_by(db: &mut Db, invitation_sha256: &Digest) -> Result<Option<Invited>> {
    let sql =
        "select tournament_id as tournament, number, mail_token from entrants where invitation_sha256 = $1";
    query_as(sql).bind(invitation_sha256).fetch_optional(db).await
}

pub async fn invite(db: &mut Db, id: EntrantId, invitation_sha256: &Digest, mail_token: &str) -> Result<()> {
    let sql = "update entrants set invitation_sha256 = $3, mail_token = $4 where tournament_id = $1 and number = $2";
    query(sql)
        .bind(id.tournament)
        .bind(id.number)
        .bind(invitation_sha256)
        .bind(mail_token)
        .execute(db)
        .await
        .map(drop)
}

/// Keeps a replaced entrant's name on the byes that were his.
pub async fn name_byes(db: &mut Db, id: EntrantId, name: &str) -> Result<()> {
    let sql = "update pairings set former_name = $3
        where tournament_id = $1 and first = $2 and second is null and former_name is null";
    query(sql).bind(id.tournament).bind(id.number).bind(name).execute(db).await.map(drop)
}

pub async fn round_of_game(db: &mut Db, id: Uuid, game: Uuid) -> Result<Option<i32>> {
    let sql = "select round from pairings where tournament_id = $1 and game_id = $2";
    query_scalar(sql).bind(id).bind(game).fetch_optional(db).await
}

/// The entrant whose result this seat counts for. A twin counts as the seat that it was opened for.
pub async fn entrant_of_seat(db: &mut Db, game: Uuid, seat: SeatNumber) -> Result<Option<EntrantId>> {
    let sql = "select tournament_id as tournament, original.entrant as number
        from seats own join games on id = own.game_id
        join seats original on (original.game_id, original.number) = (own.game_id, coalesce(own.twin_of, own.number))
        where own.game_id = $1 and own.number = $2 and tournament_id is not null and original.entrant is not null";
    query_as(sql).bind(game).bind(seat).fetch_optional(db).await
}

/// Notes the name and address that an entrant is about to lose.
pub async fn add_former(db: &mut Db, id: Uuid, entrant: &Entrant) -> Result<()> {
    let insert = query("insert into former_entries values ($1, $2, $3, $4)").bind(id).bind(entrant.number);
    insert.bind(&entrant.name).bind(&entrant.email).execute(db).await.map(drop)
}

/// The names and addresses that entrants have had before.
pub async fn former(db: &mut Db, id: Uuid) -> Result<Vec<(String, Option<String>)>> {
    query_as("select name, email from former_entries where tournament_id = $1").bind(id).fetch_all(db).await
}

pub async fn save_rules(db: &mut Db, id: Uuid, rules: &Rules) -> Result<()> {
    let update = query("update tournaments set rules = $2 where id = $1").bind(id);
    update.bind(super::games::json_text(rules)?).execute(db).await.map(drop)
}

/// Removes a round's pairings. Its games stay, but are no longer part of the tournament.
pub async fn remove_round(db: &mut Db, id: Uuid, round: i32) -> Result<()> {
    let sql =
        "with removed as (delete from pairings where tournament_id = $1 and round = $2 returning game_id),
        loosed as (update games set tournament_id = null where id in (select game_id from removed))
        update tournaments set rounds = $2 - 1 where id = $1";
    query(sql).bind(id).bind(round).execute(db).await.map(drop)
}

pub async fn pairings(db: &mut Db, id: Uuid) -> Result<Vec<Pairing>> {
    query_as("select * from pairings where tournament_id = $1 order by round, board, leg")
        .bind(id)
        .fetch_all(db)
        .await
}

pub async fn add_pairing(db: &mut Db, id: Uuid, pairing: &Pairing) -> Result<()> {
    let sql = "with counted as (update tournaments set rounds = $2 where id = $1) insert into pairings values ($1, $2, $3, $4, $5, $6, $7)";
    let insert = query(sql).bind(id).bind(pairing.round).bind(pairing.board).bind(pairing.leg);
    insert.bind(pairing.first).bind(pairing.second).bind(pairing.game_id).execute(db).await.map(drop)
}

pub async fn adjustments(db: &mut Db, id: Uuid) -> Result<Vec<(i32, i32, String)>> {
    query_as("select entrant, points, reason from adjustments where tournament_id = $1 order by id")
        .bind(id)
        .fetch_all(db)
        .await
}

pub async fn adjust(
    db: &mut Db,
    id: Uuid,
    (entrant, points, reason): (i32, i32, String),
    by: Uuid,
) -> Result<()> {
    let sql = "insert into adjustments (tournament_id, entrant, points, reason, account_id) values ($1, $2, $3, $4, $5)";
    query(sql).bind(id).bind(entrant).bind(points).bind(reason).bind(by).execute(db).await.map(drop)
}

pub async fn save_template(db: &mut Db, id: Uuid, template: &str) -> Result<()> {
    query("update tournaments set template = $2 where id = $1")
        .bind(id)
        .bind(template)
        .execute(db)
        .await
        .map(drop)
}
