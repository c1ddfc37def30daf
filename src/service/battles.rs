//! Gets a game's battle out of the store.

use std::sync::Arc;

use anyhow::Context;

use super::{Result, off_thread, rulebooks};
use crate::engine::{Battle, Evidence, Rulebook};
use crate::formats::{Contents, read_scenario};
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
        let judged =
            turn.files.iter().find(|file| file.role.is_judged() && turn.evidence != Evidence::Custody);
        let file = match judged {
            Some(file) => Some((file.name.clone(), store::record::blob(db, game.id, &file.sha256).await?)),
            None => None,
        };
        files.push((turn, file));
    }
    off_thread(move || {
        let mut books = books.into_iter().peekable();
        let mut battle =
            Battle::begin(scenario, stored_book(&books.next().context("the record names no rulebook")?.1)?);
        for (turn, file) in files {
            while let Some((_, book)) =
                books.next_if(|(after_seq, _)| *after_seq < turn.receipt.statement.seq)
            {
                battle.book = stored_book(&book)?;
            }
            let Some((name, bytes)) = file else {
                battle.pass_unread("", None, turn.keeps_move);
                continue;
            };
            let judged =
                Contents::of(&name, &bytes).and_then(|contents| Ok(battle.judge(&contents, &turn.confirm)?));
            judged.context("a stored turn does not replay")?;
        }
        Ok(battle)
    })
    .await
}
