//! Plays a game again from its record, and keeps every position.
//!
//! That is done once, for a game that came from an earlier release or another server. It begins as soon as the game
//! arrives, and a request that needs a position sooner waits for it.

use std::collections::BTreeMap;

use anyhow::Context;
use sqlx::{Connection, PgConnection};
use tokio::sync::{Semaphore, SemaphorePermit};
use uuid::Uuid;

use super::figures::Figures;
use super::packing::Unpacked;
use crate::engine::AnyBattle;
use crate::input::Digest;
use crate::moves::Seq;
use crate::record::{Blobs, Entry, EntryKind, Replay};
use crate::service::access::no_such_game;
use crate::service::{Result, Service, off_thread};
use crate::store;
use crate::store::positions::{Base, NewPosition};

/// One for the work in the background, and one for a request that cannot wait for it.
static PLACES: Semaphore = Semaphore::const_new(2);

/// The sole right to rebuild one game, on any instance.
pub struct Rebuild {
    /// Not from the pool, whose connections may all be held by requests that wait for this.
    pub db: PgConnection,
    service: Service,
    game: Uuid,
    _place: SemaphorePermit<'static>,
}

impl Service {
    /// Waits for any other rebuild of the game, so look again for what was missing before you run this one.
    pub(super) async fn begin_rebuild(&self, game: Uuid) -> Result<Rebuild> {
        let place = PLACES.acquire().await.map_err(anyhow::Error::from)?;
        let mut db = PgConnection::connect_with(&self.pool.connect_options()).await?;
        store::positions::begin_rebuild(&mut db, game).await?;
        Ok(Rebuild { db, service: self.clone(), game, _place: place })
    }

    /// Rebuilds every game that has no past positions from this version, one after another.
    pub async fn rebuild_old_games(&self) -> Result<()> {
        let games = store::positions::games_to_rebuild(&mut *self.pool.acquire().await?).await?;
        for game in games {
            match self.rebuild_if_old(game).await {
                Err(error) if error.is_outage() => return Err(error),
                Err(error) => tracing::error!(%game, ?error, "the past positions were not rebuilt"),
                Ok(()) => {}
            }
        }
        Ok(())
    }

    pub(in crate::service) async fn rebuild_if_old(&self, game: Uuid) -> Result<()> {
        let mut rebuild = self.begin_rebuild(game).await?;
        if store::positions::figures(&mut rebuild.db, game, Seq::START).await?.is_empty() {
            rebuild = rebuild.run().await?;
        }
        Ok(rebuild.db.close().await?)
    }
}

impl Rebuild {
    /// It goes on if its caller hangs up. It stops at a turn that does not replay, and keeps the positions before it.
    pub async fn run(mut self) -> Result<Self> {
        let work = tokio::spawn(async move {
            match self.keep_every_position().await {
                Err(error) if error.is_outage() => return Err(error),
                Err(error) => {
                    tracing::error!(game = %self.game, ?error, "the record does not replay to its end")
                }
                Ok(()) => tracing::info!(game = %self.game, "the past positions were rebuilt"),
            }
            store::positions::commit_rebuild(&mut self.db).await?;
            Ok(self)
        });
        work.await.map_err(anyhow::Error::from)?
    }

    async fn keep_every_position(&mut self) -> Result<()> {
        let db = &mut self.db;
        let game = store::games::get(db, self.game).await?.ok_or_else(no_such_game)?;
        let entries = store::record::entries(db, game.id).await?;
        let Some(EntryKind::Created(creation)) = entries.first().map(|entry| &entry.kind) else {
            return Err(anyhow::anyhow!("the first entry is missing").into());
        };
        let first_book = creation.book.as_ref().map(|book| &book.resolved_sha256);
        let Some(start) = self.service.start(db, &game, first_book).await? else { return Ok(()) };
        let replay = Replay::new(AnyBattle::clone(&start), game.dice_seed.clone(), &entries);
        let mut progress = Progress { replay, seq: Seq::START, base: None };
        for entry in entries {
            let mut wanted = Vec::from_iter(Replay::needs(&entry.kind));
            if let EntryKind::Turn(turn) = &entry.kind {
                wanted.extend(turn.reports.values());
            }
            let blobs = store::record::blobs(db, game.id, &wanted).await?;
            let position;
            (position, progress) =
                off_thread(move || Ok((progress.apply(&entry, &blobs)?, progress))).await?;
            if let Some(position) = position {
                store::positions::put(db, game.id, &position).await?;
            }
        }
        Ok(())
    }
}

/// How far a rebuild has got.
struct Progress {
    replay: Replay,
    seq: Seq,
    base: Option<Base>,
}

impl Progress {
    /// Returns the position that the entry leaves, if it is of a kind that changes it.
    fn apply(&mut self, entry: &Entry, blobs: &BTreeMap<Digest, Vec<u8>>) -> Result<Option<NewPosition>> {
        self.replay.apply(&entry.kind, blobs, &[]).context("a stored turn does not replay")?;
        if !entry.kind.changes_the_position() {
            return Ok(None);
        }
        let battle = &mut self.replay.battle;
        let figures = match &entry.kind {
            EntryKind::Created(creation) => {
                // The start is shared by all games of one scenario, whatever their terms.
                battle.play_by(creation.terms.played_by);
                Some(Figures::json(battle, &[])?)
            }
            EntryKind::Turn(turn) => {
                self.seq = turn.seq();
                // The story counts the findings that were issued, which another engine may not make again.
                let issued =
                    |hash: &Digest| Result::<_>::Ok(serde_json::from_slice(&Blobs::get(blobs, hash)?)?);
                let reports = turn.reports.values().map(issued).collect::<Result<Vec<_>>>()?;
                Some(Figures::json(battle, &reports)?)
            }
            _ => None,
        };
        let unpacked = Unpacked { entry: entry.number, seq: self.seq, bytes: &battle.position()?, figures };
        let position = unpacked.pack(self.base.as_ref()).map_err(anyhow::Error::from)?;
        if position.base.is_none() {
            self.base =
                Some(Base { entry: position.entry, seq: position.seq, packed: position.packed.clone() });
        }
        Ok(Some(position))
    }
}
