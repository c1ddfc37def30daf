//! The addresses that an account has asked the arbiter to call when a game changes.

use chrono::{DateTime, Utc};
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
    /// Its receiver answered 404 or 410, so it is no longer called.
    pub is_stopped: bool,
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

/// Ends a call. The webhook is not called again before `wait_until`.
pub async fn release(db: &mut Db, id: Uuid, wait_until: Option<DateTime<Utc>>) -> Result<()> {
    query("update webhooks set busy_until = $2 where id = $1")
        .bind(id)
        .bind(wait_until)
        .execute(db)
        .await
        .map(drop)
}

/// Stops calling a webhook, and gives up the calls that are waiting for it.
pub async fn stop(db: &mut Db, id: Uuid) -> Result<()> {
    let sql = "with dropped as (delete from outbox where webhook_id = $1 and attempts = 0),
        given_up as (update outbox set due_at = null where webhook_id = $1 and attempts > 0)
        update webhooks set is_stopped = true where id = $1";
    query(sql).bind(id).execute(db).await.map(drop)
}

pub async fn resume(db: &mut Db, id: Uuid) -> Result<()> {
    query("update webhooks set is_stopped = false where id = $1").bind(id).execute(db).await.map(drop)
}
