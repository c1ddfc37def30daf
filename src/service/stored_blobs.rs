//! A game's stored files, for work that runs off the async threads and may need more of them than fit in memory.

use std::time::Duration;

use anyhow::Context;
use sqlx::PgPool;
use tokio::runtime::Handle;
use uuid::Uuid;

use super::Service;
use crate::input::{Digest, stop_if_abandoned};
use crate::record::Blobs;
use crate::store;

const FETCH_TIMEOUT: Duration = Duration::from_secs(15);

/// Files never change, so each may be read on any connection and at any time.
pub struct StoredBlobs {
    game: Uuid,
    pool: PgPool,
    runtime: Handle,
}

impl Service {
    pub(super) fn stored_blobs(&self, game: Uuid) -> StoredBlobs {
        StoredBlobs { game, pool: self.pool.clone(), runtime: Handle::current() }
    }
}

impl Blobs for StoredBlobs {
    fn get(&self, sha256: &Digest) -> anyhow::Result<Vec<u8>> {
        stop_if_abandoned();
        let fetch = async { store::record::blob(&mut *self.pool.acquire().await?, self.game, sha256).await };
        let fetched = self.runtime.block_on(async { tokio::time::timeout(FETCH_TIMEOUT, fetch).await });
        fetched.unwrap_or(Err(sqlx::Error::PoolTimedOut)).context("a stored file cannot be read")
    }
}
