//! Empties the outbox. An item is removed only after it has gone, so a crash repeats it and never loses it.

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use uuid::Uuid;

use crate::mail::{Failure, Letter, Postman};
use crate::record::{Entry, EntryKind};
use crate::service::access::Access;
use crate::service::{Caller, Result, Service, now};
use crate::store::outbox::{Item, Queue};
use crate::store::{self, Db};

const FIRST_RETRY: TimeDelta = TimeDelta::seconds(5);
const SLOWEST_RETRY: TimeDelta = TimeDelta::minutes(30);
const GIVE_UP_AFTER: TimeDelta = TimeDelta::days(7);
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
    /// Tries one letter. False if none was due.
    pub async fn deliver_letter(&self, postman: &Postman) -> Result<bool> {
        let mut db = self.pool.begin().await?;
        let Some(item) = store::outbox::claim(&mut db, Queue::Letters, now()).await? else {
            return Ok(false);
        };
        // A move counts as seen before its letter leaves, so that it cannot be withdrawn on the way.
        // If that cannot be noted, writing the letter fails too, and says why.
        if !note_mailed(&mut db, &item).await.unwrap_or(false) {
            let sent = self.send_letter(&mut db, postman, &item).await;
            settle(&mut db, item, sent).await?;
        }
        db.commit().await?;
        Ok(true)
    }

    /// Tries one webhook. False if none was due.
    pub async fn deliver_webhook(&self) -> Result<bool> {
        let mut db = self.pool.begin().await?;
        let Some(item) = store::outbox::claim(&mut db, Queue::Webhooks, now()).await? else {
            return Ok(false);
        };
        let sent = self.call_webhook(&mut db, &item).await;
        settle(&mut db, item, sent).await?;
        db.commit().await?;
        Ok(true)
    }

    async fn send_letter(&self, db: &mut Db, postman: &Postman, item: &Item) -> Result<Result<(), Failure>> {
        let letter: Option<Letter> = match (&item.letter, notice_of(db, item).await?) {
            (Some(letter), _) => Some(serde_json::from_str(letter)?),
            (None, Some((access, address, entry))) => self.notice(db, &access, &address, &entry).await?,
            (None, None) => None,
        };
        Ok(match letter.map(|letter| self.policy.post.write(item.id, letter)) {
            None => Ok(()),
            Some(Err(error)) => Err(Failure::lasting(error)),
            Some(Ok(message)) => postman.send(item.id, message).await,
        })
    }

    /// The lasting failures that concern the caller. With `retry`, each is tried again at once.
    pub async fn undelivered(&self, caller: &Caller, retry: bool) -> Result<Vec<Undelivered>> {
        let account = caller.acting()?;
        let mut db = self.pool.acquire().await?;
        let mut list = Vec::new();
        for mut item in
            store::outbox::failing(&mut db, (!caller.operates).then_some(account), LASTING).await?
        {
            if retry {
                item.due_at = Some(now());
                store::outbox::put_off(&mut db, &item).await?;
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

/// Removes an item that has gone, and puts off one that has not.
async fn settle(db: &mut Db, mut item: Item, sent: Result<Result<(), Failure>>) -> Result<()> {
    let Failure { cause, is_final } = match sent {
        Ok(Ok(())) => return Ok(store::outbox::remove(db, item.id).await?),
        Ok(Err(failure)) => failure,
        Err(error) if error.is_outage() => return Err(error),
        Err(error) => Failure::passing(error),
    };
    tracing::warn!(item = %item.id, attempts = item.attempts + 1, is_webhook = item.webhook_id.is_some(), "a delivery failed");
    let wait = (FIRST_RETRY * (1 << item.attempts.min(12))).min(SLOWEST_RETRY);
    item.due_at = Some(now() + wait).filter(|next| !is_final && *next - item.created_at < GIVE_UP_AFTER);
    item.attempts += 1;
    item.error = Some(crate::input::printable(&format!("{cause:.300}")));
    Ok(store::outbox::put_off(db, &item).await?)
}

/// The reader of a notice, his address, and the entry that it tells of.
async fn notice_of(db: &mut Db, item: &Item) -> Result<Option<(Access, String, Entry)>> {
    let Some((game, number)) = item.game_id.zip(item.entry) else { return Ok(None) };
    let Some((access, address)) = Access::for_mail(db, game, item.seat, item.account_id).await? else {
        return Ok(None);
    };
    Ok(Some((access, address, store::record::entry(db, game, number).await?)))
}

/// Notes that a notice's reader is about to be shown a move. False if there was nothing to note.
async fn note_mailed(db: &mut Db, item: &Item) -> Result<bool> {
    let Some((access, _, Entry { kind: EntryKind::Turn(turn), .. })) = notice_of(db, item).await? else {
        return Ok(false);
    };
    let is_new = access.seat.as_ref().is_some_and(|seat| seat.seen_seq < turn.seq());
    let is_shown = is_new && turn.hands_over() && !access.game.status.moves.is_undone(turn.seq());
    if is_shown {
        access.note_seen(db, turn.seq()).await?;
    }
    Ok(is_shown)
}
