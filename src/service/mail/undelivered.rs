//! Mail and webhooks that keep failing, as their people and the operator are shown them.

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use uuid::Uuid;

use crate::service::{Caller, Result, Service, now};
use crate::store::server_faults::Protocol;
use crate::store::{self, Db};

/// A failure is shown once it has outlasted this many tries, which take about a minute.
const LASTING: i32 = 5;
const MOST_SHOWN: i64 = 100;
/// What was given up is shown for this long at most, and a letter can bounce for as long.
const REMEMBERED: TimeDelta = TimeDelta::days(14);
/// A letter that has not bounced in this time shows that its address works.
const TIME_TO_BOUNCE: TimeDelta = TimeDelta::minutes(15);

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
        let mut list = if caller.operates { for_the_operator(&mut db, retry).await? } else { Vec::new() };
        let only_for = if caller.operates { None } else { Some(account) };
        let most = if retry { None } else { Some(MOST_SHOWN) };
        for mut item in store::outbox::failing(&mut db, only_for, LASTING, most).await? {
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
                error: if is_own { item.error } else { None },
            });
        }
        Ok(list)
    }

    /// Ends the alarms whose cause has been mended, or that nobody can act on any more.
    pub async fn clear_old_alarms(&self) -> Result<()> {
        let mut db = self.pool.acquire().await?;
        let old = now() - REMEMBERED;
        store::outbox::follow_new_addresses(&mut db, now()).await?;
        store::outbox::forget_given_up(&mut db, old, now() - TIME_TO_BOUNCE).await?;
        store::mailbox::forget_held_before(&mut db, old).await?;
        Ok(store::sent_letters::forget_before(&mut db, old).await?)
    }
}

/// The mail servers that cannot be used, and the messages that could not be dealt with.
async fn for_the_operator(db: &mut Db, retry: bool) -> Result<Vec<Undelivered>> {
    if retry {
        store::mailbox::retry_held(db, now()).await?;
        store::server_faults::retry(db, now()).await?;
    }
    let servers = store::server_faults::all(db).await?.into_iter().map(|fault| Undelivered {
        game: None,
        to: match fault.protocol {
            Protocol::Smtp => "anyone, as the server at smtp_url cannot be used".into(),
            Protocol::Imap => "the arbiter, whose mailbox cannot be read".into(),
        },
        since: fault.since,
        attempts: fault.attempts,
        next_try: Some(fault.due_at),
        error: Some(fault.error),
    });
    let messages = store::mailbox::held(db).await?.into_iter().map(|held| Undelivered {
        game: None,
        to: format!("the arbiter: the unread message with UID {} in its mailbox", held.uid),
        since: held.since,
        attempts: held.attempts,
        next_try: held.due_at,
        error: Some(held.error),
    });
    Ok(servers.chain(messages).collect())
}
