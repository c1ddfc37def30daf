//! Shares the processors between accounts, and keeps parsing and judging off the async threads.
//!
//! Each account's heavy requests run one at a time, and wait for that with no connection or lock.
//! All visitors together have a small share, which is apart from the club's.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};
use std::time::Duration;

use anyhow::Context;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit};
use uuid::Uuid;

use super::{Error, Result, Service};
use crate::input::unless_abandoned;
use crate::record::SeatNumber;

/// Hashing, parsing or packing this much takes no longer than handing it to another thread.
const SLIGHT_BYTES: usize = 32 << 10;
/// Reading more than this may take a hundred megabytes.
const BULKY_BYTES: usize = 1 << 20;
/// A byte of TOML swells as much as this many of anything else.
const TOML_WEIGHT: usize = 8;
/// More than a small server has cores, so that a few slow accounts leave room for the others.
const WORKERS: usize = 8;
const LONGEST_QUEUE: usize = 100;
/// How many requests of visitors run at once.
const VISITORS_READING: usize = 2;
const VISITORS_WITH_FILES: usize = 1;

/// Whose requests wait for one another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Queue {
    Account(Uuid),
    /// Loading or auditing records may take an hour, and must not hold up the account's pages or turns.
    RecordsOf(Uuid),
    /// For a player who came by the link in a letter: his game and seat.
    Seat(Uuid, SeatNumber),
    /// For a turn that comes from no account.
    Game(Uuid),
    /// For what a visitor reads.
    Visitor(IpAddr),
    /// For what he sends to be judged or checked.
    FilesOfVisitor(IpAddr),
}

impl Queue {
    /// The places that it shares with every other queue of its kind.
    fn share(self) -> Option<&'static Semaphore> {
        static READING: Semaphore = Semaphore::const_new(VISITORS_READING);
        static WITH_FILES: Semaphore = Semaphore::const_new(VISITORS_WITH_FILES);
        match self {
            Self::Visitor(_) => Some(&READING),
            Self::FilesOfVisitor(_) => Some(&WITH_FILES),
            Self::Account(_) | Self::RecordsOf(_) | Self::Seat(..) | Self::Game(_) => None,
        }
    }
}

#[derive(Default)]
pub struct Queues(Mutex<HashMap<Queue, Weak<Semaphore>>>);

/// The head of a queue, and its place in any share.
struct PlaceInQueue {
    queue: Queue,
    _head: OwnedSemaphorePermit,
    _shared: Option<SemaphorePermit<'static>>,
}

tokio::task_local! {
    /// The one that the present request holds.
    static PLACE: Arc<PlaceInQueue>;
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
        let head = self.queues.join(queue)?.acquire_owned().await.map_err(anyhow::Error::from)?;
        let shared = match queue.share() {
            Some(share) => Some(share.acquire().await.map_err(anyhow::Error::from)?),
            None => None,
        };
        Ok(PLACE.scope(PlaceInQueue { queue, _head: head, _shared: shared }.into(), work).await)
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

/// For work whose time depends only on its `bytes`, as judging's does not.
pub async fn off_thread_unless_slight<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    if bytes <= SLIGHT_BYTES { work() } else { off_thread(work).await }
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

/// Reads one bulky thing at a time, which caps their memory.
struct BulkReader {
    place: Semaphore,
    /// Always the same thread, since glibc keeps what a thread has freed for that thread alone.
    thread: LazyLock<std::io::Result<Runtime>>,
}

impl BulkReader {
    const fn new() -> Self {
        Self {
            place: Semaphore::const_new(1),
            thread: LazyLock::new(|| {
                Builder::new_current_thread().max_blocking_threads(1).thread_keep_alive(Duration::MAX).build()
            }),
        }
    }
}

/// For work on up to `bytes` of a scenario, a book or a message. The club never waits for a visitor's.
pub async fn off_thread_reading<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    static FOR_THE_CLUB: BulkReader = BulkReader::new();
    static FOR_VISITORS: BulkReader = BulkReader::new();
    if bytes <= BULKY_BYTES {
        return off_thread(work).await;
    }
    let is_visitors =
        PLACE.try_with(|place| matches!(place.queue, Queue::FilesOfVisitor(_))).unwrap_or(false);
    let reader = if is_visitors { &FOR_VISITORS } else { &FOR_THE_CLUB };
    let place = reader.place.acquire().await.map_err(anyhow::Error::from)?;
    let thread = reader.thread.as_ref().map_err(anyhow::Error::from)?;
    on_threads_of(thread.handle(), move || (work(), place).0).await
}

/// What a rulebook's text counts for in [`off_thread_reading`].
pub fn book_bytes(source: Option<&[u8]>) -> usize {
    source.map_or(0, <[u8]>::len) * TOML_WEIGHT
}
