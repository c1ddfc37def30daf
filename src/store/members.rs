//! Accounts, as the club knows them.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, FromRow, Result, query, query_as, query_scalar};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Db;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Membership {
    /// He came by a game's invitation, or signed up. He has his own games, and nothing of the club's.
    #[default]
    Guest,
    Member,
    Organiser,
    /// He may finish his games, and nothing else.
    Suspended,
}

impl Membership {
    pub fn is_active(self) -> bool {
        matches!(self, Self::Member | Self::Organiser)
    }
}

#[derive(Clone, FromRow)]
pub struct Member {
    pub id: Uuid,
    pub name: String,
    pub email: Option<String>,
    pub email_confirmed: bool,
    pub membership: Membership,
    pub is_operator: bool,
    /// False while his invitation is unused.
    pub has_joined: bool,
}

impl Member {
    /// Where the club's letters to him may go.
    pub fn address(&self) -> Option<&str> {
        if self.email_confirmed { self.email.as_deref() } else { None }
    }
}

const MEMBERS: &str = "select id, name, email, email_confirmed, membership, is_operator,
    id in (select account_id from keys union all select account_id from tokens) as has_joined from accounts";

/// Every account, guests included, in order of name.
pub async fn all(db: &mut Db) -> Result<Vec<Member>> {
    query_as(AssertSqlSafe(format!("{MEMBERS} order by lower(name), id"))).fetch_all(db).await
}

pub async fn among(db: &mut Db, ids: &[Uuid]) -> Result<Vec<Member>> {
    query_as(AssertSqlSafe(format!("{MEMBERS} where id = any($1)"))).bind(ids).fetch_all(db).await
}

pub async fn get(db: &mut Db, id: Uuid) -> Result<Option<Member>> {
    Ok(among(db, &[id]).await?.pop())
}

pub async fn organisers(db: &mut Db) -> Result<Vec<Member>> {
    query_as(AssertSqlSafe(format!("{MEMBERS} where membership = 'organiser'"))).fetch_all(db).await
}

pub async fn membership(db: &mut Db, id: Uuid) -> Result<Membership> {
    let found = query_scalar("select membership from accounts where id = $1").bind(id).fetch_optional(db);
    Ok(found.await?.unwrap_or_default())
}

pub async fn guests(db: &mut Db) -> Result<Vec<Uuid>> {
    query_scalar("select id from accounts where membership = 'guest'").fetch_all(db).await
}

/// The id and name of everyone who is not suspended, by name.
pub async fn not_suspended(db: &mut Db) -> Result<Vec<(Uuid, String)>> {
    let sql = "select id, name from accounts where membership <> 'suspended' order by lower(name), id";
    query_as(sql).fetch_all(db).await
}

pub async fn set_membership(db: &mut Db, id: Uuid, membership: Membership) -> Result<()> {
    let update = query("update accounts set membership = $2 where id = $1").bind(id).bind(membership);
    update.execute(db).await.map(drop)
}

pub async fn set_invited_address(db: &mut Db, id: Uuid, email: &str) -> Result<()> {
    query("update accounts set email = $2 where id = $1").bind(id).bind(email).execute(db).await.map(drop)
}

/// Whether both have a seat in one game that is running.
pub async fn are_playing(db: &mut Db, first: Uuid, second: Uuid) -> Result<bool> {
    let sql = "select exists (select from seats a join seats b using (game_id) join games on id = game_id
        where a.account_id = $1 and b.account_id = $2 and ending is null)";
    query_scalar(sql).bind(first).bind(second).fetch_one(db).await
}

/// A game that a member plays in, as another member may know it.
#[derive(FromRow, Serialize, ToSchema)]
pub struct MembersGame {
    pub id: Uuid,
    pub title: String,
    pub side: String,
    pub opponents: Vec<String>,
    pub is_over: bool,
    pub moved_at: DateTime<Utc>,
    /// It is public, or the reader has a seat in it.
    pub may_open: bool,
}

/// Those that are running first, and then the latest.
pub async fn games(db: &mut Db, member: Uuid, reader: Uuid, most: i64) -> Result<Vec<MembersGame>> {
    let sql = "select id, title, side, ending is not null as is_over, moved_at,
            array(select name from seats other where other.game_id = id and other.side <> own.side
                and twin_of is null and not is_replaced order by number) as opponents,
            is_public or exists (select from seats where game_id = id and account_id = $2 and not is_replaced) as may_open
        from games join (
            select distinct game_id, side from seats where account_id = $1 and side is not null and not is_replaced
        ) own on own.game_id = id
        order by is_over, moved_at desc limit $3";
    query_as(sql).bind(member).bind(reader).bind(most).fetch_all(db).await
}
