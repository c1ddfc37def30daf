//! Moves in words.

use crate::moves::Seq;

/// "move 3", "moves 3 and 5".
pub fn moves_numbered(seqs: &[Seq]) -> String {
    let noun = if seqs.len() == 1 { "move" } else { "moves" };
    format!("{noun} {}", crate::input::listed(seqs))
}
