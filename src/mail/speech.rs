//! Decides what of a reply may be passed on: its writer's own words, if they surely hold nothing from our letters.

use std::collections::BTreeSet;

use super::contents::{Text, whole_text};
use super::enclosed::with_enclosed_lines;
use super::phrases::{Phrases, RUN, words_in};
use super::post::Post;
use super::quotes::{Us, Whose, is_of_a_heading, sorted_lines, value_of};
use super::style::BAR;
use crate::input::sorting::note_in;
use crate::input::{limits, printable};
use crate::moves::{Speech, Words};

/// A quotation is searched for its writer's words only this far.
const QUOTED_WORDS: usize = 20_000;
/// A heading's line of this length may go on in the next.
const LONG_LINE: usize = 50;

/// A reply's text, before it is known which of its phrases its writer has been sent.
pub struct ReplyText {
    words: Words,
    /// Hashes of the writer's own lines. If he was ever sent one of these, his lines repeat one of our letters.
    own_hashes: Vec<i64>,
    /// For each quoted word, its hash under each address. One that was never sent was typed into the quotation.
    quoted: BTreeSet<Vec<i64>>,
}

impl ReplyText {
    /// `addresses` are those at which the writer has had our letters. `None` if a text is too much to read.
    pub fn of(texts: &[Text], post: &Post, addresses: &[String]) -> Option<Self> {
        let us = Us::of(&post.from);
        let whole = whole_text(texts)?;
        let lines = sorted_lines(&whole, &us);
        let speech = speech_in(&lines, &us, post);
        let mut own_hashes = Vec::new();
        let mut quoted = BTreeSet::new();
        if let Speech::Clear(own) = &speech {
            let by_address: Vec<_> = addresses.iter().map(|address| Phrases::sent_to(address)).collect();
            for phrases in &by_address {
                own_hashes.extend(hashes_of_own_lines(own, &lines, phrases));
            }
            for word in quoted_words(&lines, &us) {
                quoted.insert(by_address.iter().map(|phrases| phrases.word(&word)).collect());
            }
        }
        let words = Words {
            own: only(Whose::Own, &lines),
            doubtful: with_enclosed_lines(&only(Whose::Doubtful, &lines), &whole),
            is_wrapped: texts.iter().any(|text| matches!(text, Text::Plain(_))),
            speech,
            has_more_in_quotation: false,
        };
        Some(Self { words, own_hashes, quoted })
    }

    /// The hashes to look up.
    pub fn phrases(&self) -> Vec<i64> {
        self.own_hashes.iter().chain(self.quoted.iter().flatten()).copied().collect()
    }

    /// `sent` are those of its phrases that the writer has been sent.
    pub fn words(mut self, sent: &BTreeSet<i64>) -> Words {
        let was_sent = |hashes: &[i64]| hashes.iter().any(|hash| sent.contains(hash));
        if was_sent(&self.own_hashes) {
            self.words.speech = Speech::Unclear;
        }
        self.words.has_more_in_quotation = !self.quoted.iter().all(|word| was_sent(word));
        self.words
    }
}

/// The text with every other line blank, so that each line keeps its number.
fn only(wanted: Whose, lines: &[(Whose, &str)]) -> String {
    let kept: Vec<_> = lines.iter().map(|(whose, line)| if *whose == wanted { *line } else { "" }).collect();
    kept.join("\n").trim_end().into()
}

/// The writer's own words, unless their form alone shows that they may hold something of ours.
fn speech_in(lines: &[(Whose, &str)], us: &Us, post: &Post) -> Speech {
    if !are_only_headings(lines, us) {
        return Speech::Unclear;
    }
    let own = own_text(lines, us);
    if own.chars().count() > limits::WORDS {
        return Speech::TooLong;
    }
    let site = post.url.split("://").last().unwrap_or_default().to_lowercase() + "/";
    let links_to_our_site = own.to_lowercase().contains(&site);
    let has_pasted_mail = own.lines().any(|line| line.starts_with(BAR) || heads_a_mail(line, us));
    if links_to_our_site || has_pasted_mail { Speech::Unclear } else { Speech::Clear(own) }
}

/// The writer's own lines, without what his mail program put among them.
fn own_text(lines: &[(Whose, &str)], us: &Us) -> String {
    let mut text = String::new();
    for (index, (whose, line)) in lines.iter().enumerate() {
        let next = || lines[index + 1..].iter().take(3).find(|(_, line)| !line.is_empty());
        let stands_over_ours = || next().is_none_or(|(whose, _)| *whose != Whose::Own);
        let introduces = || is_dividing_line(line) || (line.ends_with([':', '：']) && us.is_named_in(line));
        let is_added_by_program = || is_placeholder(line) || (introduces() && stands_over_ours());
        let is_his = *whose == Whose::Own && !is_added_by_program();
        if is_his && !line.is_empty() {
            text += &printable(line);
            text.push('\n');
        } else if !text.ends_with("\n\n") {
            text.push('\n');
        }
    }
    text.trim().into()
}

/// "-----Original Message-----", or a bare line.
fn is_dividing_line(line: &str) -> bool {
    ["---", "___"].iter().any(|dashes| line.starts_with(dashes) && line.ends_with(dashes))
}

/// What stands for a picture or an attachment in plain text.
fn is_placeholder(line: &str) -> bool {
    let is_file =
        line.starts_with('<') && line.ends_with('>') && line.contains('.') && !line.contains(['@', '/']);
    let is_picture = line.ends_with(']') && ["[cid:", "[image:"].iter().any(|start| line.starts_with(start));
    is_file || is_picture
}

/// Whether a line is from the heading of one of our mails, or of a mail that the writer forwards, such as a teammate's.
fn heads_a_mail(line: &str, us: &Us) -> bool {
    let is_titled_divider = is_dividing_line(line) && line.contains(char::is_alphabetic);
    let is_field_with_address =
        value_of(line).is_some_and(|value| value.contains('@') && value.contains(['<', '[']));
    is_titled_divider || is_field_with_address || us.has_address_in(&line.to_lowercase())
}

/// Whether every doubtful line is part of the heading over a quotation, so that none can be the writer's.
fn are_only_headings(lines: &[(Whose, &str)], us: &Us) -> bool {
    let mut last = Whose::Own;
    let mut previous = "";
    for (whose, line) in lines {
        let goes_on = last == Whose::Doubtful && previous.chars().count() >= LONG_LINE;
        match whose {
            _ if line.is_empty() => {}
            Whose::Doubtful if !goes_on && !is_heading(line, us) => return false,
            Whose::Own if last == Whose::Doubtful => return false,
            _ => last = *whose,
        }
        previous = line;
    }
    last != Whose::Doubtful
}

fn is_heading(line: &str, us: &Us) -> bool {
    let has_year = words_in(line).any(|word| word.len() == 4 && word.starts_with("20"));
    let is_aside = note_in(line).is_some() || line.to_lowercase().replace('.', "").starts_with("ps");
    let is_labelled = value_of(line).is_some() && !is_aside;
    is_labelled
        || us.is_named_in(line)
        || line.ends_with([':', '：', '<'])
        || (has_year && is_of_a_heading(line))
}

/// The hashes of the secrets, lines and runs of words in the writer's own text.
///
/// A run may start in a quoted line, since some programs wrap such a line and put no `>` before its end.
fn hashes_of_own_lines(own: &str, lines: &[(Whose, &str)], phrases: &Phrases) -> Vec<i64> {
    let mut own_hashes = phrases.possible_secrets(own);
    own_hashes.extend(own.lines().filter_map(|line| phrases.line(line)));
    let mut run = Vec::new();
    let mut words_since_own = RUN;
    for (whose, line) in lines {
        for word in words_in(line) {
            words_since_own =
                if *whose == Whose::Own && !is_placeholder(line) { 0 } else { words_since_own + 1 };
            run.push(word);
            if run.len() > RUN {
                run.remove(0);
            }
            if run.len() == RUN && words_since_own < RUN {
                own_hashes.push(phrases.run(&run));
            }
        }
    }
    own_hashes
}

/// The words that the mail quotes, without those that a mail program adds or may change.
fn quoted_words(lines: &[(Whose, &str)], us: &Us) -> BTreeSet<String> {
    let quoted = lines.iter().filter(|(whose, _)| *whose == Whose::Quoted);
    let bare = quoted.map(|(_, line)| line.trim_start_matches(['>', ' ']));
    let is_added = |line: &str| is_placeholder(line) || is_of_a_heading(line) || heads_a_mail(line, us);
    let pieces = bare.filter(|line| !is_added(line)).flat_map(str::split_whitespace);
    let words = pieces.filter(|piece| !piece.contains("://")).flat_map(words_in);
    words.filter(|word| word.chars().all(char::is_alphabetic)).take(QUOTED_WORDS).collect()
}
