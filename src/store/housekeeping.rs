//! Deletes the rows that would otherwise pile up for ever.

use chrono::{DateTime, Utc};
use sqlx::{Result, query};

use super::Db;

pub async fn forget_expired_links(db: &mut Db, now: DateTime<Utc>) -> Result<()> {
    query("delete from links where expires_at < $1").bind(now).execute(db).await.map(drop)
}

pub async fn forget_mail_seen_before(db: &mut Db, time: DateTime<Utc>) -> Result<()> {
    query("delete from mail_seen where seen_at < $1").bind(time).execute(db).await.map(drop)
}

/// Keeps the phrases that a letter of a running game may hold, since a reply could still repeat them.
pub async fn forget_phrases_sent_before(db: &mut Db, time: DateTime<Utc>) -> Result<()> {
    let sql = "delete from sent_phrases
        where month < date_trunc('month', least($1, (select min(created_at) from games where ending is null)))";
    query(sql).bind(time).execute(db).await.map(drop)
}
