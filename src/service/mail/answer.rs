//! What the sender of a message is told, and at which address.

use super::outgoing::{about, post};
use crate::mail::{Incoming, Letter, Origin, Part, instant};
use crate::service::access::Access;
use crate::service::{Error, Result, Service, Submitted, now};
use crate::store;
use crate::store::seats::Seat;

/// What is said of a message.
pub struct Answer {
    /// Whose it is. He gets `parts`, if there are any, at his confirmed address.
    pub seat: Option<Seat>,
    pub parts: Vec<Part>,
    /// What anyone may be told. It goes to the From line, if that is not his.
    pub bare: String,
    /// The part that it is the receipt of. A reply to it plays nothing, even if the opponent has moved since.
    pub about_part: Option<i32>,
    /// A reply to it goes to his team.
    pub is_within_team: bool,
    /// His save waits for him, and his words with it.
    pub is_held: bool,
}

impl Answer {
    pub fn plain(seat: Option<Seat>, text: &str) -> Self {
        Self {
            seat,
            parts: vec![Part::Text(text.into())],
            bare: text.into(),
            about_part: None,
            is_within_team: false,
            is_held: false,
        }
    }

    /// The same, for what he must not miss.
    pub fn leading(seat: Option<Seat>, text: &str) -> Self {
        Self { parts: vec![Part::Lead(text.into())], ..Self::plain(seat, text) }
    }

    pub fn of(seat: Option<Seat>, outcome: Result<Submitted>) -> Result<Self> {
        Ok(match outcome {
            Ok(Submitted { receipt, is_new }) => {
                let again = if is_new { "" } else { " already" };
                let time = instant(receipt.statement.time, None);
                let mut answer = Self::leading(
                    seat,
                    &format!(
                        "Your turn is safe. It was{again} accepted as move {} on {time}.",
                        receipt.statement.seq
                    ),
                );
                answer.about_part = Some(receipt.statement.seq);
                let json = serde_json::to_string_pretty(&receipt)?;
                answer.parts.push(Part::Receipt { seq: receipt.statement.seq, json });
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
                let mut answer = Self { bare, ..Self::leading(seat, refused) };
                answer.parts.push(Part::Verbatim(error.to_string()));
                answer
            }
        })
    }
}

impl Service {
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
            letter.after_move = letter.after_move.and(about_part.or(letter.after_move));
            letter.is_within_team = is_within_team;
            if !letter.parts.is_empty() {
                post(&mut db, Some(seat), &letter).await?;
            }
            from.take_if(|from| crate::mail::is_same_mailbox(from, &address));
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
}
