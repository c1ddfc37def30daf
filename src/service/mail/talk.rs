//! A player's words that come by mail with no turn.

use super::answer::Answer;
use crate::mail::{Incoming, Part};
use crate::service::games::conversation;
use crate::service::{Error, Result, Service};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// A player who has just confirmed his address is given no more of what was written before.
const MISSED_MESSAGES: usize = 10;

impl Service {
    /// As with plain email, he hears nothing back unless there is something to know.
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
        let fate = match is_mailed {
            true => "Your words have gone to your opponent.",
            false => "Your words are on the game's page. Your opponent gets no mail of this game at present.",
        };
        // He may have forgotten the attachment.
        Ok(match game.status.timing.holder == seat.side && !game.is_over() {
            true => Answer::plain(
                own,
                &format!("{fate} No game file came with them, so no turn was taken: it is still your move."),
            ),
            false if is_mailed => Answer { parts: Vec::new(), ..Answer::plain(own, fate) },
            false => Answer::plain(own, fate),
        })
    }
}

/// What the others wrote while his address was not confirmed.
pub async fn missed_words(db: &mut Db, seat: &Seat) -> Result<Vec<Part>> {
    let seats = store::seats::of_games(db, &[seat.game_id]).await?;
    let mut missed = Vec::new();
    for message in store::conversation::of_game(db, seat.game_id).await? {
        let writer = seats.iter().find(|other| other.number == message.seat && other.number != seat.number);
        missed.extend(writer.map(|writer| Part::Words { by: writer.name.clone(), text: message.words }));
    }
    Ok(missed.split_off(missed.len().saturating_sub(MISSED_MESSAGES)))
}
