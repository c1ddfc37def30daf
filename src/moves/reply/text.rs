//! What a reply's own words come to: orders, a note to the opponent, and lines that are passed over.

use super::audience::Team;
use crate::engine::Engine;
use crate::input::sorting::{LineKind, note_in, sort_without_orders};
use crate::input::{Place, Refusal, limits, lines, printable};

/// What the sender's faults call his text.
pub const MAIL: &str = "Your mail";
/// Mail programs wrap plain text somewhere between these columns.
const WRAPPED_AT: std::ops::RangeInclusive<usize> = 65..=100;

/// What of a mail's text someone else may read.
#[derive(Default)]
pub enum Speech {
    /// The writer's own words, with nothing of ours. It may be empty.
    Clear(String),
    /// Where his words end and ours begin cannot be told.
    #[default]
    Unclear,
    TooLong,
}

/// A mail's text, without what it quotes.
#[derive(Default)]
pub struct Words {
    /// The writer's own lines. Each line that he quotes is blank, so that the rest keep their numbers.
    pub own: String,
    /// Likewise, the lines of a quotation whose end cannot be found. The writer may have typed some of them.
    pub doubtful: String,
    /// The mail program may have broken long lines, with no sign of where.
    pub is_wrapped: bool,
    pub speech: Speech,
    /// What it quotes has words that its writer was never sent.
    pub has_more_in_quotation: bool,
}

/// A mail's own lines, sorted.
#[derive(Default)]
pub struct Text {
    /// With every other line blank, so that each keeps its number.
    pub orders: String,
    /// The orders as they were typed.
    pub order_lines: Vec<String>,
    /// The faults of the lines that could be orders.
    pub faults: Refusal,
    pub note: Option<String>,
    /// The lines that are neither orders nor a note, each with its number.
    pub passed_over: Vec<String>,
    pub asks_for_custody: bool,
}

impl Text {
    /// `battle` is absent if the writer can give no orders now.
    pub fn read(words: &Words, battle: Option<&dyn Engine>, team: &Team) -> Self {
        let mut text = Self::default();
        let mut typed: Vec<_> = lines(&words.own).collect();
        for line in &mut typed {
            text.asks_for_custody |= asks_for_custody(line);
            if team.named_in(line).is_some() || asks_for_custody(line) {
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
        text.take_lines(&typed, sort(&typed), words.is_wrapped);
        if text.has_orders() {
            let doubtful: Vec<_> = lines(&words.doubtful).collect();
            text.refuse_orders_among(&doubtful, &sort(&doubtful));
        }
        text
    }

    pub fn has_orders(&self) -> bool {
        !self.order_lines.is_empty()
    }

    /// Files each line under orders, the note, faults or what is passed over. A note runs on until a blank line, or any
    /// line that has to do with orders.
    fn take_lines(&mut self, typed: &[&str], kinds: Vec<LineKind>, may_be_wrapped: bool) {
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
        if !note.trim().is_empty() {
            self.note = Some(note.trim().to_owned());
        }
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

/// "Custody", or a few words such as "Send it again for custody, please".
pub fn asks_for_custody(line: &str) -> bool {
    const FILLERS: [&str; 10] =
        ["send", "it", "this", "one", "again", "for", "in", "please", "keep", "custody"];
    let words =
        || line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase);
    words().all(|word| FILLERS.contains(&word.as_str())) && words().any(|word| word == "custody")
}
