//! Tells a writer's own lines from those that he quotes, by what is ours in a quotation.
//!
//! A line that starts with `>` is quoted, and so is all between the two marks that enclose each of our mails.
//! After a heading that names us, with neither of those, nobody can say where the quotation ends.

use lettre::message::Mailbox;

use crate::input::lines;
use crate::input::sorting::note_in;

pub const OPENING_MARK: &str = "[arbiter]";
pub const CLOSING_MARK: &str = "[/arbiter]";
/// The longest label of a heading's line, such as "From" or "Gesendet".
const LABEL_LENGTH: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Whose {
    Own,
    Quoted,
    /// In a quotation whose end cannot be found, so the writer may have typed it.
    Doubtful,
}

/// Every line of a mail's text, trimmed, and whose it is.
pub fn sorted_lines<'t>(text: &'t str, us: &Us) -> Vec<(Whose, &'t str)> {
    let lines: Vec<_> = lines(text).map(str::trim).collect();
    owners(&lines, us).into_iter().zip(lines).collect()
}

fn owners(lines: &[&str], us: &Us) -> Vec<Whose> {
    let last_closing = lines.iter().rposition(|line| line.contains(CLOSING_MARK));
    let mut owners = Vec::with_capacity(lines.len());
    // Whose the lines are that have no `>`.
    let mut within = Whose::Own;
    for (index, line) in lines.iter().enumerate() {
        let is_prefixed = line.starts_with('>');
        if line.contains(OPENING_MARK) && !is_prefixed {
            let is_closed_later = last_closing >= Some(index);
            within = if is_closed_later { Whose::Quoted } else { Whose::Doubtful };
        } else if within == Whose::Own && !is_prefixed && heads_quotation(&lines[index..], us) {
            within = Whose::Doubtful;
            // The heading may have begun on the lines above.
            let above = lines[..index].iter().rev().take_while(|line| is_of_a_heading(line)).count();
            for whose in owners[index - above..].iter_mut().filter(|whose| **whose == Whose::Own) {
                *whose = Whose::Doubtful;
            }
        }
        let closes = line.contains(CLOSING_MARK);
        owners.push(if is_prefixed || closes { Whose::Quoted } else { within });
        // Where a heading is followed by `>`, the mail program marks all that it quotes.
        let ends_the_doubt = is_prefixed && within == Whose::Doubtful;
        if closes || ends_the_doubt {
            within = Whose::Own;
        }
    }
    owners
}

/// Whether the first line is like "From: Arbiter" or "On Monday, Arbiter <arbiter@example.org> wrote:", in any language.
fn heads_quotation(lines: &[&str], us: &Us) -> bool {
    let line = lines[0].to_lowercase();
    if note_in(&line).is_some() {
        return false;
    }
    let introduces = line.ends_with([':', '：']);
    let is_dated = line.contains(|c: char| c.is_ascii_digit());
    let stands_over_quote =
        || lines[1..].iter().take(3).find(|next| !next.is_empty()).is_some_and(|next| next.starts_with('>'));
    let is_field_naming_us = value_of(&line).is_some_and(|value| us.is_named_by(value));
    let cites_our_address = || us.has_address_in(&line) && (introduces || line.contains(['<', '>', '[']));
    let is_attribution = || introduces && is_dated && (line.contains(&us.name) || stands_over_quote());
    is_field_naming_us || cites_our_address() || is_attribution()
}

/// Whether a line could be part of a quotation's heading, which may have several lines or be wrapped.
pub fn is_of_a_heading(line: &str) -> bool {
    let has_time =
        line.as_bytes().windows(4).any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']));
    let is_cut_before_address = line.ends_with('<');
    let is_field_with_address = value_of(line).is_some_and(|value| value.contains('@'));
    note_in(line).is_none() && (has_time || is_cut_before_address || is_field_with_address)
}

/// What follows the label in a line such as "From: Arbiter".
pub fn value_of(line: &str) -> Option<&str> {
    let (label, value) = line.split_once([':', '：'])?;
    let is_label = label.chars().count() <= LABEL_LENGTH && !label.contains(|c: char| c.is_ascii_digit());
    if !is_label {
        return None;
    }
    Some(value.trim_matches(|c: char| c.is_whitespace() || "*\"'".contains(c)))
}

/// The arbiter's own name and address, in small letters.
pub struct Us {
    name: String,
    user: String,
    host: String,
}

impl Us {
    pub fn of(mailbox: &Mailbox) -> Self {
        let user = mailbox.email.user().to_lowercase();
        let name = mailbox.name.as_ref().map_or(user.clone(), |name| name.to_lowercase());
        Self { name, user, host: mailbox.email.domain().to_lowercase() }
    }

    /// Whether the line has the arbiter's address, with or without a tag.
    pub fn has_address_in(&self, line: &str) -> bool {
        let is_ours = |word: &str| {
            word.split_once('@').is_some_and(|(user, host)| {
                user.split('+').next() == Some(&self.user) && host.trim_end_matches('.') == self.host
            })
        };
        line.split(|c: char| c.is_whitespace() || "<>[]()\"',;:：".contains(c)).any(is_ours)
    }

    pub fn is_named_in(&self, line: &str) -> bool {
        let line = line.to_lowercase();
        line.contains(&self.name) || self.has_address_in(&line)
    }

    fn is_named_by(&self, value: &str) -> bool {
        value.split(['<', '[', '"']).next().unwrap_or_default().trim() == self.name
            || self.has_address_in(value)
    }
}
