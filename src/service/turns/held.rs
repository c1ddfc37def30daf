//! Whether a save that was held back for its sender may still be played.

use crate::record::SeatNumber;
use crate::service::{Error, Result};
use crate::store::games::Game;
use crate::store::held_saves::HeldSave;
use crate::store::{self, Db};

/// Whether it still answers the move that stands. A change of rules moves the head, but does not spoil it.
pub fn is_in_turn(held: &HeldSave, game: &Game) -> bool {
    !game.is_over() && (held.after_seq, held.last_standing) == (game.seq, game.last_standing())
}

pub fn nothing_held() -> Error {
    Error::Conflict("not-held", "No save of yours is waiting. It has gone, or the game has moved on.".into())
}

/// For a turn that holds the game's lock: refuses a dispatch that is no longer the one waiting.
pub async fn check_still_held(db: &mut Db, game: &Game, seat: SeatNumber, dispatch: &[u8]) -> Result<()> {
    let held = store::held_saves::of_seat(db, game.id, seat).await?;
    held.filter(|held| held.dispatch == dispatch && is_in_turn(held, game)).map(drop).ok_or_else(nothing_held)
}
