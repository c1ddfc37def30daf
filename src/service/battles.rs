//! Gets a game's battle out of the store.

use anyhow::Context;

use super::{Result, off_thread};
use crate::engine::{Battle, Rulebook};
use crate::formats::read_scenario;
use crate::game::GameState;
use crate::store::games::Game;
use crate::store::{self, Db};

/// `None` for a game that is custody only.
pub async fn load(db: &mut Db, game: &Game) -> Result<Option<Battle>> {
    let Some((scenario, book)) = game.scenario_sha256.as_ref().zip(game.rulebook_sha256.as_ref()) else {
        return Ok(None);
    };
    let scenario = store::record::blob(db, game.id, scenario).await?;
    let book = store::record::blob(db, game.id, book).await?;
    let cached = store::games::state(db, game.id).await?;
    let (battle, is_current) = off_thread(move || {
        let scenario = read_scenario("scenario", &scenario).context("the stored scenario does not open")?;
        let book = Rulebook::from_stored(&String::from_utf8_lossy(&book))?;
        Ok(match cached.and_then(|bytes| serde_json::from_slice::<GameState>(&bytes).ok()) {
            Some(state) => (Battle { scenario: scenario.into(), book: book.into(), state }, true),
            None => (Battle::begin(scenario, book), false),
        })
    })
    .await?;
    if is_current { Ok(Some(battle)) } else { replay(db, game, battle).await.map(Some) }
}

/// The position is only a cache. The signed files rebuild it.
async fn replay(db: &mut Db, game: &Game, mut battle: Battle) -> Result<Battle> {
    tracing::warn!(game = %game.id, "rebuilding the position from the record");
    let mut files = Vec::new();
    for turn in store::record::turns(db, game.id, 1..=game.seq).await? {
        for file in turn.files.into_iter().filter(|file| file.role.is_judged()) {
            files.push((file.name, store::record::blob(db, game.id, &file.sha256).await?));
        }
    }
    off_thread(move || {
        for (name, bytes) in files {
            battle.play(&name, &bytes).context("a stored turn does not replay")?;
        }
        Ok(battle)
    })
    .await
}
