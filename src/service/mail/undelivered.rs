//! Mail and webhooks that keep failing, as their people and the operator are shown them.

use chrono::{DateTime, Utc};
use serde::Serialize;
use uuid::Uuid;

use crate::service::{Caller, Result, Service, now};
use crate::store::{self, Db};

/// A failure is shown once it has outlasted this many tries, which take about a minute.
const LASTING: i32 = 5;

#[derive(Serialize, utoipa::ToSchema)]
pub struct Undelivered {
    pub game: Option<Uuid>,
    /// Whom or what it is for.
    pub to: String,
    pub since: DateTime<Utc>,
    pub attempts: i32,
    /// Absent once it has been given up.
    pub next_try: Option<DateTime<Utc>>,
    /// It may name the address, so only its owner and the operator are told.
    pub error: Option<String>,
}

impl Service {
    /// The lasting failures that concern the caller. With `retry`, each is tried again at once.
    pub async fn undelivered(&self, caller: &Caller, retry: bool) -> Result<Vec<Undelivered>> {
        let account = caller.acting()?;
        let mut db = self.pool.acquire().await?;
        let mut list = if caller.operates { not_taken_in(&mut db, retry).await? } else { Vec::new() };
        for mut item in
            store::outbox::failing(&mut db, (!caller.operates).then_some(account), LASTING).await?
        {
            if retry {
                item.due_at = Some(now());
                store::outbox::put_off(&mut db, &item).await?;
                if let Some(webhook) = item.webhook_id {
                    store::webhooks::resume(&mut db, webhook).await?;
                }
            }
            let seats = store::seats::of_games(&mut db, item.game_id.as_slice()).await?;
            let seat = seats.into_iter().find(|seat| Some(seat.number) == item.seat);
            let is_own = caller.operates
                || [item.account_id, seat.as_ref().and_then(|seat| seat.account_id)].contains(&Some(account));
            let other = if item.webhook_id.is_some() { "a webhook" } else { "someone with no seat" };
            list.push(Undelivered {
                game: item.game_id,
                to: seat.map_or(other.into(), |seat| seat.name),
                since: item.created_at,
                attempts: item.attempts,
                next_try: item.due_at,
                error: item.error.filter(|_| is_own),
            });
        }
        Ok(list)
    }
}

/// A mailbox that cannot be read, and the messages in it that could not be dealt with.
async fn not_taken_in(db: &mut Db, retry: bool) -> Result<Vec<Undelivered>> {
    if retry {
        store::mailbox::retry_held(db, now()).await?;
    }
    let mailboxes = store::mailbox::failing(db).await?.into_iter().map(|mailbox| Undelivered {
        game: None,
        to: "the arbiter, whose mailbox cannot be read".into(),
        since: mailbox.failing_since,
        attempts: 1,
        next_try: Some(now()),
        error: Some(mailbox.error),
    });
    let messages = store::mailbox::held(db).await?.into_iter().map(|held| Undelivered {
        game: None,
        to: format!("the arbiter: the unread message with UID {} in its mailbox", held.uid),
        since: held.since,
        attempts: held.attempts,
        next_try: held.due_at,
        error: Some(held.error),
    });
    Ok(mailboxes.chain(messages).collect())
}
