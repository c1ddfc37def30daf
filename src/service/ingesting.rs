//! Turns that come by mail. The signature or the private address says whose a turn is, never the From line.

use super::access::Access;
use super::addresses::confirm_seat;
use super::notices::{about, post};
use super::parcels::Parcel;
use super::submitting::Proof;
use super::{Error, Result, Service, Submission, Submitted, Upload, off_thread};
use crate::formats::orders::looks_like_orders;
use crate::formats::{Contents, Kind};
use crate::mail::imap::{Inbox, MOST_BYTES};
use crate::mail::{Endpoint, Incoming, Letter, Part, instant};
use crate::record::{Dispatch, Handling, ListedFile, Sealed};
use crate::store;
use crate::store::seats::Seat;

/// A plain reply does not say which head it follows.
const ANY_HEAD: &str = "unsigned";

/// What is said of a message.
struct Answer {
    /// Whose it is. He gets `parts`, at his confirmed address.
    seat: Option<Seat>,
    parts: Vec<Part>,
    /// What anyone may be told. It goes to the From line, if that is not his.
    bare: String,
}

impl Answer {
    fn plain(seat: Option<Seat>, text: &str) -> Self {
        Self { seat, parts: vec![Part::Text(text.into())], bare: text.into() }
    }

    fn of(seat: Option<Seat>, outcome: Result<Submitted>) -> Result<Self> {
        Ok(match outcome {
            Ok(Submitted { receipt, is_new }) => {
                let (again, time) =
                    (if is_new { "" } else { " already" }, instant(receipt.statement.time, None));
                let mut answer = Self::plain(
                    seat,
                    &format!(
                        "Your turn is safe. It was{again} accepted as move {} on {time}.",
                        receipt.statement.seq
                    ),
                );
                answer.parts.extend([
                    Part::Text("This is the arbiter's signed receipt:".into()),
                    Part::Verbatim(serde_json::to_string_pretty(&receipt)?),
                ]);
                answer
            }
            Err(Error::Internal(error)) => return Err(error.into()),
            Err(error) => {
                let refused = "Your turn was refused, and nothing was stored.";
                // A refusal may name the sender's units.
                let bare = match (&seat, &error) {
                    (None, Error::Forbidden(_) | Error::NotFound(_)) => format!("{refused} {error}"),
                    _ => format!(
                        "{refused} The reasons go only to the signer's confirmed address, and to the game's page if the turn is sent there."
                    ),
                };
                Self {
                    seat,
                    parts: vec![Part::Text(refused.into()), Part::Verbatim(error.to_string())],
                    bare,
                }
            }
        })
    }
}

impl Service {
    /// Says what came of it, in words that hold no secret. An error means that it should be tried again.
    pub async fn ingest(&self, bytes: Vec<u8>, recipient: Option<String>) -> Result<String> {
        let (own_address, is_too_long) = (self.policy.post.from.email.to_string(), bytes.len() > MOST_BYTES);
        let read = off_thread(move || Ok(Incoming::read(&bytes, &own_address, recipient.as_deref()))).await?;
        let Some(mut mail) = read.filter(|mail| !mail.is_automatic) else {
            return Ok(
                "This is a bounce, an automatic reply or no message at all, so it was not answered.".into()
            );
        };
        let mut db = self.pool.acquire().await?;
        let addressed =
            store::seats::by_mail_token(&mut db, mail.mail_token.as_deref().unwrap_or_default()).await?;
        let is_known =
            !store::accounts::confirmed_at(&mut db, &mail.from.clone().unwrap_or_default().replace('\0', ""))
                .await?
                .is_empty();
        let is_repeat = store::outbox::is_seen(&mut db, &mail.identity).await?;
        drop(db);
        let answer = match (mail.seal.take(), addressed) {
            (None, None) if !is_known => {
                return Ok("This holds no turn and comes from a stranger, so it was not answered.".into());
            }
            (_, seat) if is_too_long => Answer::plain(
                seat,
                &format!("Your turn was refused: the message is over the limit of {} MiB.", MOST_BYTES >> 20),
            ),
            (Some(Some(sealed)), _) => self.take_sealed(sealed).await?,
            (Some(None), seat) => Answer::plain(
                seat,
                "Your turn was refused: the sealed file was cut short or changed on its way. Attach it again.",
            ),
            (None, _) if is_repeat => return Ok("This message has been dealt with before.".into()),
            (None, Some(seat)) => self.take_reply(seat, &mail).await?,
            (None, None) => Answer::plain(
                None,
                "No turn was taken. Attach a sealed turn, or reply to one of the game's own messages.",
            ),
        };
        self.answer(&mail, answer).await
    }

    async fn take_sealed(&self, sealed: Sealed) -> Result<Answer> {
        let uploads = sealed.files.into_iter().map(|bytes| Upload { name: None, bytes }).collect();
        let submission =
            Submission { dispatch: sealed.dispatch.into(), signature: sealed.signature.into(), uploads };
        let (proof, dispatch) =
            match submission.proof().and_then(|proof| Ok((proof, Dispatch::read(&submission.dispatch)?))) {
                Ok(read) => read,
                Err(error) => return Answer::of(None, Err(error)),
            };
        let seat = proof.seat(&mut *self.pool.acquire().await?, &dispatch).await?;
        Answer::of(seat, self.accept(dispatch.game, proof, submission).await)
    }

    async fn take_reply(&self, mut seat: Seat, mail: &Incoming) -> Result<Answer> {
        let mut db = self.pool.begin().await?;
        let game = store::games::get(&mut db, seat.game_id).await?.ok_or_else(super::access::no_such_game)?;
        let confirmed =
            Access::for_mail(&mut db, game.id, Some(seat.number), None).await?.map(|(_, address)| address);
        let is_his = confirmed
            .as_ref()
            .or(seat.email.as_ref())
            .zip(mail.from.as_ref())
            .is_some_and(|(own, from)| own.eq_ignore_ascii_case(from));
        let Some(side) = seat.side.clone().filter(|_| game.terms.plain_replies) else {
            return Ok(Answer::plain(
                Some(seat),
                "No turn was taken: this game takes only signed turns. Send it from the game's page, or attach it sealed.",
            ));
        };
        // The opponent may have been shown the private address, by a slip.
        if !is_his {
            return Ok(Answer::plain(
                Some(seat),
                "No turn was taken: a reply must come from the address that the game's mail goes to.",
            ));
        }
        if confirmed.is_none() {
            confirm_seat(&mut db, &mut seat).await?;
        }
        db.commit().await?;

        let is_note = |line: &&str| line.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("note:"));
        let (notes, orders): (Vec<_>, Vec<_>) = mail.text.lines().partition(is_note);
        let (mut files, orders) = (mail.files.clone(), orders.join("\n"));
        let is_turn = |(name, bytes): &(String, Vec<u8>)| {
            Contents::of(name, bytes)
                .is_ok_and(|inside| inside.kind.holds_orders() || inside.kind == Kind::Save)
        };
        if game.rulebook.is_some() && !files.iter().any(is_turn) && looks_like_orders(&orders) {
            files.push(("orders-in-the-mail.txt".into(), orders.into()));
        }
        if files.is_empty() {
            let opening = if confirmed.is_none() { "Your address is confirmed. " } else { "" };
            return Ok(Answer::plain(
                Some(seat),
                &format!("{opening}Your reply held no file and no orders, so no turn was taken."),
            ));
        }
        let parcels: Vec<_> = files
            .into_iter()
            .map(|(name, bytes)| Parcel::unlisted(Upload { name: Some(name), bytes }))
            .collect();
        let dispatch = Dispatch {
            game: game.id,
            side,
            previous: ANY_HEAD.into(),
            files: parcels
                .iter()
                .map(|parcel| ListedFile {
                    name: parcel.name.clone(),
                    sha256: parcel.sha256.clone(),
                    role: None,
                })
                .collect(),
            note: Some(notes.iter().map(|line| line[5..].trim()).collect::<Vec<_>>().join("\n"))
                .filter(|note| !note.is_empty()),
            // The same message makes the same dispatch, which is never played twice.
            nonce: Some(mail.identity.clone()),
            handling: Handling::default(),
        };
        let uploads = parcels
            .into_iter()
            .map(|parcel| Upload { name: Some(parcel.name), bytes: parcel.bytes })
            .collect();
        let submission =
            Submission { dispatch: serde_json::to_vec(&dispatch)?, signature: Vec::new(), uploads };
        let outcome = self.accept(game.id, Proof::Reply(seat.number), submission).await;
        Answer::of(Some(seat), outcome)
    }

    async fn answer(&self, mail: &Incoming, Answer { seat, parts, bare }: Answer) -> Result<String> {
        let mut db = self.pool.begin().await?;
        if !store::outbox::mark_seen(&mut db, &mail.identity).await? {
            return Ok(bare);
        }
        let mut from = mail.from.as_ref().filter(|from| from.parse::<lettre::Address>().is_ok());
        if let Some(seat) = &seat
            && let Some((access, address)) =
                Access::for_mail(&mut db, seat.game_id, Some(seat.number), None).await?
        {
            post(&mut db, Some(seat), &about(&access.game, &address, Some(seat), parts)).await?;
            from.take_if(|from| from.eq_ignore_ascii_case(&address));
        }
        if let Some(from) = from {
            let parts = vec![Part::Text(bare.clone())];
            post(
                &mut db,
                None,
                &Letter {
                    to: from.clone(),
                    subject: "Your message to the arbiter".into(),
                    parts,
                    ..Letter::default()
                },
            )
            .await?;
        }
        db.commit().await?;
        Ok(bare)
    }

    /// Takes what is new in the mailbox, unless another instance is doing so.
    pub async fn read_mailbox(&self, server: &Endpoint) -> Result<()> {
        const AT_A_TIME: usize = 50;
        let (name, mut db) = (server.mailbox_name(), self.pool.begin().await?);
        let Some((validity, last)) = store::outbox::claim_mailbox(&mut db, &name).await? else {
            return Ok(());
        };
        let mut inbox = Inbox::open(server).await?;
        let last = (validity == i64::from(inbox.validity)).then_some(last as u32);
        let (new, mut reached) = (inbox.after(last).await?, last.unwrap_or(inbox.last_uid));
        for (count, &uid) in new.iter().enumerate() {
            if count == AT_A_TIME && last.is_some() {
                break;
            }
            let Some(bytes) = inbox.fetch(uid).await? else { continue };
            match self.ingest(bytes, None).await {
                Ok(_) => inbox.mark_read(uid).await?,
                Err(error) if error.is_outage() => return Err(error),
                // It stays unread, for a person to look at, and holds up no other.
                Err(error) => tracing::error!(uid, "a message could not be dealt with: {error:#}"),
            }
            reached = reached.max(uid);
        }
        store::outbox::save_mailbox(&mut db, &name, inbox.validity, reached).await?;
        db.commit().await?;
        Ok(inbox.close().await?)
    }
}
