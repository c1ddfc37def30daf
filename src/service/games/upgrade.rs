//! Works out, once, what an earlier release did not keep in a game's status.

use anyhow::Context;
use sqlx::Connection;

use crate::record::{GameStatus, withheld};
use crate::service::locked_game::LockedGame;
use crate::store::{self, Db};

pub async fn bring_up_to_date(db: &mut Db) -> anyhow::Result<()> {
    add_move_logs(db).await?;
    for id in store::games::with_withheld_disputes(db).await? {
        let mut db = db.begin().await?;
        let mut game = LockedGame::lock(&mut db, id).await?;
        mend_withheld_disputes(&mut db, &mut game).await?;
        game.save(&mut db).await?;
        db.commit().await?;
    }
    Ok(())
}

/// For a game that an earlier release kept, here or on another server.
pub async fn mend_withheld_disputes(db: &mut Db, game: &mut LockedGame) -> anyhow::Result<()> {
    for turn in store::record::parts(db, game.id, &withheld::parts_to_mend(&game.status)).await? {
        let hash = turn.reports.get("umpire").context("a turn lacks a view")?;
        let report = serde_json::from_slice(&store::record::blob(db, game.id, hash).await?)?;
        withheld::mend(&mut game.status, &turn, &report);
    }
    Ok(())
}

async fn add_move_logs(db: &mut Db) -> anyhow::Result<()> {
    loop {
        let mut db = db.begin().await?;
        let Some(mut game) = LockedGame::without_move_log(&mut db).await? else { return Ok(()) };
        let mut status = GameStatus::default();
        store::record::entries(&mut db, game.id).await?.iter().for_each(|entry| status.apply(entry));
        // The players have been told their deadline, so it stands.
        status.timing = game.status.timing.clone();
        game.status = status;
        game.save(&mut db).await?;
        db.commit().await?;
    }
}
