//! Keeps the scenarios, books and maps that games are using, since each takes long to read.

use std::sync::Arc;

use anyhow::Context;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use uuid::Uuid;

use super::plan::scenario_bytes;
use crate::engine::{AnyBattle, Field};
use crate::input::Digest;
use crate::record::read_book;
use crate::rulebook::Rulebook;
use crate::service::{Result, Service, off_thread, off_thread_reading};
use crate::store::games::Game;
use crate::store::{self, Db};

const CACHE_BYTES: u64 = 24 << 20;
/// Roughly what each takes in memory.
const UNIT_BYTES: u64 = 1000;
const HEX_BYTES: u64 = 16;
const TABLE_BYTES: u64 = 400_000;

/// Each key is the hash of something that never changes, so no entry goes stale.
pub struct EngineCache {
    /// By the hashes of the scenario and the book.
    starts: Cache<(Digest, Digest), Arc<AnyBattle>, Bulk>,
    books: Cache<Digest, Arc<Rulebook>>,
    /// By the hashes of the scenario and the book.
    fields: Cache<(Digest, Digest), Arc<Field>, Bulk>,
}

impl Default for EngineCache {
    fn default() -> Self {
        Self {
            starts: Cache::with_weighter(32, CACHE_BYTES, Bulk),
            books: Cache::new(64),
            fields: Cache::with_weighter(32, CACHE_BYTES, Bulk),
        }
    }
}

#[derive(Clone)]
struct Bulk;

impl<K> Weighter<K, Arc<AnyBattle>> for Bulk {
    fn weight(&self, _: &K, start: &Arc<AnyBattle>) -> u64 {
        let (hexes, units) = start
            .hex()
            .map_or((0, 100), |battle| (battle.scenario.map.area(), battle.state.position.counters().len()));
        hexes as u64 * HEX_BYTES + (units as u64 + 10) * UNIT_BYTES
    }
}

impl<K> Weighter<K, Arc<Field>> for Bulk {
    fn weight(&self, _: &K, field: &Arc<Field>) -> u64 {
        match &**field {
            Field::Hex(ground) => ground.terrain.len() as u64 * HEX_BYTES,
            Field::Table(_) => TABLE_BYTES,
        }
    }
}

impl Service {
    pub(in crate::service) async fn book(
        &self,
        db: &mut Db,
        game: Uuid,
        hash: &Digest,
    ) -> Result<Arc<Rulebook>> {
        self.cache
            .books
            .get_or_insert_async(hash, async { open_book(store::record::blob(db, game, hash).await?).await })
            .await
    }

    /// `None` for a game that is custody only.
    pub(in crate::service) async fn present_book(
        &self,
        db: &mut Db,
        game: &Game,
    ) -> Result<Option<Arc<Rulebook>>> {
        let Some(hash) = &game.rulebook_sha256 else { return Ok(None) };
        self.book(db, game.id, hash).await.map(Some)
    }

    /// The battle before any move or term, under the book with this hash. `None` for a game that is custody only.
    pub(in crate::service) async fn start(
        &self,
        db: &mut Db,
        game: &Game,
        book: Option<&Digest>,
    ) -> Result<Option<Arc<AnyBattle>>> {
        let Some(key) = game.scenario_sha256.clone().zip(book.cloned()) else { return Ok(None) };
        let read = async {
            let book = self.book(db, game.id, &key.1).await?;
            open_scenario(store::record::blob(db, game.id, &key.0).await?, book).await
        };
        self.cache.starts.get_or_insert_async(&key, read).await.map(Some)
    }

    /// The game's map or table. `None` for a game that is custody only.
    pub(in crate::service) async fn field(&self, db: &mut Db, game: &Game) -> Result<Option<Arc<Field>>> {
        let Some(key) = game.scenario_sha256.clone().zip(game.rulebook_sha256.clone()) else {
            return Ok(None);
        };
        let lay_out = async {
            let start = self.start(db, game, Some(&key.1)).await?.context("a judged game has no start")?;
            off_thread(move || Ok(Arc::new(start.field()))).await
        };
        self.cache.fields.get_or_insert_async(&key, lay_out).await.map(Some)
    }

    /// Has the start at hand before a game is locked, so that no connection waits while it is read.
    pub(in crate::service) async fn prepare_start(&self, game: Uuid, key: (Digest, Digest)) -> Result<()> {
        let blob = async |hash: &Digest| {
            Result::<_>::Ok(store::record::blob(&mut *self.pool.acquire().await?, game, hash).await?)
        };
        let read = async {
            let book = self
                .cache
                .books
                .get_or_insert_async(&key.1, async { open_book(blob(&key.1).await?).await })
                .await?;
            open_scenario(blob(&key.0).await?, book).await
        };
        self.cache.starts.get_or_insert_async(&key, read).await.map(drop)
    }
}

async fn open_book(bytes: Vec<u8>) -> Result<Arc<Rulebook>> {
    off_thread(move || Ok(read_book(&bytes).context("the stored rulebook does not open")?.into())).await
}

async fn open_scenario(bytes: Vec<u8>, book: Arc<Rulebook>) -> Result<Arc<AnyBattle>> {
    let (weight, bytes) = off_thread(move || Ok((scenario_bytes(&bytes), bytes))).await?;
    off_thread_reading(weight, move || {
        Ok(crate::engine::begin("scenario", &bytes, book)
            .context("the stored scenario does not open")?
            .into())
    })
    .await
}
