//! Finds what an earlier release stored in another form, so that the service can bring it up to date.

use sqlx::{AssertSqlSafe, Result, query_as, query_scalar};
use uuid::Uuid;

use super::Db;
use super::games::{COLUMNS, Game};

/// The games that ended before there was a ladder. Only the first caller gets any.
pub async fn claim_old_games(db: &mut Db) -> Result<Vec<Uuid>> {
    let sql = "with claimed as (update club set has_old_results = true where not has_old_results returning 1)
        select id from games where ending is not null and exists (select from claimed)";
    query_scalar(sql).fetch_all(db).await
}

/// The tournaments whose template may have the term `forward_saves`, or an imported battle with no `played_by`.
pub async fn tournaments_with_old_terms(db: &mut Db) -> Result<Vec<Uuid>> {
    let sql = r#"select id from tournaments
        where template like '%"forward_saves"%' or template like '%"first_turn"%' and template !~ '"played_by"\s*:\s*"'"#;
    query_scalar(sql).fetch_all(db).await
}

/// Locks a game that was last saved by version 0.1.
pub async fn lock_without_move_log(db: &mut Db) -> Result<Option<Game>> {
    let sql = format!("select {COLUMNS} from games where not has_move_log limit 1 for no key update");
    query_as(AssertSqlSafe(sql)).fetch_optional(db).await
}

/// The games whose status has a dispute on the matter `withheld`, which ended with version 0.2.0.
pub async fn with_withheld_disputes(db: &mut Db) -> Result<Vec<Uuid>> {
    query_scalar(r#"select id from games where affairs like '%"matter":"withheld"%'"#).fetch_all(db).await
}

/// Marks and locks one game whose files an earlier release took in.
pub async fn claim_outdated(db: &mut Db) -> Result<Option<Uuid>> {
    let sql = "update games set is_outdated = false
        where id = (select id from games where is_outdated limit 1 for no key update) returning id";
    query_scalar(sql).fetch_optional(db).await
}
