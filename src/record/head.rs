//! The head: the hash of all that a dispatch must follow. Each change to the game moves it on.

use uuid::Uuid;

use crate::hexgame::model::Agreement;
use crate::input::{Digest, sha256};
use crate::moves::Seq;

/// The salt keeps an opponent from testing guesses at a turn against the head that it produced.
pub fn first_head(salt: &str, game: Uuid, scenario: Option<&Digest>, rulebook: Option<&Digest>) -> Digest {
    let scenario = scenario.map_or("", Digest::as_str);
    let rulebook = rulebook.map_or("", Digest::as_str);
    sha256(format!("{salt}\n{game}\n{scenario}\n{rulebook}\n"))
}

/// `change_sha256` is that of a dispatch, or of a new rulebook as resolved.
pub fn next_head(salt: &str, head: &Digest, change_sha256: &Digest) -> Digest {
    sha256(format!("{salt}\n{head}\n{change_sha256}\n"))
}

pub fn head_after_undo(salt: &str, head: &Digest, first_undone: Seq) -> Digest {
    next_head(salt, head, &sha256(format!("undo {first_undone}")))
}

/// The head moves, so that a turn signed before an agreement is not judged under it.
pub fn head_after_agreement(salt: &str, head: &Digest, agreement: Agreement) -> Digest {
    next_head(salt, head, &sha256(format!("agreed {}", serde_json::json!(agreement))))
}
