use sqlx::{FromRow, Result, query, query_as};
use uuid::Uuid;

use super::Db;

#[derive(FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct Webhook {
    pub id: Uuid,
    pub url: String,
    /// `json`, `discord` or `slack`.
    pub form: String,
    /// Signs each delivery, as Standard Webhooks has it.
    pub secret: String,
}

pub async fn add(db: &mut Db, account: Uuid, hook: &Webhook) -> Result<()> {
    let insert = query("insert into webhooks values ($1, $2, $3, $4, $5)").bind(hook.id).bind(account);
    insert.bind(&hook.url).bind(&hook.form).bind(&hook.secret).execute(db).await.map(drop)
}

pub async fn of_account(db: &mut Db, account: Uuid) -> Result<Vec<Webhook>> {
    query_as("select * from webhooks where account_id = $1 order by url, id")
        .bind(account)
        .fetch_all(db)
        .await
}

pub async fn remove(db: &mut Db, account: Uuid, id: Uuid) -> Result<()> {
    query("delete from webhooks where account_id = $1 and id = $2")
        .bind(account)
        .bind(id)
        .execute(db)
        .await
        .map(drop)
}
