//! Works out, once, what an earlier release did not keep in a game's status.

use sqlx::Connection;

use crate::record::GameStatus;
use crate::service::locked_game::LockedGame;
use crate::store::{self, Db};

pub async fn bring_up_to_date(db: &mut Db) -> anyhow::Result<()> {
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
