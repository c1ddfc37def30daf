//! Outlook quotes a letter with no `>`, so a line typed inside the quotation looks like one of ours.

use super::parts::Text;
use super::quotes::{CLOSING_MARK, OPENING_MARK};
use crate::input::{limits, lines};
use crate::moves::Words;

/// A line that is longer is prose.
const LONGEST_ORDER: usize = 200;

/// Adds the lines of such a quotation to the doubtful ones, so that an order among them refuses the turn.
pub fn doubt_enclosed(mut words: Words, texts: &[Text]) -> Words {
    let parts: Vec<_> = texts.iter().filter_map(Text::lines).collect();
    let whole = parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n");
    // A great battle's report must not take the text over its limit.
    let mut room = limits::MAIL_TEXT_BYTES.saturating_sub(words.doubtful.len() + lines(&whole).count());
    let mut doubtful: Vec<_> = lines(&words.doubtful).collect();
    let unprefixed = lines(&whole).map(str::trim).enumerate().filter(|(_, line)| !line.starts_with('>'));
    let enclosed = unprefixed.skip_while(|(_, line)| !line.contains(OPENING_MARK));
    for (index, line) in enclosed.take_while(|(_, line)| !line.contains(CLOSING_MARK)) {
        if !line.is_empty() && !line.starts_with('#') && line.len() <= LONGEST_ORDER.min(room) {
            room -= line.len();
            doubtful.resize(doubtful.len().max(index + 1), "");
            doubtful[index] = line;
        }
    }
    words.doubtful = doubtful.join("\n");
    words
}
