//! Counts in words.

use std::fmt::Display;

use crate::moves::Seq;

/// "1 move", "2 moves".
pub fn counted(count: impl Display, one: &str, many: &str) -> String {
    let count = count.to_string();
    let noun = if count == "1" { one } else { many };
    format!("{count} {noun}")
}

/// "move 3", "moves 3 and 5".
pub fn moves_numbered(seqs: &[Seq]) -> String {
    let noun = if seqs.len() == 1 { "move" } else { "moves" };
    format!("{noun} {}", crate::input::listed(seqs))
}
