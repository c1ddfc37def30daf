//! Addressing a letter about a game, and putting any letter in the outbox.

use super::wording::subject;
use crate::mail::{Letter, LetterPart};
use crate::service::{Result, now};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// A letter in a game's thread. With a `seat`, a reply goes to that seat's private address.
pub fn about(game: &Game, to: &str, seat: Option<&Seat>, parts: Vec<LetterPart>) -> Letter {
    Letter {
        to: to.into(),
        subject: subject(game, None),
        thread: Some(game.id),
        mail_token: seat.map(|seat| seat.mail_token.clone()),
        after_move: game.terms.plain_replies.then(|| game.last_standing()),
        parts,
        ..Letter::default()
    }
}

pub async fn post(db: &mut Db, seat: Option<&Seat>, letter: &Letter) -> Result<()> {
    let seat = seat.map(|seat| (seat.game_id, seat.number));
    Ok(store::outbox::add_letter(db, seat, &serde_json::to_string(letter)?, now()).await?)
}
