use sqlx::{Result, query_scalar};
use uuid::Uuid;

use super::Db;

pub async fn add(db: &mut Db, owner: Uuid, source: &[u8]) -> Result<Uuid> {
    let sql = "insert into rulebooks (id, owner_id, source) values ($1, $2, $3) returning id";
    query_scalar(sql).bind(Uuid::new_v4()).bind(owner).bind(source).fetch_one(db).await
}

pub async fn get(db: &mut Db, id: Uuid) -> Result<Option<Vec<u8>>> {
    query_scalar("select source from rulebooks where id = $1").bind(id).fetch_optional(db).await
}
