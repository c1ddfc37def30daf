//! Gets a game's battle out of the store, as it stands or as it stood.

use super::plan::scenario_bytes;
use crate::service::stored_blobs::StoredBlobs;
use std::sync::Arc;

use anyhow::Context;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use uuid::Uuid;

use super::story::Figures;
use crate::engine::AnyBattle;
use crate::record::{Entry, EntryKind, GameTerms, Replay, read_book};
use crate::rulebook::Rulebook;
use crate::service::{Result, Service, off_thread, off_thread_reading};
use crate::store::games::{CachedPosition, Game};
use crate::store::{self, Db};

const CACHE_BYTES: u64 = 24 << 20;
/// Roughly, in memory.
const UNIT_BYTES: u64 = 1000;
const HEX_BYTES: u64 = 16;
const FIGURES_KEPT: usize = 4000;
/// A replay keeps one position in so many, so that the next replay is short.
const STRIDE: i32 = 6;

/// What is dear to work out again. Each key names something that never changes.
pub struct EngineCache {
    /// By the hashes of the scenario and the book.
    starts: Cache<(String, String), Arc<AnyBattle>, Bulk>,
    books: Cache<String, Arc<Rulebook>>,
    /// As a move of a game left it, before any later agreement.
    past: Cache<(Uuid, i32), Arc<AnyBattle>, Bulk>,
    /// The same, as the few figures that a game's story needs.
    pub(super) figures: Cache<(Uuid, i32), Arc<Figures>>,
}

impl Default for EngineCache {
    fn default() -> Self {
        Self {
            starts: Cache::with_weighter(32, CACHE_BYTES, Bulk),
            books: Cache::new(64),
            figures: Cache::new(FIGURES_KEPT),
            past: Cache::with_weighter(64, CACHE_BYTES, Bulk),
        }
    }
}

#[derive(Clone)]
struct Bulk;

impl<K> Weighter<K, Arc<AnyBattle>> for Bulk {
    fn weight(&self, _: &K, contest: &Arc<AnyBattle>) -> u64 {
        let (hexes, units) = contest
            .hex()
            .map_or((0, 100), |battle| (battle.scenario.map.area(), battle.state.position.counters().len()));
        hexes as u64 * HEX_BYTES + (units as u64 + 10) * UNIT_BYTES
    }
}

impl Service {
    pub(in crate::service) async fn book(
        &self,
        db: &mut Db,
        game: Uuid,
        hash: &str,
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

    /// Before any move or term, under the book with this hash. `None` for a game that is custody only.
    pub(in crate::service) async fn start(
        &self,
        db: &mut Db,
        game: &Game,
        book: Option<&String>,
    ) -> Result<Option<Arc<AnyBattle>>> {
        let Some(key) = game.scenario_sha256.clone().zip(book.cloned()) else { return Ok(None) };
        let read = async {
            let book = self.book(db, game.id, &key.1).await?;
            open_scenario(store::record::blob(db, game.id, &key.0).await?, book).await
        };
        self.cache.starts.get_or_insert_async(&key, read).await.map(Some)
    }

    /// Has the start at hand before a game is locked, so that no connection waits while it is read.
    pub(in crate::service) async fn prepare_start(&self, game: Uuid, key: (String, String)) -> Result<()> {
        let blob = async |hash: &str| {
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

    /// As it stands. The stored position is only a cache, which the signed files can rebuild.
    ///
    /// One from another version is rebuilt too, so that each turn is judged from where an audit will replay it.
    pub(in crate::service) async fn battle(&self, db: &mut Db, game: &Game) -> Result<Option<AnyBattle>> {
        let Some(start) = self.start(db, game, game.rulebook_sha256.as_ref()).await? else { return Ok(None) };
        let CachedPosition { state, state_engine } = store::games::cached_position(db, game.id).await?;
        let cached = off_thread(move || Ok(state.and_then(|bytes| start.at(&bytes)))).await?;
        if cached.is_some() && state_engine.as_deref() == Some(crate::engine::VERSION) {
            return Ok(cached);
        }
        tracing::info!(game = %game.id, "rebuilding the position from the record");
        let Some(rerun) = self.prepare_replay(db, game, i32::MAX, None).await? else { return Ok(None) };
        let rebuilding = off_thread(move || {
            let battle = rerun.run(|_, _| ())?;
            Ok((battle.position()?, battle))
        });
        match rebuilding.await {
            Ok((position, battle)) => {
                self.keep_rebuilt(game, position);
                Ok(Some(battle))
            }
            // The players can still go on from the other engine's position. An audit reports the fault.
            Err(error) if cached.is_some() => {
                tracing::error!(game = %game.id, ?error, "keeping the position of another version");
                Ok(cached)
            }
            Err(error) => Err(error),
        }
    }

    /// In the background, because the caller's transaction may be read-only, or hold the game's lock.
    fn keep_rebuilt(&self, game: &Game, position: Vec<u8>) {
        let (pool, game) = (self.pool.clone(), game.clone());
        tokio::spawn(async move {
            let write =
                async { store::games::cache_position(&mut *pool.acquire().await?, &game, &position).await };
            if let Err(error) = write.await {
                tracing::warn!(game = %game.id, %error, "the rebuilt position was not kept");
            }
        });
    }

    /// As move `until` left it, with what was agreed before the next; or after every entry.
    pub(in crate::service) async fn replay(
        &self,
        db: &mut Db,
        game: &Game,
        until: Option<i32>,
    ) -> Result<Option<AnyBattle>> {
        let Some(rerun) = self.prepare_replay(db, game, i32::MAX, until).await? else { return Ok(None) };
        off_thread(move || rerun.run(|_, _| ()).map(Some)).await
    }

    /// Reads all that a replay needs, so that it can run with no connection held. It starts before part `from`.
    pub(in crate::service) async fn prepare_replay(
        &self,
        db: &mut Db,
        game: &Game,
        from: i32,
        until: Option<i32>,
    ) -> Result<Option<Rerun>> {
        let mut entries = store::record::entries(db, game.id).await?;
        if let Some(last) = entries.iter().position(|entry| until.is_some() && seq_of(entry) == until) {
            let ends_it = |entry: &&Entry| matches!(entry.kind, EntryKind::Turn(_) | EntryKind::Undone(_));
            let following = entries[last + 1..].iter().take_while(|entry| !ends_it(entry)).count();
            entries.truncate(last + 1 + following);
        }
        let remembered = |(place, entry)| {
            let seq = seq_of(entry).filter(|seq| *seq < from)?;
            let battle = self.cache.past.get(&(game.id, seq))?;
            Replay::returns(&entries[place..]).all(|first| first > seq).then_some((place, battle))
        };
        let (place, remembered) = entries.iter().enumerate().rev().find_map(remembered).unzip();
        let creation = entries.first().and_then(|entry| {
            if let EntryKind::Created(creation) = &entry.kind { Some(creation) } else { None }
        });
        let first_book = creation.and_then(|creation| creation.book.as_ref());
        // The start is shared by all games of one scenario, whatever their terms. An audit has only the signed ones.
        let unapplied_terms = creation.filter(|_| place.is_none()).map(|creation| creation.terms.clone());
        let Some(start) =
            remembered.or(self.start(db, game, first_book.map(|book| &book.resolved_sha256)).await?)
        else {
            return Ok(None);
        };
        let rest = entries.split_off(place.unwrap_or(0) + 1);
        let needed: Vec<_> = rest.iter().filter_map(|entry| Replay::needs(&entry.kind)).collect();
        let blobs = self.stored_blobs(db, game.id, &needed).await?;
        Ok(Some(Rerun {
            game: game.id,
            start,
            seed: game.dice_seed.clone(),
            unapplied_terms,
            entries: rest,
            blobs,
            until,
            cache: self.cache.clone(),
        }))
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

fn seq_of(entry: &Entry) -> Option<i32> {
    match &entry.kind {
        EntryKind::Created(_) => Some(0),
        EntryKind::Turn(turn) => Some(turn.seq()),
        _ => None,
    }
}

/// A stretch of a game, ready to be played again.
pub struct Rerun {
    game: Uuid,
    start: Arc<AnyBattle>,
    seed: Option<String>,
    unapplied_terms: Option<GameTerms>,
    entries: Vec<Entry>,
    blobs: StoredBlobs,
    until: Option<i32>,
    cache: Arc<EngineCache>,
}

impl Rerun {
    /// `visit` sees the battle as each part leaves it. Part 0 is the deployment.
    pub fn run(self, mut visit: impl FnMut(i32, &AnyBattle)) -> Result<AnyBattle> {
        let mut replay = Replay::new(AnyBattle::clone(&self.start), self.seed, &self.entries);
        if let Some(terms) = self.unapplied_terms {
            replay.battle.play_by(terms.played_by);
            visit(0, &replay.battle);
        }
        for entry in &self.entries {
            replay.apply(&entry.kind, &self.blobs, &[]).context("a stored turn does not replay")?;
            let Some(seq) = seq_of(entry) else { continue };
            visit(seq, &replay.battle);
            if seq % STRIDE == 0 || Some(seq) == self.until {
                self.cache.past.insert((self.game, seq), replay.battle.clone().into());
            }
        }
        Ok(replay.battle)
    }
}
