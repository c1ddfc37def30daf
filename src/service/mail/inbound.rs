//! Turns that come by mail. The signature or the private address says whose a turn is, never the From line.

use super::notices::{about, post};
use crate::input::listed;
use crate::mail::imap::{Inbox, MAX_BYTES};
use crate::mail::{Endpoint, Incoming, Letter, Part, instant};
use crate::moves::{Handling, MoveFile, Reply, StaleReply};
use crate::record::{Dispatch, ListedFile, Sealed, Turn};
use crate::ruling::{Reader, Side};
use crate::service::access::Access;
use crate::service::accounts::addresses::confirm_seat;
use crate::service::turns::submit::Proof;
use crate::service::{Error, Result, Service, Submission, Submitted, Upload, off_thread, off_thread_reading};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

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
                let again = if is_new { "" } else { " already" };
                let time = instant(receipt.statement.time, None);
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
        let own_address = self.policy.post.from.email.to_string();
        let read = off_thread_reading(bytes.len(), move || {
            Ok(Incoming::read(&bytes, &own_address, recipient.as_deref()))
        })
        .await?;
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
            (_, seat) if mail.is_too_large => Answer::plain(
                seat,
                &format!(
                    "Your turn was refused: the message is over the limit of {} MiB, or has too many parts or lines.",
                    MAX_BYTES >> 20
                ),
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
        let game = store::games::get(&mut db, seat.game_id)
            .await?
            .ok_or_else(crate::service::access::no_such_game)?;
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
        let stale = why_stale(&mut db, &game, &seat, mail.answers_move).await?;
        let battle = self.battle(&mut db, &game).await?;
        let reader = Side::named(&side, &game.sides());
        db.commit().await?;

        let text = mail.text.clone();
        let attached = mail.files.clone();
        let played_by = game.terms.played_by;
        let mut reply = off_thread(move || {
            let view = battle.map(|battle| battle.situation(reader.map_or(Reader::Public, Reader::Side)));
            Ok(Reply::sort(&text, attached, view.as_ref(), played_by))
        })
        .await?;
        let mut remarks = Vec::new();
        let mut is_taken = false;
        let mut answer = if let Some(reason) = stale {
            Answer::plain(Some(seat), &reason)
        } else if !reply.files.is_empty() {
            let files = std::mem::take(&mut reply.files);
            let mut outcome = self.play_reply(&seat, &game.head, files, reply.note.clone(), mail).await;
            match &mut outcome {
                Ok(Submitted { receipt, .. }) => {
                    let mut db = self.pool.acquire().await?;
                    let turn = store::record::turn(&mut db, game.id, receipt.statement.seq).await?;
                    remarks.extend(turn.as_ref().map(passed_on));
                    is_taken = true;
                }
                Err(Error::Refused(refusal)) => reply.place_faults(refusal),
                Err(_) => {}
            }
            Answer::of(Some(seat), outcome)?
        } else if confirmed.is_none() && reply.left_out.is_empty() {
            Answer::plain(Some(seat), "Each move will now come to you by mail.")
        } else {
            let wanted = match game.rulebook {
                Some(_) => "no orders and no game file, so no turn was taken.",
                None => {
                    "no game file, so no turn was taken. If a document is your move, send it from the game's page."
                }
            };
            Answer::plain(Some(seat), &format!("Your reply held {wanted}"))
        };
        remarks.extend(reply.remarks(is_taken));
        // The long receipt stays last.
        let place = if is_taken { 1 } else { answer.parts.len() };
        answer.parts.splice(place..place, remarks.into_iter().map(Part::Text));
        if confirmed.is_none() {
            answer.parts.insert(0, Part::Text("Your address is confirmed.".into()));
            answer.bare.insert_str(0, "Your address is confirmed. ");
        }
        Ok(answer)
    }

    async fn play_reply(
        &self,
        seat: &Seat,
        head: &str,
        files: Vec<(String, Vec<u8>)>,
        note: Option<String>,
        mail: &Incoming,
    ) -> Result<Submitted> {
        let parcels: Vec<_> =
            files.into_iter().map(|(name, bytes)| MoveFile::unlisted(Some(&name), bytes)).collect();
        let dispatch = Dispatch {
            game: seat.game_id,
            side: seat.side.clone().unwrap_or_default(),
            previous: ANY_HEAD.into(),
            files: parcels
                .iter()
                .map(|parcel| ListedFile {
                    name: parcel.name.clone(),
                    sha256: parcel.sha256.clone(),
                    role: None,
                })
                .collect(),
            note,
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
        self.accept(seat.game_id, Proof::Reply { seat: seat.number, head: head.into() }, submission).await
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
        let name = server.mailbox_name();
        let mut db = self.pool.begin().await?;
        let Some((validity, last)) = store::outbox::claim_mailbox(&mut db, &name).await? else {
            return Ok(());
        };
        let mut inbox = Inbox::open(server).await?;
        let last = (validity == i64::from(inbox.validity)).then_some(last as u32);
        let new = inbox.after(last).await?;
        let mut reached = last.unwrap_or(inbox.last_uid);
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

/// Why a reply to the mail of part `answered` is no answer to the move that stands, if it is none.
async fn why_stale(db: &mut Db, game: &Game, seat: &Seat, answered: Option<i32>) -> Result<Option<String>> {
    // A message that names no mail is taken to answer the last that he was shown.
    let known = answered.unwrap_or(seat.seen_seq);
    let parts = store::record::turns(db, game.id, known..=game.seq).await?;
    let part = |seq| parts.iter().find(|part| part.seq() == seq);
    let is_own = |seq| part(seq).is_some_and(|part| seat.side.as_ref() == Some(&part.side));
    let stale = match answered {
        Some(_) => game.status.moves.stale_reply(known, is_own),
        None => game.status.moves.undone_since(known, is_own).map(StaleReply::AnswersUndone),
    };
    Ok(match stale {
        Some(StaleReply::AlreadyPlayed(seq)) => part(seq).map(|part| {
            format!(
                "You replied to an earlier move's mail, so nothing more was played. Your last turn was accepted as move {seq} on {}. To play a new turn, reply to the game's latest mail.",
                instant(part.receipt.statement.time, None)
            )
        }),
        Some(StaleReply::AnswersUndone(seq)) => Some(format!(
            "No turn was taken: move {seq} was undone after the mail that you answered. Play from the move that now stands, and reply to its mail."
        )),
        None => None,
    })
}

fn passed_on(turn: &Turn) -> String {
    match listed(turn.files.iter().filter(|file| file.role.is_forwarded()).map(|file| &file.name)) {
        names if names.is_empty() => "No file was passed on to your opponent.".into(),
        names => format!("Passed on to your opponent: {names}."),
    }
}
