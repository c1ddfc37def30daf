//! A game's stored files, for work that runs off the async threads and may need more of them than fit in memory.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Context;
use sqlx::PgPool;
use tokio::runtime::Handle;
use uuid::Uuid;

use super::{Result, Service};
use crate::input::stop_if_abandoned;
use crate::record::Blobs;
use crate::store::{self, Db};

/// So many are fetched at once, on the caller's connection. A short replay then needs no other.
const AT_HAND: usize = 12;
const PATIENCE: Duration = Duration::from_secs(15);

/// Files never change, so each may be read on any connection and at any time.
pub struct StoredBlobs {
    game: Uuid,
    at_hand: BTreeMap<String, Vec<u8>>,
    pool: PgPool,
    runtime: Handle,
}

impl Service {
    /// `wanted` are the hashes that will be asked for first.
    pub(super) async fn stored_blobs(&self, db: &mut Db, game: Uuid, wanted: &[&str]) -> Result<StoredBlobs> {
        let at_hand = store::record::blobs(db, game, &wanted[..wanted.len().min(AT_HAND)]).await?;
        Ok(StoredBlobs { game, at_hand, pool: self.pool.clone(), runtime: Handle::current() })
    }
}

impl Blobs for StoredBlobs {
    fn get(&self, sha256: &str) -> anyhow::Result<Vec<u8>> {
        stop_if_abandoned();
        if let Some(bytes) = self.at_hand.get(sha256) {
            return Ok(bytes.clone());
        }
        let fetch = async { store::record::blob(&mut *self.pool.acquire().await?, self.game, sha256).await };
        let fetched = self.runtime.block_on(async { tokio::time::timeout(PATIENCE, fetch).await });
        fetched.unwrap_or(Err(sqlx::Error::PoolTimedOut)).context("a stored file cannot be read")
    }
}
