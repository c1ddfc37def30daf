//! Recovers from a database that was read-only, as after a failover or at a host's limit on size.
//!
//! A connection that was opened then can stay read-only for as long as it lives, so it is used only once.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use sqlx::PgConnection;

/// The pool counts a connection's age from a moment after it has been looked at.
const MARGIN: Duration = Duration::from_secs(1);

/// Remembers when a new connection last proved read-only.
pub struct ReadOnly {
    start: Instant,
    /// Milliseconds after `start`, with the margin. 0 for never.
    last_seen: AtomicU64,
}

impl ReadOnly {
    pub fn new() -> Self {
        Self { start: Instant::now(), last_seen: AtomicU64::new(0) }
    }

    /// Asks a new connection whether it is read-only.
    pub async fn look_at(&self, db: &mut PgConnection) -> sqlx::Result<()> {
        let sql = "select current_setting('transaction_read_only')::boolean";
        if sqlx::query_scalar(sql).fetch_one(db).await? {
            self.last_seen.store((self.start.elapsed() + MARGIN).as_millis() as u64, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Whether a connection of this `age` was opened after the database was last seen to be read-only.
    pub fn was_over_before(&self, age: Duration) -> bool {
        let opened = self.start.elapsed().saturating_sub(age);
        opened >= Duration::from_millis(self.last_seen.load(Ordering::Relaxed))
    }
}
