//! The way in which an imported battle was in fact played, for a game from before the term was required.
//!
//! It decides what is done with the game's next files. The record keeps the terms as they were signed, and replays by those.

use anyhow::Result;

use crate::hexgame::model::PlayedBy;
use crate::hexgame::open_file;
use crate::moves::Seq;
use crate::ruling::Evidence;
use crate::store::games::Game;
use crate::store::{self, Db};

/// A game by saves refuses the least, so it is the answer wherever the moves leave a doubt.
pub async fn way_played(db: &mut Db, game: &Game) -> Result<PlayedBy> {
    let undone = game.status.moves.undone();
    let mut parts = store::record::turns(db, game.id, Seq::FIRST..=game.seq).await?;
    parts.retain(|part| !undone.contains(&part.seq()));
    let mut has_encrypted_save = false;
    for file in parts.iter().flat_map(|part| &part.files) {
        let bytes = store::record::blob(db, game.id, &file.sha256).await?;
        let Ok(inside) = open_file(&file.name, &bytes) else { continue };
        if inside.holds_readable_save {
            return Ok(PlayedBy::Saves);
        }
        has_encrypted_save |= inside.kind.is_save();
    }
    let is_all_orders = !parts.is_empty() && parts.iter().all(|part| part.evidence == Evidence::Actions);
    Ok(if has_encrypted_save {
        PlayedBy::EncryptedSaves
    } else if is_all_orders {
        PlayedBy::Orders
    } else {
        PlayedBy::Saves
    })
}
