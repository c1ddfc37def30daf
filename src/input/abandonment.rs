//! Lets long work stop once nobody waits for it. The work's result is thrown away, so no ruling depends on this.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static IS_ABANDONED: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Unwinding with this skips the panic hook, and saves every loop from passing an error up.
struct Abandoned;

/// `None` if the work stopped because the flag was set.
pub fn unless_abandoned<T>(flag: Arc<AtomicBool>, work: impl FnOnce() -> T) -> Option<T> {
    IS_ABANDONED.set(Some(flag));
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        stop_if_abandoned();
        work()
    }));
    IS_ABANDONED.set(None);
    match outcome {
        Ok(value) => Some(value),
        Err(cause) if cause.is::<Abandoned>() => None,
        Err(panic) => resume_unwind(panic),
    }
}

/// Long loops call this each time round.
pub fn stop_if_abandoned() {
    if IS_ABANDONED.with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))) {
        resume_unwind(Box::new(Abandoned));
    }
}
