//! When a letter, a webhook call or a message that has failed is tried again.

use chrono::{DateTime, TimeDelta, Utc};

use crate::mail::{Failure, Remedy};
use crate::service::{Result, now};
use crate::store::outbox::Item;
use crate::store::{self, Db};

const FIRST_RETRY: TimeDelta = TimeDelta::seconds(5);
const SLOWEST_RETRY: TimeDelta = TimeDelta::minutes(30);
const GIVE_UP_AFTER: TimeDelta = TimeDelta::days(7);

/// When to try again, after this many earlier failures. The wait doubles each time.
pub(super) fn next_try(attempts: i32) -> DateTime<Utc> {
    now() + (FIRST_RETRY * (1 << attempts.min(12))).min(SLOWEST_RETRY)
}

/// A cause as it is logged and stored: one short line.
pub(super) fn cause_in_brief(cause: impl std::fmt::Display) -> String {
    crate::input::printable(&format!("{:.300}", format!("{cause:#}")))
}

/// Puts an item off until its next try, or gives it up.
pub(super) async fn put_off(db: &mut Db, mut item: Item, Failure { cause, remedy }: Failure) -> Result<Item> {
    let cause = cause_in_brief(cause);
    tracing::warn!(item = %item.id, attempts = item.attempts + 1, is_webhook = item.webhook_id.is_some(), "a delivery failed: {cause}");
    let next = match remedy {
        Remedy::TryAgain | Remedy::LeaveOutFiles => Some(next_try(item.attempts)),
        Remedy::TryAfter(wait) => Some(next_try(item.attempts).max(now() + wait)),
        Remedy::Skip | Remedy::GiveUp => None,
    };
    item.due_at = next.filter(|next| *next - item.created_at < GIVE_UP_AFTER);
    item.attempts += 1;
    item.error = Some(cause);
    item.failed_at = Some(now());
    store::outbox::put_off(db, &item).await?;
    Ok(item)
}
