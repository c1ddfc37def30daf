//! Uploaded books. Those that one account keeps under one name are the versions of one book.

use chrono::{DateTime, Utc};
use sqlx::{FromRow, Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::{Db, members};

/// One version of a book that an account keeps under a name.
#[derive(FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct KeptBook {
    /// A scenario names the book by this, as its `rulebook`. Each version has its own.
    pub id: Uuid,
    pub name: String,
    /// From 1.
    pub version: i64,
    #[sqlx(rename = "created_at")]
    pub kept_at: DateTime<Utc>,
    /// The name of whoever keeps it.
    pub owner: String,
    pub is_mine: bool,
    /// Whether the club's members may choose it.
    pub shared: bool,
}

/// A new version is shared if the earlier ones are.
pub async fn add(db: &mut Db, owner: Uuid, source: &[u8], name: Option<&str>) -> Result<Uuid> {
    let sql = "insert into rulebooks (id, owner_id, source, name, shared)
        values ($1, $2, $3, $4, exists (select from rulebooks where owner_id = $2 and name = $4 and shared))
        returning id";
    query_scalar(sql).bind(Uuid::new_v4()).bind(owner).bind(source).bind(name).fetch_one(db).await
}

pub async fn get(db: &mut Db, id: Uuid) -> Result<Option<Vec<u8>>> {
    query_scalar("select source from rulebooks where id = $1").bind(id).fetch_optional(db).await
}

/// The latest version of each of the reader's own books, and then of each that others share, if he is a member.
pub async fn offered_to(db: &mut Db, reader: Uuid) -> Result<Vec<KeptBook>> {
    let sql = "select * from (
            select distinct on (b.owner_id, b.name) b.id, b.name, b.created_at, b.shared,
                count(*) over (partition by b.owner_id, b.name) as version,
                a.name as owner, b.owner_id = $1 as is_mine
            from rulebooks b join accounts a on a.id = b.owner_id
            where b.name is not null and (b.owner_id = $1 or b.shared and $2)
            order by b.owner_id, b.name, b.created_at desc, b.id desc
        ) latest order by is_mine desc, lower(name), owner";
    let is_member = members::membership(db, reader).await?.is_active();
    query_as(sql).bind(reader).bind(is_member).fetch_all(db).await
}

/// Every version of the book that `id` is one of, the latest first. None, unless the reader is offered it.
pub async fn versions(db: &mut Db, reader: Uuid, id: Uuid) -> Result<Vec<KeptBook>> {
    let sql = "select b.id, b.name, b.created_at, b.shared,
            row_number() over (order by b.created_at, b.id) as version,
            a.name as owner, b.owner_id = $1 as is_mine
        from rulebooks b join accounts a on a.id = b.owner_id
        where (b.owner_id, b.name) = (select owner_id, name from rulebooks where id = $2)
            and (b.owner_id = $1 or b.shared and $3)
        order by version desc";
    let is_member = members::membership(db, reader).await?.is_active();
    query_as(sql).bind(reader).bind(id).bind(is_member).fetch_all(db).await
}

/// For every version of the book that `id` is one of.
pub async fn set_shared(db: &mut Db, id: Uuid, shared: bool) -> Result<()> {
    let sql = "update rulebooks set shared = $2
        where (owner_id, name) = (select owner_id, name from rulebooks where id = $1)";
    query(sql).bind(id).bind(shared).execute(db).await.map(drop)
}

/// Takes it off its owner's list, and the club's. Its id still opens it, since a tournament may name it.
pub async fn unlist(db: &mut Db, owner: Uuid, id: Uuid) -> Result<()> {
    let sql = "update rulebooks set name = null, shared = false
        where owner_id = $1 and name = (select name from rulebooks where id = $2 and owner_id = $1)";
    query(sql).bind(owner).bind(id).execute(db).await.map(drop)
}
