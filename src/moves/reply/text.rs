//! What a reply's own words come to: orders, a note to the opponent, and lines that are passed over.

use crate::engine::Engine;
use crate::input::sorting::{LineKind, note_in, sort_without_orders};
use crate::input::{Place, Refusal, key, limits, lines, printable};

/// What the sender's faults call his text.
pub const MAIL: &str = "Your mail";
/// Mail programs wrap plain text somewhere between these columns.
const WRAPPED_AT: std::ops::RangeInclusive<usize> = 65..=100;
/// What may stand before a teammate's name.
const HANDING_TO: [&str; 6] = ["for", "to", "over to", "hand to", "pass to", "leave for"];
const THE_TEAM: [&str; 6] = ["team", "my team", "the team", "teammate", "my teammate", "my teammates"];

/// A mail's text, without what it quotes.
#[derive(Default)]
pub struct Words {
    /// What it quotes is blank, so each line keeps its number.
    pub own: String,
    /// Likewise, the lines of a quotation whose end cannot be found. The writer may have typed some of them.
    pub doubtful: String,
    /// Its program may have broken long lines, with no sign of where.
    pub is_wrapped: bool,
}

#[derive(Default)]
pub struct Text {
    /// With every other line blank, so that each keeps its number.
    pub orders: String,
    /// The orders as they were typed.
    pub order_lines: Vec<String>,
    /// Of the lines that could be orders.
    pub faults: Refusal,
    pub note: Option<String>,
    /// Each with its number.
    pub passed_over: Vec<String>,
    /// The turn is to be left for the writer's teammates, and not sent.
    pub is_for_team: bool,
    pub asks_for_custody: bool,
}

impl Text {
    /// `battle` is absent if the writer can give no orders now. `teammates` are their names.
    pub fn read(words: &Words, battle: Option<&dyn Engine>, teammates: &[String]) -> Self {
        let mut text = Self::default();
        let mut typed: Vec<_> = lines(&words.own).collect();
        for line in &mut typed {
            let is_for_team = is_for_team(line, teammates);
            let asks_for_custody = line.trim_end_matches('.').eq_ignore_ascii_case("custody");
            text.is_for_team |= is_for_team;
            text.asks_for_custody |= asks_for_custody;
            if is_for_team || asks_for_custody {
                *line = "";
            }
        }
        let sort = |lines: &[&str]| match battle {
            Some(battle) if lines.concat().len() <= limits::MAIL_TEXT_BYTES => battle.sort_lines(MAIL, lines),
            _ => sort_without_orders(lines),
        };
        if battle.is_some() && words.own.len().max(words.doubtful.len()) > limits::MAIL_TEXT_BYTES {
            let cause = format!(
                "its text is over the limit of {} KiB; attach the orders",
                limits::MAIL_TEXT_BYTES >> 10
            );
            text.faults.add(MAIL, "", cause);
        }
        text.take(&typed, sort(&typed), words.is_wrapped);
        if text.has_orders() {
            let doubtful: Vec<_> = lines(&words.doubtful).collect();
            text.refuse_orders_among(&doubtful, &sort(&doubtful));
        }
        text
    }

    pub fn has_orders(&self) -> bool {
        !self.order_lines.is_empty()
    }

    /// A note runs to a blank line, or to any line that has to do with orders.
    fn take(&mut self, typed: &[&str], kinds: Vec<LineKind>, may_be_wrapped: bool) {
        let mut note = String::new();
        let mut is_in_note = false;
        for (index, (line, kind)) in typed.iter().zip(kinds).enumerate() {
            let number = index + 1;
            let is_wrapped = may_be_wrapped && index > 0 && was_wrapped(typed[index - 1], line);
            let was_in_note = std::mem::take(&mut is_in_note);
            match kind {
                LineKind::Note => {
                    note += &format!("\n{}", note_in(line).unwrap_or_default());
                    is_in_note = true;
                }
                LineKind::Chat | LineKind::Instruction
                    if was_in_note && (is_wrapped || kind == LineKind::Chat) =>
                {
                    note += &format!("{}{line}", if is_wrapped { ' ' } else { '\n' });
                    is_in_note = true;
                }
                LineKind::Order
                    if was_in_note && is_wrapped && !typed[index - 1].ends_with(['.', '!', '?']) =>
                {
                    let cause =
                        "this may be an order or the end of your note; leave a blank line after the note";
                    self.faults.add_at(MAIL, &Place::Line(number), cause);
                }
                LineKind::Order => {
                    self.orders += line;
                    self.order_lines.push(line.to_string());
                }
                LineKind::Heading => self.orders += line,
                LineKind::Faulty(faults) => self.faults.merge(faults),
                LineKind::Chat | LineKind::Instruction => {
                    self.passed_over.push(format!("line {number}, \"{:.60}\"", printable(line)));
                }
                LineKind::Blank => {}
            }
            self.orders.push('\n');
        }
        self.note = Some(note.trim().to_owned()).filter(|note| !note.is_empty());
    }

    fn refuse_orders_among(&mut self, doubtful: &[&str], kinds: &[LineKind]) {
        for (index, _) in kinds.iter().enumerate().filter(|(_, kind)| **kind == LineKind::Order) {
            let cause = format!(
                "\"{:.60}\" stands in what looks like a quoted mail; move it above the quotation, or delete it",
                doubtful[index]
            );
            self.faults.add(MAIL, format!("line {}", index + 1), cause);
        }
    }
}

/// Whether `next` would have been on the line `before`, had there been room.
fn was_wrapped(before: &str, next: &str) -> bool {
    let length = before.chars().count();
    let first_word = next.split(' ').next().unwrap_or_default();
    length < *WRAPPED_AT.end() && length + 1 + first_word.chars().count() > *WRAPPED_AT.start()
}

/// "For my team", or "For" and a teammate's name or part of it. Words for the teammate may follow a colon.
fn is_for_team(line: &str, teammates: &[String]) -> bool {
    let words = key(line.split(':').next().filter(|words| words.len() <= limits::NAME).unwrap_or_default());
    let is_teammate = |whom: &str| {
        THE_TEAM.contains(&whom)
            || teammates.iter().any(|name| format!(" {} ", key(name)).contains(&format!(" {whom} ")))
    };
    let mut whom = HANDING_TO.iter().filter_map(|opening| words.strip_prefix(opening)?.strip_prefix(' '));
    !teammates.is_empty() && whom.any(is_teammate)
}
