//! Turns that come by mail. A signature, a private address or a letter's id says whose a turn is, never the From line.

use super::answer::Answer;
use super::senders;
use crate::mail::imap::MAX_BYTES;
use crate::mail::{Incoming, Origin, Seal};
use crate::record::{Dispatch, Sealed};
use crate::service::{Result, Service, Submission, Upload, off_thread_reading};
use crate::store;

const NO_GAME: &str = "No turn was taken, because the arbiter cannot tell which game your message is for. Open the \
    game's latest letter, press Reply, keep the address that appears, and send your turn again. Or attach a sealed turn.";

impl Service {
    /// Deals with one message, and says what came of it in words that hold no secret. After an error, the message
    /// should be tried again.
    pub async fn ingest(&self, bytes: Vec<u8>, recipient: Option<String>) -> Result<String> {
        let mut read =
            off_thread_reading(bytes.len(), move || Ok(Incoming::read(&bytes, recipient.as_deref()))).await?;
        if let Some(mail) = &mut read
            && let Some(bounce) = mail.bounce.take()
            && self.take_bounce(&mail.identity, bounce).await?
        {
            return Ok("This is a bounce, so its letter counts as refused. It was not answered.".into());
        }
        let may_hold_a_turn = |mail: &Incoming| match mail.origin {
            Origin::Person => true,
            Origin::Program => matches!(mail.seal, Seal::Whole(_)),
            Origin::Responder => false,
        };
        let Some(mut mail) = read.filter(may_hold_a_turn) else {
            return Ok(
                "This is a bounce, an automatic reply or no message at all, so it was not answered.".into()
            );
        };
        let mut db = self.pool.acquire().await?;
        let addressed = senders::seat_of(&mut db, &mail).await?;
        let is_known = addressed.is_some() || senders::is_known(&mut db, &mail).await?;
        let is_repeat = store::mailbox::is_seen(&mut db, &mail.identity).await?;
        drop(db);
        let answer = match (std::mem::take(&mut mail.seal), addressed) {
            (Seal::Absent, None) if !is_known => {
                return Ok("This holds no turn and comes from a stranger, so it was not answered.".into());
            }
            (_, seat) if mail.is_too_large => Answer::plain(
                seat,
                &format!(
                    "Your turn was refused: the message is over the limit of {} MiB, or has too many parts or lines.",
                    MAX_BYTES >> 20
                ),
            ),
            (Seal::Whole(sealed), _) => self.take_sealed(sealed).await?,
            (Seal::Damaged, seat) => Answer::plain(
                seat,
                "Your turn was refused: the sealed file was cut short or changed on its way. Attach it again.",
            ),
            (Seal::Absent, _) if is_repeat => return Ok("This message has been dealt with before.".into()),
            (Seal::Absent, Some(seat)) => self.take_reply(seat, &mut mail).await?,
            (Seal::Absent, None) => Answer::plain(None, NO_GAME),
        };
        self.answer(&mail, answer).await
    }

    async fn take_sealed(&self, sealed: Sealed) -> Result<Answer> {
        let uploads = sealed.files.into_iter().map(|bytes| Upload { name: None, bytes }).collect();
        let submission =
            Submission { dispatch: sealed.dispatch.into(), signature: sealed.signature.into(), uploads };
        let proof = match submission.proof() {
            Ok(proof) => proof,
            Err(error) => return Answer::of(None, Err(error)),
        };
        let dispatch = match Dispatch::read(&submission.dispatch) {
            Ok(dispatch) => dispatch,
            Err(refusal) => return Answer::of(None, Err(refusal.into())),
        };
        let seat = proof.seat(&mut *self.pool.acquire().await?, &dispatch).await?;
        Answer::of(seat, self.accept(dispatch.game, proof, submission).await)
    }
}
