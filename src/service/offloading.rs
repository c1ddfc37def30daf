//! Parsing and judging take too long to hold an async thread. Only so much runs at once, which caps its memory.

use tokio::sync::Semaphore;

use super::Result;

/// Reading more than this may take a hundred megabytes.
const BULKY_BYTES: usize = 1 << 20;
/// A byte of TOML swells as much as this many of anything else.
const TOML_WEIGHT: usize = 8;

pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    static WORKERS: Semaphore = Semaphore::const_new(4);
    // The work holds its place, because it goes on though its request is dropped.
    let place = WORKERS.acquire().await.map_err(anyhow::Error::from)?;
    tokio::task::spawn_blocking(move || (work(), place).0).await.map_err(anyhow::Error::from)?
}

/// For work on up to `bytes` of a scenario, a record or a message. Bulky ones go one at a time.
pub async fn off_thread_reading<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    static BULKY: Semaphore = Semaphore::const_new(1);
    let place = match bytes > BULKY_BYTES {
        true => Some(BULKY.acquire().await.map_err(anyhow::Error::from)?),
        false => None,
    };
    off_thread(move || (work(), place).0).await
}

/// What a rulebook's text counts for in [`off_thread_reading`].
pub fn book_bytes(source: Option<&[u8]>) -> usize {
    source.map_or(0, <[u8]>::len) * TOML_WEIGHT
}
