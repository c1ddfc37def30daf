//! A game's battle, as it stands or as it stood. Every position is kept, so none is played again to answer a request.

pub mod figures;
pub mod packing;
mod rebuild;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Context;
use uuid::Uuid;

use self::figures::Figures;
use crate::engine::{AnyBattle, VERSION};
use crate::moves::Seq;
use crate::service::{Result, Service, off_thread, off_thread_unless_slight};
use crate::store::games::{CachedPosition, Game};
use crate::store::{self, Db};

/// No entry has this number, so the position before it is the latest.
const AFTER_EVERY_ENTRY: i32 = i32::MAX;

impl Service {
    /// The battle as it stands. Here and below, `None` is for a game that is custody only.
    ///
    /// A position from another version is rebuilt, so that each turn is judged from where an audit will replay it.
    pub(in crate::service) async fn battle(&self, db: &mut Db, game: &Game) -> Result<Option<AnyBattle>> {
        let Some(start) = self.start(db, game, game.rulebook_sha256.as_ref()).await? else { return Ok(None) };
        let CachedPosition { state, state_engine } = store::games::cached_position(db, game.id).await?;
        let (like, state) = (start.clone(), state.unwrap_or_default());
        let cached = off_thread_unless_slight(state.len(), move || Ok(like.at(&state))).await?;
        if cached.is_some() && state_engine.as_deref() == Some(VERSION) {
            return Ok(cached);
        }
        tracing::info!(game = %game.id, "rebuilding the position from the record");
        match self.battle_before_entry(db, game.id, AFTER_EVERY_ENTRY, start).await {
            Ok(battle) => {
                self.cache_rebuilt(game, battle.position()?);
                Ok(Some(battle))
            }
            // The players can still go on from the other engine's position. An audit reports the fault.
            Err(error) if cached.is_some() && !error.is_outage() => {
                tracing::error!(game = %game.id, ?error, "keeping the position of another version");
                Ok(cached)
            }
            Err(error) => Err(error),
        }
    }

    /// In the background, because the caller's transaction may be read-only, or hold the game's lock.
    fn cache_rebuilt(&self, game: &Game, position: Vec<u8>) {
        let (pool, game) = (self.pool.clone(), game.clone());
        tokio::spawn(async move {
            let write =
                async { store::games::cache_position(&mut *pool.acquire().await?, &game, &position).await };
            if let Err(error) = write.await {
                tracing::warn!(game = %game.id, %error, "the rebuilt position was not kept");
            }
        });
    }

    /// The battle as part `seq` left it, with what was agreed before the next part or undo. Part 0 is the deployment.
    pub(in crate::service) async fn battle_after(
        &self,
        db: &mut Db,
        game: &Game,
        seq: Seq,
    ) -> Result<Option<AnyBattle>> {
        let next = store::positions::entry_that_follows(db, game.id, seq).await?;
        let book = store::positions::book_before_entry(db, game.id, next).await?;
        let Some(start) = self.start(db, game, book.as_ref()).await? else { return Ok(None) };
        self.battle_before_entry(db, game.id, next, start).await.map(Some)
    }

    /// The battle as it will stand once part `first` and all after it are undone.
    pub(in crate::service) async fn battle_after_undoing(
        &self,
        db: &mut Db,
        game: &Game,
        first: Seq,
    ) -> Result<Option<AnyBattle>> {
        let Some(present) = self.battle(db, game).await?.map(Arc::new) else { return Ok(None) };
        let entry = store::record::entry_of_part(db, game.id, first).await?.number;
        let earlier = self.battle_before_entry(db, game.id, entry, present.clone()).await?;
        off_thread(move || Ok(Some(present.rewound(&*earlier)))).await
    }

    /// The battle as it stood when `entry` was made. Its scenario and book are taken from `like`.
    async fn battle_before_entry(
        &self,
        db: &mut Db,
        game: Uuid,
        entry: i32,
        like: Arc<AnyBattle>,
    ) -> Result<AnyBattle> {
        if let Some(battle) = read_battle(db, game, entry, like.clone()).await? {
            return Ok(battle);
        }
        let mut rebuild = self.begin_rebuild(game).await?;
        if let Some(battle) = read_battle(&mut rebuild.db, game, entry, like.clone()).await? {
            return Ok(battle);
        }
        let mut rebuild = rebuild.run().await?;
        Ok(read_battle(&mut rebuild.db, game, entry, like).await?.context("a stored turn does not replay")?)
    }

    /// The figures of the deployment and of every part up to `last`, in a game that is judged.
    pub(in crate::service) async fn figures(
        &self,
        db: &mut Db,
        game: Uuid,
        last: Seq,
    ) -> Result<BTreeMap<Seq, Figures>> {
        if let Some(figures) = read_figures(db, game, last).await? {
            return Ok(figures);
        }
        let mut rebuild = self.begin_rebuild(game).await?;
        if let Some(figures) = read_figures(&mut rebuild.db, game, last).await? {
            return Ok(figures);
        }
        let mut rebuild = rebuild.run().await?;
        Ok(read_figures(&mut rebuild.db, game, last).await?.context("a stored turn does not replay")?)
    }
}

/// `None` if it is missing or does not open.
async fn read_battle(db: &mut Db, game: Uuid, entry: i32, like: Arc<AnyBattle>) -> Result<Option<AnyBattle>> {
    let Some(position) = store::positions::before_entry(db, game, entry).await? else { return Ok(None) };
    off_thread(move || Ok(packing::unpack(&position).ok().and_then(|bytes| like.at(&bytes)))).await
}

/// `None` if any is missing or does not open.
async fn read_figures(db: &mut Db, game: Uuid, last: Seq) -> Result<Option<BTreeMap<Seq, Figures>>> {
    let rows = store::positions::figures(db, game, last).await?;
    if rows.len() != Seq::START.through(last).count() {
        return Ok(None);
    }
    Ok(rows.into_iter().map(|(seq, json)| Some((seq, serde_json::from_str(&json).ok()?))).collect())
}
