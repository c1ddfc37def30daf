use chrono::{DateTime, Utc};
use sqlx::{FromRow, Result, query, query_as, query_scalar};
use uuid::Uuid;

use super::Db;

/// The latest book that an account has kept under one name.
#[derive(FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct KeptBook {
    /// A scenario names the book by this, as its `rulebook`.
    pub id: Uuid,
    pub name: String,
    #[sqlx(rename = "created_at")]
    pub kept_at: DateTime<Utc>,
}

pub async fn add(db: &mut Db, owner: Uuid, source: &[u8], name: Option<&str>) -> Result<Uuid> {
    let sql = "insert into rulebooks (id, owner_id, source, name) values ($1, $2, $3, $4) returning id";
    query_scalar(sql).bind(Uuid::new_v4()).bind(owner).bind(source).bind(name).fetch_one(db).await
}

pub async fn get(db: &mut Db, id: Uuid) -> Result<Option<Vec<u8>>> {
    query_scalar("select source from rulebooks where id = $1").bind(id).fetch_optional(db).await
}

pub async fn kept_by(db: &mut Db, owner: Uuid) -> Result<Vec<KeptBook>> {
    let sql = "select distinct on (name) id, name, created_at from rulebooks
        where owner_id = $1 and name is not null order by name, created_at desc";
    query_as(sql).bind(owner).fetch_all(db).await
}

/// Takes it off its owner's list. Its id still opens it, since a tournament may name it.
pub async fn unlist(db: &mut Db, owner: Uuid, id: Uuid) -> Result<()> {
    let sql = "update rulebooks set name = null
        where owner_id = $1 and name = (select name from rulebooks where id = $2)";
    query(sql).bind(owner).bind(id).execute(db).await.map(drop)
}
