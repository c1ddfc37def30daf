//! A game that is locked for writing. Every entry is made here, so that none goes untold.

use chrono::{DateTime, Utc};
use sqlx::{Postgres, Transaction};
use uuid::Uuid;

use super::access::Access;
use super::{Caller, Result, Service, now};
use crate::record::{Entry, EntryKind};
use crate::store::games::Game;
use crate::store::{self, Db};

pub struct Desk {
    pub db: Transaction<'static, Postgres>,
    pub access: Access,
    pub now: DateTime<Utc>,
    /// The position, if it has changed.
    pub state: Option<Vec<u8>>,
}

impl Service {
    pub(super) async fn desk(&self, caller: &Caller, id: Uuid) -> Result<Desk> {
        caller.acting()?;
        let mut db = self.pool.begin().await?;
        store::games::lock(&mut db, id).await?;
        Ok(Desk { access: Access::open(&mut db, caller, id).await?, db, now: now(), state: None })
    }
}

impl Desk {
    pub async fn enter(&mut self, kind: EntryKind) -> Result<Entry> {
        enter(&mut self.db, &mut self.access.game, self.now, kind).await
    }

    pub async fn commit(mut self) -> Result<Access> {
        store::games::save_progress(&mut self.db, &self.access.game, self.state.as_deref()).await?;
        self.db.commit().await?;
        Ok(self.access)
    }
}

/// The caller holds the game's lock, and saves the game.
pub async fn enter(db: &mut Db, game: &mut Game, time: DateTime<Utc>, kind: EntryKind) -> Result<Entry> {
    let entry = store::record::append(db, game.id, time, kind).await?;
    game.status.apply(&entry);
    if let Some(audience) = super::mail::notices::audience(game, &entry.kind) {
        store::outbox::add_notices(db, &entry, audience).await?;
    }
    Ok(entry)
}
