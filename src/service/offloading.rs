//! Shares the processors between accounts, and keeps parsing and judging off the async threads.
//!
//! Each account's heavy requests run one at a time, and wait for that with no connection or lock.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};
use std::time::Duration;

use anyhow::Context;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use uuid::Uuid;

use super::{Error, Result, Service};
use crate::input::unless_abandoned;

/// Reading more than this may take a hundred megabytes.
const BULKY_BYTES: usize = 1 << 20;
/// A byte of TOML swells as much as this many of anything else.
const TOML_WEIGHT: usize = 8;
/// More than a small server has cores, so that a few slow accounts leave room for the others.
const WORKERS: usize = 8;
const LONGEST_QUEUE: usize = 100;

/// Whose requests wait for one another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Queue {
    Account(Uuid),
    /// A record may take an hour to arrive, and must not hold up its sender's turns.
    UploadsOf(Uuid),
    Visitor(IpAddr),
    /// For a turn that comes from no account.
    Game(Uuid),
}

#[derive(Default)]
pub struct Queues(Mutex<HashMap<Queue, Weak<Semaphore>>>);

tokio::task_local! {
    /// The head of the queue, which the present request holds.
    static PLACE: Arc<OwnedSemaphorePermit>;
}

impl Queues {
    fn join(&self, queue: Queue) -> Result<Arc<Semaphore>> {
        let mut queues = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        queues.retain(|_, waiting| waiting.strong_count() > 0);
        let head = queues.get(&queue).and_then(Weak::upgrade).unwrap_or_else(|| Semaphore::new(1).into());
        queues.insert(queue, Arc::downgrade(&head));
        if Arc::strong_count(&head) > LONGEST_QUEUE { Err(Error::Busy) } else { Ok(head) }
    }
}

impl Service {
    /// Does the work once all that is ahead of it in its queue is done.
    pub async fn in_turn<T>(&self, queue: Queue, work: impl Future<Output = T>) -> Result<T> {
        let place = self.queues.join(queue)?.acquire_owned().await.map_err(anyhow::Error::from)?;
        Ok(PLACE.scope(place.into(), work).await)
    }
}

/// Tells the work to stop, when the request that waits for it is dropped.
#[derive(Default)]
struct Waiter(Arc<AtomicBool>);

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    on_threads_of(&Handle::current(), work).await
}

async fn on_threads_of<T: Send + 'static>(
    runtime: &Handle,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    static FREE_WORKERS: Semaphore = Semaphore::const_new(WORKERS);
    let worker = FREE_WORKERS.acquire().await.map_err(anyhow::Error::from)?;
    // The work holds its places until it has really stopped.
    let places = (worker, PLACE.try_with(Arc::clone).ok());
    let waiter = Waiter::default();
    let flag = waiter.0.clone();
    let done = runtime.spawn_blocking(move || (unless_abandoned(flag, work), places).0).await;
    done.map_err(anyhow::Error::from)?.context("the work was abandoned")?
}

/// For work on up to `bytes` of a scenario, a book or a message. Bulky ones go one at a time, which caps their memory.
pub async fn off_thread_reading<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    static BULKY: Semaphore = Semaphore::const_new(1);
    // Always the same thread, since glibc keeps what a thread has freed for that thread alone.
    static READER: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
        Builder::new_current_thread().max_blocking_threads(1).thread_keep_alive(Duration::MAX).build()
    });
    if bytes <= BULKY_BYTES {
        return off_thread(work).await;
    }
    let place = BULKY.acquire().await.map_err(anyhow::Error::from)?;
    let reader = READER.as_ref().map_err(anyhow::Error::from)?;
    on_threads_of(reader.handle(), move || (work(), place).0).await
}

/// What a rulebook's text counts for in [`off_thread_reading`].
pub fn book_bytes(source: Option<&[u8]>) -> usize {
    source.map_or(0, <[u8]>::len) * TOML_WEIGHT
}
