//! Gets a game's battle out of the store, as it stands or as it stood.

use std::sync::Arc;

use anyhow::Context;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use uuid::Uuid;

use super::{Result, Service, off_thread};
use crate::engine::{Battle, Rulebook};
use crate::formats::read_scenario;
use crate::game::{GameState, Scenario};
use crate::record::{Entry, EntryKind, Replay, read_book};
use crate::store::games::Game;
use crate::store::{self, Db};

const SHELF_BYTES: u64 = 24 << 20;
/// Roughly, in memory.
const UNIT_BYTES: u64 = 1000;
const HEX_BYTES: u64 = 16;
/// A replay keeps one position in so many, so that the next replay is short.
const STRIDE: i32 = 6;

/// What is dear to work out again. Each key names something that never changes.
pub struct Shelf {
    scenarios: Cache<String, Arc<Scenario>, Bulk>,
    books: Cache<String, Arc<Rulebook>>,
    /// As a move of a game left it.
    past: Cache<(Uuid, i32), Arc<GameState>, Bulk>,
}

impl Default for Shelf {
    fn default() -> Self {
        Self {
            scenarios: Cache::with_weighter(32, SHELF_BYTES, Bulk),
            books: Cache::new(64),
            past: Cache::with_weighter(64, SHELF_BYTES, Bulk),
        }
    }
}

#[derive(Clone)]
struct Bulk;

impl Weighter<String, Arc<Scenario>> for Bulk {
    fn weight(&self, _: &String, scenario: &Arc<Scenario>) -> u64 {
        scenario.map.area() as u64 * HEX_BYTES + (scenario.units.len() as u64 + 10) * UNIT_BYTES
    }
}

impl Weighter<(Uuid, i32), Arc<GameState>> for Bulk {
    fn weight(&self, _: &(Uuid, i32), state: &Arc<GameState>) -> u64 {
        (state.position.counters().len() as u64 + 1) * UNIT_BYTES
    }
}

impl Service {
    /// `None` for a game that is custody only.
    pub(super) async fn scenario(&self, db: &mut Db, game: &Game) -> Result<Option<Arc<Scenario>>> {
        let Some(hash) = &game.scenario_sha256 else { return Ok(None) };
        let read = async {
            let bytes = store::record::blob(db, game.id, hash).await?;
            off_thread(move || {
                Ok(read_scenario("scenario", &bytes).context("the stored scenario does not open")?.into())
            })
            .await
        };
        self.shelf.scenarios.get_or_insert_async(hash, read).await.map(Some)
    }

    pub(super) async fn book(&self, db: &mut Db, game: Uuid, hash: &str) -> Result<Arc<Rulebook>> {
        let read = async {
            let bytes = store::record::blob(db, game, hash).await?;
            off_thread(move || Ok(read_book(&bytes).context("the stored rulebook does not open")?.into()))
                .await
        };
        self.shelf.books.get_or_insert_async(hash, read).await
    }

    /// As it stands. The stored position is only a cache, which the signed files can rebuild.
    pub(super) async fn battle(&self, db: &mut Db, game: &Game) -> Result<Option<Battle>> {
        let Some((scenario, book)) = self.scenario(db, game).await?.zip(game.rulebook_sha256.as_ref()) else {
            return Ok(None);
        };
        let (book, cached) = (self.book(db, game.id, book).await?, store::games::state(db, game.id).await?);
        match off_thread(move || Ok(cached.and_then(|bytes| serde_json::from_slice(&bytes).ok()))).await? {
            Some(state) => Ok(Some(Battle { scenario, book, state })),
            None => {
                tracing::warn!(game = %game.id, "rebuilding the position from the record");
                self.replay(db, game, None).await
            }
        }
    }

    /// As move `until` left it, or after every entry.
    pub(super) async fn replay(
        &self,
        db: &mut Db,
        game: &Game,
        until: Option<i32>,
    ) -> Result<Option<Battle>> {
        let Some(scenario) = self.scenario(db, game).await? else { return Ok(None) };
        let mut entries = store::record::entries(db, game.id).await?;
        let seq_of = |entry: &Entry| match &entry.kind {
            EntryKind::Created(_) => Some(0),
            EntryKind::Turn(turn) => Some(turn.seq()),
            _ => None,
        };
        if let Some(last) = entries.iter().position(|entry| until.is_some() && seq_of(entry) == until) {
            entries.truncate(last + 1);
        }
        let remembered = |(place, entry)| {
            let seq = seq_of(entry)?;
            let state = self.shelf.past.get(&(game.id, seq))?;
            Replay::returns(&entries[place..]).all(|first| first > seq).then_some((place, state))
        };
        let (place, state) = entries.iter().enumerate().rev().find_map(remembered).unzip();
        let rest = entries.split_off(place.unwrap_or(0) + 1);
        let book = entries.iter().rev().find_map(|entry| match &entry.kind {
            EntryKind::Created(creation) => creation.book.as_ref(),
            EntryKind::RulebookChanged { book, .. } => Some(book),
            _ => None,
        });
        let book =
            self.book(db, game.id, &book.context("the record names no rulebook")?.resolved_sha256).await?;
        let needed: Vec<_> = rest.iter().filter_map(|entry| Replay::needs(&entry.kind)).collect();
        let (blobs, shelf, id) =
            (store::record::blobs(db, game.id, &needed).await?, self.shelf.clone(), game.id);
        off_thread(move || {
            let mut replay = Replay::new(
                match state {
                    Some(state) => Battle { scenario, book, state: GameState::clone(&state) },
                    None => Battle::begin(scenario, book),
                },
                &rest,
            );
            for entry in &rest {
                replay.apply(&entry.kind, &blobs).context("a stored turn does not replay")?;
                if let Some(seq) = seq_of(entry).filter(|seq| seq % STRIDE == 0 || Some(*seq) == until) {
                    shelf.past.insert((id, seq), replay.battle.state.clone().into());
                }
            }
            Ok(Some(replay.battle))
        })
        .await
    }
}
