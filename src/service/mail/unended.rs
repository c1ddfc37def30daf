//! A mailed save whose turn was not ended. It is kept, and one word from its sender has it go on.

use crate::record::Part;
use crate::ruling::Evidence;
use crate::service::Result;
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

pub const NOT_ENDED: &str = "Your save is kept, but its turn was not ended. It is still your move.";
pub const END_IT: &str = "The file has not gone to your opponent. End the turn in the game, save it, and reply with that file. If you \
    did end the turn, reply with the one word \"Custody\", and this file goes on as your move.";

/// Whether a part is a save that was kept from the other side, because its turn was not ended.
pub fn is_unended(turn: &Part) -> bool {
    turn.keeps_move
        && turn.evidence == Evidence::Custody
        && turn.files.iter().any(|file| file.role.is_judged() && !file.role.is_forwarded())
}

/// The files of the last part, if that is an unended save of this seat's side.
pub async fn unended_save(db: &mut Db, game: &Game, seat: &Seat) -> Result<Vec<(String, Vec<u8>)>> {
    let Some(last) = store::record::turn(db, game.id, game.last_standing()).await? else {
        return Ok(Vec::new());
    };
    if !is_unended(&last) || seat.side.as_ref() != Some(&last.side) {
        return Ok(Vec::new());
    }
    let mut files = Vec::new();
    for file in last.files {
        files.push((file.name, store::record::blob(db, game.id, &file.sha256).await?));
    }
    Ok(files)
}
