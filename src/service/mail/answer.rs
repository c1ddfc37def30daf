//! What the sender of a message is told, and at which address.

use super::outgoing::{about, post};
use crate::mail::{Incoming, Letter, LetterPart, Origin, instant};
use crate::moves::Seq;
use crate::service::access::Access;
use crate::service::{Error, Result, Service, Submitted, now};
use crate::store;
use crate::store::seats::Seat;

/// What the arbiter says in answer to a message.
pub struct Answer {
    /// The seat that the message is from. Its holder gets `parts`, if there are any, at his confirmed address.
    pub seat: Option<Seat>,
    pub parts: Vec<LetterPart>,
    /// What anyone may be told. This goes to the From line, if that is not the seat's address.
    pub bare: String,
    /// The part that this answer is the receipt of. A reply to a receipt plays nothing, even if the opponent has moved since.
    pub about_part: Option<Seq>,
    /// Whether a reply to this answer goes to the sender's team.
    pub is_within_team: bool,
    /// Whether the sender's save, and his words with it, are held until he decides.
    pub is_held: bool,
}

impl Answer {
    pub fn plain(seat: Option<Seat>, text: &str) -> Self {
        Self {
            seat,
            parts: vec![LetterPart::Text(text.into())],
            bare: text.into(),
            about_part: None,
            is_within_team: false,
            is_held: false,
        }
    }

    /// As `plain`, for what the sender must not miss.
    pub fn leading(seat: Option<Seat>, text: &str) -> Self {
        Self { parts: vec![LetterPart::Lead(text.into())], ..Self::plain(seat, text) }
    }

    /// A receipt or a refusal. An internal error stays an error, so that the message is tried again.
    pub fn of(seat: Option<Seat>, outcome: Result<Submitted>) -> Result<Self> {
        match outcome {
            Ok(submitted) => Self::receipt(seat, submitted),
            Err(Error::Internal(error)) => Err(error.into()),
            Err(error) => Ok(Self::refusal(seat, &error)),
        }
    }

    fn receipt(seat: Option<Seat>, Submitted { receipt, is_new }: Submitted) -> Result<Self> {
        let seq = receipt.statement.seq;
        let already = if is_new { "" } else { " already" };
        let time = instant(receipt.statement.time, None);
        let text = format!("Your turn is safe. It was{already} accepted as move {seq} on {time}.");
        let mut answer = Self { about_part: Some(seq), ..Self::leading(seat, &text) };
        answer.parts.push(LetterPart::Receipt { seq, json: serde_json::to_string_pretty(&receipt)? });
        Ok(answer)
    }

    fn refusal(seat: Option<Seat>, error: &Error) -> Self {
        let refused = "Your turn was refused, and nothing was stored.";
        // Any other reason may name the sender's units.
        let is_safe_to_tell = seat.is_none() && matches!(error, Error::Forbidden(_) | Error::NotFound(_));
        let bare = if is_safe_to_tell {
            format!("{refused} {error}")
        } else {
            format!(
                "{refused} The reasons go only to the signer's confirmed address, and to the game's page if the turn is sent there."
            )
        };
        let mut answer = Self { bare, ..Self::leading(seat, refused) };
        answer.parts.push(LetterPart::Verbatim(error.to_string()));
        answer
    }
}

/// A letter for someone who may not be the player, and so is told nothing of any game.
pub(super) fn bare_letter(to: String, text: &str) -> Letter {
    let parts = vec![LetterPart::Text(text.into())];
    Letter { to, subject: "Your message to the arbiter".into(), parts, ..Letter::default() }
}

impl Service {
    /// Queues the answer, unless this message has had one before. Returns its bare text.
    pub(super) async fn answer(
        &self,
        mail: &Incoming,
        Answer { seat, parts, bare, about_part, is_within_team, .. }: Answer,
    ) -> Result<String> {
        let mut db = self.pool.begin().await?;
        if !store::mailbox::mark_seen(&mut db, &mail.identity, now()).await? {
            return Ok(bare);
        }
        let mut from = mail
            .from
            .as_ref()
            .filter(|from| mail.origin == Origin::Person && from.parse::<lettre::Address>().is_ok());
        if let Some(seat) = &seat
            && let Some((access, address)) =
                Access::for_mail(&mut db, seat.game_id, Some(seat.number), None).await?
        {
            let mut letter = about(&access.game, &address, Some(seat), parts);
            if let Some(seq) = about_part {
                letter.date_from_part(seq);
            }
            letter.is_within_team = is_within_team;
            if !letter.parts.is_empty() {
                post(&mut db, Some(seat), &letter).await?;
            }
            // The seat's own address is not answered twice.
            from.take_if(|from| crate::mail::is_same_mailbox(from, &address));
        }
        if let Some(from) = from {
            post(&mut db, None, &bare_letter(from.clone(), &bare)).await?;
        }
        db.commit().await?;
        Ok(bare)
    }
}
