//! The head: the hash of all that a dispatch must follow. Each change to the game moves it on.

use uuid::Uuid;

use crate::hexgame::model::Agreement;
use crate::input::sha256;
use crate::moves::Seq;

/// The salt keeps an opponent from testing guesses at a turn against the head that it produced.
pub fn first_head(salt: &str, game: Uuid, scenario: Option<&str>, rulebook: Option<&str>) -> String {
    sha256(format!("{salt}\n{game}\n{}\n{}\n", scenario.unwrap_or_default(), rulebook.unwrap_or_default()))
}

/// `change_sha256` is that of a dispatch, or of a new rulebook as resolved.
pub fn next_head(salt: &str, head: &str, change_sha256: &str) -> String {
    sha256(format!("{salt}\n{head}\n{change_sha256}\n"))
}

pub fn head_after_undo(salt: &str, head: &str, first_undone: Seq) -> String {
    next_head(salt, head, &sha256(format!("undo {first_undone}")))
}

/// The head moves, so that a turn signed before an agreement is not judged under it.
pub fn head_after_agreement(salt: &str, head: &str, agreement: Agreement) -> String {
    next_head(salt, head, &sha256(format!("agreed {}", serde_json::json!(agreement))))
}
