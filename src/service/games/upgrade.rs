//! Works out, once, what an earlier release did not keep in a game's status.

use sqlx::Connection;

use crate::record::GameStatus;
use crate::store::{self, Db};

pub async fn bring_up_to_date(db: &mut Db) -> anyhow::Result<()> {
    loop {
        let mut db = db.begin().await?;
        let Some(game) = store::games::lock_without_move_log(&mut db).await? else { return Ok(()) };
        let mut status = GameStatus::default();
        store::record::entries(&mut db, game.id).await?.iter().for_each(|entry| status.apply(entry));
        // The players have been told their deadline, so it stands.
        status.timing = game.status.timing;
        store::games::save_with_move_log(&mut db, game.id, &status).await?;
        db.commit().await?;
    }
}
