//! Recovers from a database that was read-only, as after a failover or at a host's limit on size.
//!
//! A connection that was opened then can stay read-only for as long as it lives, so it is used only once.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use sqlx::Connection;
use sqlx::postgres::PgPoolOptions;

/// The pool counts a connection's age from a moment after it has been looked at.
const MARGIN: Duration = Duration::from_secs(1);
/// The pool tests each connection as it is given back. One that has been idle for longer than this is tested again.
const JUST_TESTED: Duration = Duration::from_millis(50);

/// When a new connection last proved read-only.
struct LastReadOnly {
    start: Instant,
    /// After `start`, with the margin. 0 for never.
    milliseconds: AtomicU64,
}

impl LastReadOnly {
    fn is_now(&self) {
        self.milliseconds.store((self.start.elapsed() + MARGIN).as_millis() as u64, Ordering::Relaxed);
    }

    fn was_before_opening(&self, age: Duration) -> bool {
        let opened = self.start.elapsed().saturating_sub(age);
        opened >= Duration::from_millis(self.milliseconds.load(Ordering::Relaxed))
    }
}

pub fn recover_from(pool: PgPoolOptions) -> PgPoolOptions {
    let noted = Arc::new(LastReadOnly { start: Instant::now(), milliseconds: AtomicU64::new(0) });
    let last = noted.clone();
    pool.after_connect(move |db, _| {
        let noted = noted.clone();
        Box::pin(async move {
            let sql = "select current_setting('transaction_read_only')::boolean";
            if sqlx::query_scalar(sql).fetch_one(db).await? {
                noted.is_now();
            }
            Ok(())
        })
    })
    .test_before_acquire(false)
    .before_acquire(move |db, connection| {
        let is_writable = last.was_before_opening(connection.age);
        let was_just_tested = connection.idle_for < JUST_TESTED;
        Box::pin(async move { Ok(is_writable && (was_just_tested || db.ping().await.is_ok())) })
    })
}
