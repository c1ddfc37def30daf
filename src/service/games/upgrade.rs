//! Works out, once, what an earlier release did not keep in a game's status.

use sqlx::Connection;

use crate::record::Affairs;
use crate::store::{self, Db};

pub async fn bring_up_to_date(db: &mut Db) -> anyhow::Result<()> {
    loop {
        let mut db = db.begin().await?;
        let Some(game) = store::games::lock_without_move_log(&mut db).await? else { return Ok(()) };
        let mut affairs = Affairs::default();
        store::record::entries(&mut db, game.id).await?.iter().for_each(|entry| affairs.apply(entry));
        // The players have been told their deadline, so it stands.
        affairs.timing = game.affairs.timing;
        store::games::save_with_move_log(&mut db, game.id, &affairs).await?;
        db.commit().await?;
    }
}
