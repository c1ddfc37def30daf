//! Notices a Postgres that has frozen. It then neither answers nor hangs up, so a request would wait for ever.

use std::time::Duration;

use sqlx::{Connection, PgConnection};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, timeout};

use super::{Error, Service};

/// How long a request runs before the database is checked, and how long between checks.
const INTERVAL: Duration = Duration::from_secs(3);
/// How long a new connection may take.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(6);

/// When the last look ended, and whether it found the database frozen. Waiting requests share a look.
#[derive(Default)]
pub struct Watchdog(Mutex<Option<(Instant, bool)>>);

impl Service {
    /// Ends only if the database freezes. A request that is merely slow is left to run.
    pub async fn database_frozen(&self) -> Error {
        loop {
            sleep(INTERVAL).await;
            let asked = Instant::now();
            let mut last = self.watchdog.0.lock().await;
            if last.is_none_or(|(ended, _)| ended < asked) {
                // A refusal is an answer too.
                let connect =
                    async { PgConnection::connect_with(&self.pool.connect_options()).await?.close().await };
                let is_frozen = timeout(CONNECT_TIMEOUT, connect).await.is_err();
                *last = Some((Instant::now(), is_frozen));
            }
            if last.is_some_and(|(_, is_frozen)| is_frozen) {
                return sqlx::Error::PoolTimedOut.into();
            }
        }
    }
}
