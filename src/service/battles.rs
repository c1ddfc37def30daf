//! Gets a game's battle out of the store.

use std::sync::Arc;

use anyhow::Context;

use super::{Result, off_thread, rulebooks};
use crate::engine::{Battle, Rulebook};
use crate::formats::read_scenario;
use crate::game::{GameState, Scenario};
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
    let (scenario, book, state) = off_thread(move || {
        let scenario = read_scenario("scenario", &scenario).context("the stored scenario does not open")?;
        Ok((
            scenario,
            stored_book(&book)?,
            cached.and_then(|bytes| serde_json::from_slice::<GameState>(&bytes).ok()),
        ))
    })
    .await?;
    Ok(Some(match state {
        Some(state) => Battle { scenario: scenario.into(), book, state },
        None => Battle { book, ..replay(db, game, scenario).await? },
    }))
}

fn stored_book(bytes: &[u8]) -> anyhow::Result<Arc<Rulebook>> {
    Ok(rulebooks::read_book(bytes).context("the stored rulebook does not open")?.into())
}

/// The position is only a cache. The signed files rebuild it, each under the book of its day.
async fn replay(db: &mut Db, game: &Game, scenario: Scenario) -> Result<Battle> {
    tracing::warn!(game = %game.id, "rebuilding the position from the record");
    let (mut books, mut files) = (Vec::new(), Vec::new());
    for (after_seq, hash) in store::record::books(db, game.id).await? {
        books.push((after_seq, store::record::blob(db, game.id, &hash).await?));
    }
    for turn in store::record::turns(db, game.id, 1..=game.seq).await? {
        for file in turn.files.into_iter().filter(|file| file.role.is_judged()) {
            files.push((
                turn.receipt.statement.seq,
                file.name,
                store::record::blob(db, game.id, &file.sha256).await?,
            ));
        }
    }
    off_thread(move || {
        let mut books = books.into_iter().peekable();
        let mut battle =
            Battle::begin(scenario, stored_book(&books.next().context("the record names no rulebook")?.1)?);
        for (seq, name, bytes) in files {
            while let Some((_, book)) = books.next_if(|(after_seq, _)| *after_seq < seq) {
                battle.book = stored_book(&book)?;
            }
            battle.play(&name, &bytes).context("a stored turn does not replay")?;
        }
        Ok(battle)
    })
    .await
}
