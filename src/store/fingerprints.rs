//! Fingerprints of the armies in each game's saves, by which an uploaded save is known to be from a running game.

use sqlx::{Result, query, query_as};
use uuid::Uuid;

use super::Db;
use crate::hexgame::wds::Fingerprint;
use crate::moves::Seq;

pub async fn add(db: &mut Db, game: Uuid, seq: Seq, armies: &[Fingerprint]) -> Result<()> {
    for Fingerprint { moved, unmoved } in armies {
        let insert = query("insert into fingerprints values ($1, $2, $3, $4) on conflict do nothing");
        insert.bind(game).bind(seq).bind(moved).bind(unmoved).execute(&mut *db).await?;
    }
    Ok(())
}

/// Those of every running game with fog, each with its game and part.
pub async fn of_running_games(db: &mut Db) -> Result<Vec<(Uuid, Seq, Fingerprint)>> {
    let sql = "select game_id, fingerprints.seq, moved, unmoved from fingerprints join games on id = game_id
        where ending is null and fog";
    let rows = query_as(sql).fetch_all(db).await?;
    Ok(rows
        .into_iter()
        .map(|(game, seq, moved, unmoved)| (game, seq, Fingerprint { moved, unmoved }))
        .collect())
}
