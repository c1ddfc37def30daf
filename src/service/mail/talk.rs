//! A player's words that come by mail with no turn.

use super::answer::Answer;
use crate::mail::{Incoming, LetterPart};
use crate::service::games::conversation;
use crate::service::{Error, Result, Service};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// The most earlier messages that a player is sent when he confirms his address.
const MISSED_MESSAGES: usize = 10;

impl Service {
    /// As with plain email, the writer hears nothing back unless there is something to know.
    pub(super) async fn pass_on_words(
        &self,
        game: &Game,
        seat: &Seat,
        words: &str,
        mail: &Incoming,
    ) -> Result<Answer> {
        let own = Some(seat.clone());
        let mut db = self.pool.begin().await?;
        let is_mailed = match conversation::say(&mut db, seat, words, Some(&mail.identity)).await {
            Err(Error::Conflict(_, cause)) => return Ok(Answer::plain(own, &cause)),
            outcome => outcome?,
        };
        db.commit().await?;
        let fate = if is_mailed {
            "Your words have gone to your opponent."
        } else {
            "Your words are on the game's page. Your opponent gets no mail of this game at present."
        };
        let is_writers_move = game.status.timing.holder == seat.side && !game.is_over();
        if is_writers_move {
            // He may have forgotten the attachment.
            let text =
                format!("{fate} No game file came with them, so no turn was taken: it is still your move.");
            return Ok(Answer::plain(own, &text));
        }
        let mut answer = Answer::plain(own, fate);
        if is_mailed {
            answer.parts.clear();
        }
        Ok(answer)
    }
}

/// What the others wrote while this seat's address was not confirmed.
pub async fn missed_words(db: &mut Db, seat: &Seat) -> Result<Vec<LetterPart>> {
    let seats = store::seats::of_games(db, &[seat.game_id]).await?;
    let mut missed = Vec::new();
    for message in store::conversation::of_game(db, seat.game_id).await? {
        let writer = seats.iter().find(|other| other.number == message.seat && other.number != seat.number);
        missed
            .extend(writer.map(|writer| LetterPart::Words { by: writer.name.clone(), text: message.words }));
    }
    Ok(missed.split_off(missed.len().saturating_sub(MISSED_MESSAGES)))
}
