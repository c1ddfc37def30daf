//! Empties the outbox. An item is removed only after it has gone, so a crash repeats it and never loses it.

use super::outgoing::{about, post};
use super::retries::{cause_in_brief, put_off};
use super::servers::note_fault;
use super::wording::name_the_others;
use crate::mail::{Bounce, Enclosure, Failure, Letter, LetterPart, Postman, Remedy, compose, phrases_of};
use crate::record::{Entry, EntryKind};
use crate::service::access::Access;
use crate::service::turns::file_names::safe_name;
use crate::service::{Result, Service, now};
use crate::store::outbox::{Item, Load};
use crate::store::server_faults::Protocol;
use crate::store::{self, Db};

impl Service {
    /// Tries one letter. False if none was due.
    pub async fn deliver_letter(&self, postman: &Postman) -> Result<bool> {
        let mut db = self.pool.begin().await?;
        if !store::server_faults::may_try(&mut db, Protocol::Smtp, now()).await? {
            return Ok(false);
        }
        let Some(item) = store::outbox::claim_letter(&mut db, now()).await? else {
            return Ok(false);
        };
        match postman.connect().await {
            Ok(()) => self.advance(&mut db, postman, item).await?,
            Err(fault) => {
                let cause = note_fault(&mut db, Protocol::Smtp, &fault).await?;
                tracing::warn!("no mail can be sent: {cause}");
                store::outbox::note_outage(&mut db, &cause, now()).await?;
            }
        }
        db.commit().await?;
        Ok(true)
    }

    /// Takes the letter's next step. Whatever must be committed before the letter leaves is a step of its own, and
    /// the letter is then claimed again.
    async fn advance(&self, db: &mut Db, postman: &Postman, mut item: Item) -> Result<()> {
        // The server works again, which is noted first.
        if store::server_faults::clear(db, Protocol::Smtp).await? {
            return Ok(());
        }
        // A move counts as seen before its letter leaves, so that it cannot be withdrawn on the way.
        // If that cannot be noted, writing the letter fails too, and says why.
        if self.policy.sends_mail && note_mailed(db, &item).await.unwrap_or(false) {
            return Ok(());
        }
        let (letter, lighter) = match self.write_letter(db, &item).await {
            Ok(Some(letter)) => lighten(letter, item.load),
            Ok(None) => return Ok(store::outbox::remove(db, item.id).await?),
            Err(error) if error.is_outage() => return Err(error),
            Err(error) => return fail(db, item, Failure::passing(error)).await,
        };
        item.recipient = Some(letter.to.clone());
        // Only where replies are read can a letter come back as its reader's words.
        if letter.after_move.is_some() {
            store::conversation::note_sent(db, phrases_of(&self.policy.post, item.id, &letter), now())
                .await?;
        }
        let may_be_kept = !holds_private_link(&letter);
        let sent = match compose(&self.policy.post, item.id, letter) {
            Ok(message) => postman.send(item.id, message).await,
            Err(error) => Err(Failure::lasting(error)),
        };
        match (sent, lighter) {
            (Ok(()), _) => {
                if !may_be_kept {
                    item.letter = None;
                }
                self.note_sent(db, &item, lighter).await
            }
            (Err(Failure { remedy: Remedy::LeaveOutFiles, cause }), Some(load)) => {
                tracing::warn!(item = %item.id, "a letter was refused, so it goes lighter: {}", cause_in_brief(cause));
                Ok(store::outbox::put_off(db, &Item { load, ..item }).await?)
            }
            (Err(failure), _) => fail(db, item, failure).await,
        }
    }

    /// `None` if there is nothing to tell, or nobody to tell it to.
    async fn write_letter(&self, db: &mut Db, item: &Item) -> Result<Option<Letter>> {
        let letter = match (&item.letter, notice_of(db, item).await?) {
            (Some(letter), _) => with_drafts(db, item, serde_json::from_str(letter)?).await?,
            (None, Some((access, address, entry))) => self.notice(db, &access, &address, &entry).await?,
            (None, None) => None,
        };
        let Some(mut letter) = letter else { return Ok(None) };
        self.brief_if_invited_to_open(db, item, &mut letter).await?;
        name_the_others(db, item, &mut letter).await?;
        Ok(Some(letter))
    }

    async fn note_sent(&self, db: &mut Db, item: &Item, lighter: Option<Load>) -> Result<()> {
        store::outbox::remove(db, item.id).await?;
        if self.policy.sends_mail {
            store::sent_letters::add(db, item, lighter, now()).await?;
        }
        if item.load == Load::LinksForFiles {
            let fate = "was refused with your file attached. He has been sent a link to the file instead";
            tell_mover(db, item, fate).await?;
        }
        Ok(())
    }

    /// False if the bounce is of no letter that went. The relay has done its own retrying, so the letter is sent again
    /// only if it can be made lighter.
    pub(super) async fn take_bounce(&self, identity: &str, Bounce { ids, failure }: Bounce) -> Result<bool> {
        let mut db = self.pool.begin().await?;
        if !store::mailbox::mark_seen(&mut db, identity, now()).await? {
            return Ok(false);
        }
        let Some(mut item) = store::sent_letters::take_back(&mut db, &ids, now()).await? else {
            return Ok(false);
        };
        if item.letter.is_none() && item.entry.is_none() {
            let cause = format!("its private link was not kept, so make a new one; {}", failure.cause);
            fail(&mut db, item, Failure::lasting(cause)).await?;
        } else if failure.remedy == Remedy::LeaveOutFiles && item.due_at.is_some() {
            tracing::warn!(item = %item.id, "a letter goes lighter, as {}", cause_in_brief(failure.cause));
        } else {
            item.load = Load::Whole;
            fail(&mut db, item, Failure::lasting(failure.cause)).await?;
        }
        db.commit().await?;
        Ok(true)
    }
}

/// The letter with no more than `load`, and the next step down if there is one. A picture or a receipt goes before the files do.
fn lighten(mut letter: Letter, load: Load) -> (Letter, Option<Load>) {
    if let Some(plain) = letter.without_extras() {
        if load == Load::Whole {
            return (letter, Some(Load::NoExtras));
        }
        letter = plain;
    }
    match load {
        _ if letter.files.is_empty() => (letter, None),
        Load::LinksForFiles => (letter.with_links(), None),
        Load::Whole | Load::NoExtras => (letter, Some(Load::LinksForFiles)),
    }
}

/// Whether the letter has a link such as an invitation, which the database must not keep once the letter has gone.
fn holds_private_link(letter: &Letter) -> bool {
    let is_open = |path: &str| path.starts_with("/games/") || path.starts_with("/api/v1/games/");
    letter.parts.iter().any(|part| matches!(part, LetterPart::Link(_, path) if !is_open(path)))
}

async fn fail(db: &mut Db, item: Item, failure: Failure) -> Result<()> {
    let item = put_off(db, item, failure).await?;
    if item.due_at.is_none() {
        let fate = "could not be delivered. The move is safe on the game's page, but do tell him";
        tell_mover(db, &item, fate).await?;
    }
    Ok(())
}

/// Attaches a teammate's files. `None` if the reader has been replaced since, and may no longer see them.
async fn with_drafts(db: &mut Db, item: &Item, mut letter: Letter) -> Result<Option<Letter>> {
    if letter.drafts.is_empty() {
        return Ok(Some(letter));
    }
    let Some(game) = item.game_id else { return Ok(Some(letter)) };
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
    let mut letter = about(&mover.game, &address, mover.seat.as_ref(), vec![LetterPart::Text(text)]);
    letter.date_from_part(turn.seq());
    post(db, mover.seat.as_ref(), &letter).await
}

/// The reader of a notice, his address, and the entry that it tells of.
async fn notice_of(db: &mut Db, item: &Item) -> Result<Option<(Access, String, Entry)>> {
    let (Some(game), Some(number)) = (item.game_id, item.entry) else { return Ok(None) };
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
