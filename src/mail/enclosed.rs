//! Outlook quotes a letter with no `>`, so a line typed inside the quotation looks like one of ours.

use super::quotes::{CLOSING_MARK, OPENING_MARK};
use crate::input::{limits, lines};

/// A line that is longer is prose.
const LONGEST_ORDER: usize = 200;

/// The `doubtful` lines of `text`, with the lines of such a quotation added, so that an order among them refuses
/// the turn. Every other line is blank, so that each keeps its number.
pub fn with_enclosed_lines(doubtful: &str, text: &str) -> String {
    // A great battle's report must not take the result over its limit.
    let mut room = limits::MAIL_TEXT_BYTES.saturating_sub(doubtful.len() + lines(text).count());
    let mut doubtful: Vec<_> = lines(doubtful).collect();
    let unprefixed = lines(text).map(str::trim).enumerate().filter(|(_, line)| !line.starts_with('>'));
    let from_opening = unprefixed.skip_while(|(_, line)| !line.contains(OPENING_MARK));
    for (index, line) in from_opening {
        if line.contains(CLOSING_MARK) {
            break;
        }
        let could_be_an_order = !line.is_empty() && !line.starts_with('#') && line.len() <= LONGEST_ORDER;
        if could_be_an_order && line.len() <= room {
            room -= line.len();
            doubtful.resize(doubtful.len().max(index + 1), "");
            doubtful[index] = line;
        }
    }
    doubtful.join("\n")
}
