//! Empties the outbox. An item is removed only after it has gone, so a crash repeats it and never loses it.

use chrono::{DateTime, TimeDelta, Utc};

use super::notices::{about, post};
use super::wording::name_the_others;
use crate::mail::{Enclosure, Failure, Letter, Part, Postman, Remedy};
use crate::record::{Entry, EntryKind};
use crate::service::access::Access;
use crate::service::turns::files::safe_name;
use crate::service::{Result, Service, now};
use crate::store::outbox::Item;
use crate::store::{self, Db};

const FIRST_RETRY: TimeDelta = TimeDelta::seconds(5);
const SLOWEST_RETRY: TimeDelta = TimeDelta::minutes(30);
const GIVE_UP_AFTER: TimeDelta = TimeDelta::days(7);

/// When to try again, after this many earlier failures.
pub(super) fn next_try(attempts: i32) -> DateTime<Utc> {
    now() + (FIRST_RETRY * (1 << attempts.min(12))).min(SLOWEST_RETRY)
}

impl Service {
    /// Tries one letter. False if none was due.
    pub async fn deliver_letter(&self, postman: &Postman) -> Result<bool> {
        let mut db = self.pool.begin().await?;
        let Some(item) = store::outbox::claim_letter(&mut db, now()).await? else {
            return Ok(false);
        };
        // A move counts as seen before its letter leaves, so that it cannot be withdrawn on the way.
        // If that cannot be noted, writing the letter fails too, and says why.
        if !note_mailed(&mut db, &item).await.unwrap_or(false) {
            let sent = self.send_letter(&mut db, postman, &item).await;
            let item = settle(&mut db, item, sent).await?;
            if let Some(item) = item.filter(|item| item.due_at.is_none()) {
                tell_mover(
                    &mut db,
                    &item,
                    "could not be delivered. The move is safe on the game's page, but do tell him",
                )
                .await?;
            }
        }
        db.commit().await?;
        Ok(true)
    }

    async fn send_letter(&self, db: &mut Db, postman: &Postman, item: &Item) -> Result<Result<(), Failure>> {
        let letter = match (&item.letter, notice_of(db, item).await?) {
            (Some(letter), _) => with_drafts(db, item, serde_json::from_str(letter)?).await?,
            (None, Some((access, address, entry))) => self.notice(db, &access, &address, &entry).await?,
            (None, None) => None,
        };
        let Some(mut letter) = letter else { return Ok(Ok(())) };
        self.brief_if_invited_to_open(db, item, &mut letter).await?;
        name_the_others(db, item, &mut letter).await?;
        let send = async |letter| {
            postman.send(item.id, self.policy.post.write(item.id, letter).map_err(Failure::lasting)?).await
        };
        let without_extras = letter.without_extras();
        let plain = without_extras.as_ref().unwrap_or(&letter);
        let with_links = (!plain.files.is_empty()).then(|| plain.clone().with_links());
        // Only where replies are read can a letter come back as its reader's words.
        if letter.after_move.is_some() {
            let forms = [Some(&letter), with_links.as_ref()].into_iter().flatten();
            let phrases = forms.flat_map(|form| self.policy.post.phrases(item.id, form)).collect();
            store::conversation::note_sent(db, phrases).await?;
        }
        // A picture or a receipt must not cost the letter its files.
        let sent = match (send(letter).await, without_extras) {
            (Err(Failure { remedy: Remedy::LeaveOutFiles, .. }), Some(lighter)) => send(lighter).await,
            (sent, _) => sent,
        };
        Ok(match (sent, with_links) {
            (Err(Failure { remedy: Remedy::LeaveOutFiles, cause }), Some(with_links)) => {
                tracing::warn!(item = %item.id, "a letter's files were refused, so it goes with links: {cause}");
                let sent = send(with_links).await;
                if sent.is_ok() {
                    tell_mover(
                        db,
                        item,
                        "was refused with your file attached. He has been sent a link to the file instead",
                    )
                    .await?;
                }
                sent
            }
            (sent, _) => sent,
        })
    }
}

/// Removes an item that has gone. One that has not is put off, and returned.
pub(super) async fn settle(
    db: &mut Db,
    mut item: Item,
    sent: Result<Result<(), Failure>>,
) -> Result<Option<Item>> {
    let Failure { cause, remedy } = match sent {
        Ok(Ok(())) => return Ok(store::outbox::remove(db, item.id).await.map(|()| None)?),
        Ok(Err(failure)) => failure,
        Err(error) if error.is_outage() => return Err(error),
        Err(error) => Failure::passing(error),
    };
    let cause = crate::input::printable(&format!("{cause:.300}"));
    tracing::warn!(item = %item.id, attempts = item.attempts + 1, is_webhook = item.webhook_id.is_some(), "a delivery failed: {cause}");
    let next = match remedy {
        Remedy::TryAgain | Remedy::LeaveOutFiles => Some(next_try(item.attempts)),
        Remedy::TryAfter(wait) => Some(next_try(item.attempts).max(now() + wait)),
        Remedy::None => None,
    };
    item.due_at = next.filter(|next| *next - item.created_at < GIVE_UP_AFTER);
    item.attempts += 1;
    item.error = Some(cause);
    store::outbox::put_off(db, &item).await?;
    Ok(Some(item))
}

/// `None` if its seat has been given to another since, who alone may now see the side's files.
async fn with_drafts(db: &mut Db, item: &Item, mut letter: Letter) -> Result<Option<Letter>> {
    let Some(game) = item.game_id.filter(|_| !letter.drafts.is_empty()) else { return Ok(Some(letter)) };
    let reader = Access::for_mail(db, game, item.seat, None).await?;
    let Some(side) = reader.and_then(|(access, _)| access.seat?.side) else { return Ok(None) };
    for draft in &letter.drafts {
        if let Some((name, bytes)) = store::drafts::get(db, game, &side, *draft).await? {
            let path = format!("/api/v1/games/{game}/drafts/{draft}");
            letter.files.push(Enclosure { name: safe_name(&name), bytes, path });
        }
    }
    Ok(Some(letter))
}

/// If the item tells a player of another's move, its sender learns what became of the letter.
async fn tell_mover(db: &mut Db, item: &Item, fate: &str) -> Result<()> {
    let Some((reader, _, Entry { kind: EntryKind::Turn(turn), .. })) = notice_of(db, item).await? else {
        return Ok(());
    };
    let Some(player) = reader.seat.filter(|seat| seat.side.is_some() && seat.number != turn.seat) else {
        return Ok(());
    };
    let Some((mover, address)) = Access::for_mail(db, reader.game.id, Some(turn.seat), None).await? else {
        return Ok(());
    };
    let text = format!("The letter that tells {} of your move {} {fate}.", player.name, turn.seq());
    let mut letter = about(&mover.game, &address, mover.seat.as_ref(), vec![Part::Text(text)]);
    letter.after_move = letter.after_move.and(Some(turn.seq()));
    post(db, mover.seat.as_ref(), &letter).await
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
