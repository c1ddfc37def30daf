//! Turns that come by mail. The signature or the private address says whose a turn is, never the From line.

use super::answer::Answer;
use crate::mail::imap::MAX_BYTES;
use crate::mail::{Incoming, Origin};
use crate::record::{Dispatch, Sealed};
use crate::service::{Result, Service, Submission, Upload, off_thread_reading};
use crate::store;

impl Service {
    /// Says what came of it, in words that hold no secret. An error means that it should be tried again.
    pub async fn ingest(&self, bytes: Vec<u8>, recipient: Option<String>) -> Result<String> {
        let read =
            off_thread_reading(bytes.len(), move || Ok(Incoming::read(&bytes, recipient.as_deref()))).await?;
        let may_hold_a_turn = |mail: &Incoming| match mail.origin {
            Origin::Person => true,
            Origin::Program => matches!(mail.seal, Some(Some(_))),
            Origin::Responder => false,
        };
        let Some(mut mail) = read.filter(may_hold_a_turn) else {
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
        let is_repeat = store::mailbox::is_seen(&mut db, &mail.identity).await?;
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
            (None, Some(seat)) => self.take_reply(seat, &mut mail).await?,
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
}
