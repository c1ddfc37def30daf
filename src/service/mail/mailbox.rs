//! Reads the IMAP mailbox. A message that cannot be dealt with is held and tried again, and holds up no other.

use std::time::Duration;

use sqlx::Connection;

use super::answer::bare_letter;
use super::outgoing::post;
use super::retries::{cause_in_brief, next_try};
use super::senders;
use super::servers::note_fault;
use crate::mail::imap::Inbox;
use crate::mail::{Endpoint, Incoming, Origin, ServerFault, is_same_mailbox};
use crate::service::access::Access;
use crate::service::{Result, Service, now};
use crate::store::mailbox::HeldMessage;
use crate::store::server_faults::Protocol;
use crate::store::{self, Db};

/// The most new messages that one look takes.
const AT_A_TIME: usize = 50;
/// This many tries take about three quarters of an hour. Then the sender is told, since he may have a deadline.
const MAX_ATTEMPTS: i32 = 10;
/// A look at the mailbox that takes longer than this counts as a fault of the server.
const LOOK_TIMEOUT: Duration = Duration::from_secs(240);
const NOT_TAKEN: &str = "The arbiter has your message, but has failed again and again to deal with it, so no turn was \
    taken. Its operator has been told. Send your turn again, by mail or from the game's page.";

impl Service {
    /// Takes what is new in the mailbox, unless another instance is doing so.
    pub async fn read_mailbox(&self, server: &Endpoint) -> Result<()> {
        let name = server.mailbox_name();
        let mut db = self.pool.begin().await?;
        let Some(reached) = store::mailbox::claim(&mut db, &name).await? else { return Ok(()) };
        if !store::server_faults::may_try(&mut db, Protocol::Imap, now()).await? {
            return Ok(());
        }
        let look = async {
            let inbox = Inbox::open(server).await;
            let inbox = inbox.map_err(|error| error.downcast().unwrap_or_else(ServerFault::unusable))?;
            self.read_on(&mut db, inbox, name, reached).await.map_err(ServerFault::unusable)
        };
        let outcome = tokio::time::timeout(LOOK_TIMEOUT, look).await;
        let outcome =
            outcome.unwrap_or_else(|_| Err(ServerFault::unusable("the server did not answer in time")));
        match &outcome {
            Ok(()) => {
                store::server_faults::clear(&mut db, Protocol::Imap).await?;
            }
            Err(fault) => {
                note_fault(&mut db, Protocol::Imap, fault).await?;
            }
        }
        db.commit().await?;
        Ok(outcome.map_err(anyhow::Error::from)?)
    }

    /// Takes the held messages that are due, and then those after `last`, which is as far as earlier looks came.
    async fn read_on(
        &self,
        db: &mut Db,
        mut inbox: Inbox,
        name: String,
        (validity, last): (i64, i64),
    ) -> Result<()> {
        let last = if validity == i64::from(inbox.validity) { Some(last as u32) } else { None };
        if last.is_none() {
            // The messages have been numbered afresh. Those that were held are unread, and so are found again.
            store::mailbox::release(db, &name, None).await?;
        }
        let is_due = |held: &HeldMessage| held.mailbox == name && held.due_at.is_some_and(|due| due <= now());
        for held in store::mailbox::held(db).await?.into_iter().filter(is_due) {
            self.take_message(db, &mut inbox, held).await?;
        }
        let mut reached = last.unwrap_or(inbox.last_uid);
        // A first look must take all that is unread, since later ones start after the newest message.
        let most = if last.is_some() { AT_A_TIME } else { usize::MAX };
        for uid in inbox.after(last).await?.into_iter().take(most) {
            let new = HeldMessage {
                mailbox: name.clone(),
                uid: uid.into(),
                since: now(),
                attempts: 0,
                due_at: None,
                error: String::new(),
            };
            self.take_message(db, &mut inbox, new).await?;
            reached = reached.max(uid);
            // A look that is cut short must not begin again. A first look finds its place by what is unread.
            if last.is_some() {
                store::mailbox::save(db, &name, inbox.validity, reached).await?;
            }
        }
        store::mailbox::save(db, &name, inbox.validity, reached).await?;
        Ok(inbox.close().await?)
    }

    async fn take_message(&self, db: &mut Db, inbox: &mut Inbox, mut held: HeldMessage) -> Result<()> {
        let uid = held.uid as u32;
        let outcome = match inbox.fetch(uid).await {
            // Boxed, or in a debug build each caller's stack frame would hold several copies of this large future.
            Ok(Some(bytes)) => Box::pin(self.ingest(bytes, None)).await.map(drop),
            Ok(None) => Ok(()),
            Err(error) => Err(error.into()),
        };
        let error = match outcome {
            Err(error) if error.is_outage() => return Err(error),
            Err(error) => error,
            Ok(()) => {
                store::mailbox::release(db, &held.mailbox, Some(uid)).await?;
                return Ok(inbox.mark_read(uid).await?);
            }
        };
        held.error = cause_in_brief(error);
        let is_last_try = held.attempts + 1 >= MAX_ATTEMPTS;
        held.due_at = if is_last_try { None } else { Some(next_try(held.attempts)) };
        held.attempts += 1;
        tracing::error!(uid, attempts = held.attempts, "a message could not be dealt with: {}", held.error);
        if held.attempts == MAX_ATTEMPTS
            && let Ok(Some(headers)) = inbox.fetch_headers(uid).await
        {
            // What stopped the message may stop this too, and must not stop the mailbox.
            let mut attempt = db.begin().await?;
            match tell_sender(&mut attempt, &headers).await {
                Ok(()) => attempt.commit().await?,
                Err(error) => tracing::error!(uid, "its sender could not be told: {error:#}"),
            }
        }
        store::mailbox::hold(db, &held).await?;
        // A lost connection ends the look, and costs the other messages no try.
        Ok(inbox.check().await?)
    }
}

/// Tells the sender of a message that was given up, if he is a player.
async fn tell_sender(db: &mut Db, headers: &[u8]) -> Result<()> {
    let Some(mail) = Incoming::read(headers, None).filter(|mail| mail.origin == Origin::Person) else {
        return Ok(());
    };
    let from = mail.from.clone().unwrap_or_default().replace('\0', "");
    let seat = senders::seat_of(db, &mail).await?;
    let to = match &seat {
        Some(seat) => {
            let confirmed = Access::for_mail(db, seat.game_id, Some(seat.number), None).await?;
            confirmed
                .map(|(_, address)| address)
                .or(seat.email.clone().filter(|own| is_same_mailbox(own, &from)))
        }
        None if senders::is_known(db, &mail).await? => Some(from),
        None => None,
    };
    let Some(to) = to else { return Ok(()) };
    post(db, None, &bare_letter(to, NOT_TAKEN)).await
}
