//! Tells a writer's own lines from those that he quotes, by what is ours in a quotation.
//!
//! A line that starts with `>` is quoted, and so is all between the two marks that enclose each of our mails.
//! After a heading that names us, with neither of those, nobody can say where the quotation ends.

use lettre::message::Mailbox;

use super::parts::Text;
use crate::input::lines;
use crate::input::sorting::note_in;

pub const OPENING_MARK: &str = "[arbiter]";
pub const CLOSING_MARK: &str = "[/arbiter]";
/// "Gesendet" and the like are no longer.
const LABEL_LENGTH: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Whose {
    Own,
    Quoted,
    Doubtful,
}

/// Every line of the texts, and whose it is. `None` if a text is too much to read.
pub fn sorted_lines(texts: &[Text], us: &Us) -> Option<Vec<(Whose, String)>> {
    let parts: Vec<_> = texts.iter().map(Text::lines).collect::<Option<_>>()?;
    let whole = parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n");
    let lines: Vec<_> = lines(&whole).map(str::trim).collect();
    Some(owners(&lines, us).into_iter().zip(lines.into_iter().map(String::from)).collect())
}

fn owners(lines: &[&str], us: &Us) -> Vec<Whose> {
    let last_closing = lines.iter().rposition(|line| line.contains(CLOSING_MARK));
    let mut owners = Vec::with_capacity(lines.len());
    let mut within = Whose::Own;
    for (index, line) in lines.iter().enumerate() {
        let is_prefixed = line.starts_with('>');
        if line.contains(OPENING_MARK) && !is_prefixed {
            within = if last_closing >= Some(index) { Whose::Quoted } else { Whose::Doubtful };
        } else if within == Whose::Own && !is_prefixed && heads_quotation(&lines[index..], us) {
            within = Whose::Doubtful;
            let above = lines[..index].iter().rev().take_while(|line| is_of_a_heading(line)).count();
            for whose in owners[index - above..].iter_mut().filter(|whose| **whose == Whose::Own) {
                *whose = Whose::Doubtful;
            }
        }
        let closes = line.contains(CLOSING_MARK);
        owners.push(if is_prefixed || closes { Whose::Quoted } else { within });
        if closes || is_prefixed && within == Whose::Doubtful {
            within = Whose::Own;
        }
    }
    owners
}

/// "From: Arbiter", or "On Monday, Arbiter <arbiter@example.org> wrote:", in any language.
fn heads_quotation(lines: &[&str], us: &Us) -> bool {
    let line = lines[0].to_lowercase();
    let introduces = line.ends_with([':', '：']);
    let is_dated = line.contains(|c: char| c.is_ascii_digit());
    let stands_over_quote =
        || lines[1..].iter().take(3).find(|next| !next.is_empty()).is_some_and(|next| next.starts_with('>'));
    note_in(&line).is_none()
        && (value_of(&line).is_some_and(|value| us.is_named_by(value))
            || us.has_address_in(&line) && (introduces || line.contains(['<', '>', '[']))
            || introduces && is_dated && (line.contains(&us.name) || stands_over_quote()))
}

/// A heading may have more lines above the one that names us, or be wrapped.
pub fn is_of_a_heading(line: &str) -> bool {
    let has_time =
        line.as_bytes().windows(4).any(|four| matches!(four, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']));
    note_in(line).is_none()
        && (has_time || line.ends_with('<') || value_of(line).is_some_and(|value| value.contains('@')))
}

/// Of a line such as "From: Arbiter".
pub fn value_of(line: &str) -> Option<&str> {
    let (label, value) = line.split_once([':', '：'])?;
    let is_label = label.chars().count() <= LABEL_LENGTH && !label.contains(|c: char| c.is_ascii_digit());
    is_label.then(|| value.trim_matches(|c: char| c.is_whitespace() || "*\"'".contains(c)))
}

/// In small letters.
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

    /// Its own, or any of its private ones.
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
