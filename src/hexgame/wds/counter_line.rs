//! The line that a scenario or a save has for each counter.
//!
//! It reads `1 id facing slot strength fatigue spent flags x y`. Some titles have more fields before the hex.

use super::lines::{is_integer, leading_numbers};
use crate::geometry::{Facing, Hex};
use crate::hexgame::model::SavedCounter;
use crate::input::limits;

/// The words of a counter's line in the real files: the record's number, seven fields, x and y.
pub const COUNTER_WORDS: usize = 10;

/// Whether a line has the shape of a counter on the map, even if its values make no sense.
pub fn is_counter(line: &str) -> bool {
    if line.split_whitespace().next() != Some("1") {
        return false;
    }
    let words: Vec<_> = line.split_whitespace().collect();
    words.len() >= COUNTER_WORDS
        && words[2..8].iter().chain(&words[words.len() - 2..]).all(|word| is_integer(word))
}

/// A counter on the map, from all the words of its line. Other titles add fields, but x and y come last.
pub fn placed_counter(words: &[&str], line: usize) -> Result<SavedCounter, &'static str> {
    if words.len() < COUNTER_WORDS {
        return Err("expected a counter's nine fields, but the line is too short");
    }
    let (fields, place) = words[1..].split_at(words.len() - 3);
    let has_second_id = fields[1..].iter().any(|word| word.contains('.'));
    if words.len() >= 2 * COUNTER_WORDS - 1 && has_second_id {
        return Err("two counters have run together on this line");
    }
    let at = leading_numbers(place.iter().copied()).ok_or("a counter's line must end with its hex")?;
    counter(fields, line, hex(at))
}

/// A counter from the words of its line that begin with its id.
pub fn counter(words: &[&str], line: usize, at: Hex) -> Result<SavedCounter, &'static str> {
    let [facing, _slot, strength, fatigue, spent, flags] =
        leading_numbers::<i64, 6>(words.iter().skip(1).copied())
            .ok_or("a counter's facing, strength, fatigue and flags must be numbers")?;
    let facing = direction(facing).ok_or("a counter's facing must be 1, 2, 4, 8, 16 or 32")?;
    let strength = u32::try_from(strength).ok().filter(|strength| *strength <= limits::STRENGTH);
    Ok(SavedCounter {
        line,
        leaf: words[0].into(),
        facing: Facing::ALL[facing],
        strength: strength.ok_or("this counter's strength makes no sense")?,
        fatigue: u32::try_from(fatigue).map_err(|_| "this counter's fatigue makes no sense")?,
        has_spent_points: spent > 0,
        // The top bit may be written signed or unsigned.
        bits: flags as u32,
        at,
    })
}

/// The game writes each of the six directions as one bit. This gives the number of that bit.
pub fn direction(bit: i64) -> Option<usize> {
    (0..6).find(|index| bit == 1 << index)
}

pub fn hex([x, y]: [u16; 2]) -> Hex {
    Hex::new(x.into(), y.into())
}
