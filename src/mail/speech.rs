//! What of a reply may be read by someone else: its writer's own words, if it is sure that they hold nothing of ours.

use std::collections::BTreeSet;

use super::layout::BAR;
use super::letter::Post;
use super::parts::Text;
use super::phrases::{Phrases, RUN, words_in};
use super::quotes::{Us, Whose, is_of_a_heading, sorted_lines, value_of};
use crate::input::sorting::note_in;
use crate::input::{limits, printable};
use crate::moves::{Speech, Words};

/// A quotation is searched for its writer's words only this far.
const QUOTED_WORDS: usize = 20_000;
/// A heading's line of this length may go on in the next.
const LONG_LINE: usize = 50;

/// A reply's text, before it is known which of its phrases its writer has been sent.
pub struct Reading {
    words: Words,
    /// If any of these was sent, the writer's lines hold something of ours.
    telltales: Vec<i64>,
    /// For each quoted word, its hash under each address. One that was never sent was typed into the quotation.
    quoted: BTreeSet<Vec<i64>>,
}

impl Reading {
    /// `addresses` are those at which the writer has had our letters. `None` if a text is too much to read.
    pub fn of(texts: &[Text], post: &Post, addresses: &[String]) -> Option<Self> {
        let us = Us::of(&post.from);
        let lines = sorted_lines(texts, &us)?;
        let only = |wanted| {
            let kept = lines.iter().map(|(whose, line)| if *whose == wanted { line.as_str() } else { "" });
            kept.collect::<Vec<_>>().join("\n").trim_end().to_owned()
        };
        let own = own_text(&lines, &us);
        let site = post.url.split("://").last().unwrap_or_default().to_lowercase() + "/";
        let speech = match own {
            _ if !are_only_headings(&lines, &us) => Speech::Unclear,
            own if own.chars().count() > limits::WORDS => Speech::TooLong,
            own if own.to_lowercase().contains(&site)
                || own.lines().any(|line| line.starts_with(BAR) || heads_a_mail(line, &us)) =>
            {
                Speech::Unclear
            }
            own => Speech::Clear(own),
        };
        let phrases: Vec<_> = addresses.iter().map(|address| Phrases::sent_to(address)).collect();
        let (mut telltales, mut quoted) = Default::default();
        if let Speech::Clear(own) = &speech {
            telltales = phrases.iter().flat_map(|phrases| telltales_in(own, &lines, phrases)).collect();
            let hashes = |word: String| phrases.iter().map(|phrases| phrases.word(&word)).collect();
            quoted = quoted_words(&lines, &us).into_iter().map(hashes).collect();
        }
        let words = Words {
            own: only(Whose::Own),
            doubtful: only(Whose::Doubtful),
            is_wrapped: texts.iter().any(|text| matches!(text, Text::Plain(_))),
            speech,
            has_more_in_quotation: false,
        };
        Some(Self { words, telltales, quoted })
    }

    /// The hashes to look up.
    pub fn phrases(&self) -> Vec<i64> {
        self.telltales.iter().chain(self.quoted.iter().flatten()).copied().collect()
    }

    /// `sent` are those of its phrases that the writer has been sent.
    pub fn words(mut self, sent: &BTreeSet<i64>) -> Words {
        let was_sent = |hashes: &[i64]| hashes.iter().any(|hash| sent.contains(hash));
        if was_sent(&self.telltales) {
            self.words.speech = Speech::Unclear;
        }
        self.words.has_more_in_quotation = !self.quoted.iter().all(|word| was_sent(word));
        self.words
    }
}

/// His own lines, without what his mail program put among them.
fn own_text(lines: &[(Whose, String)], us: &Us) -> String {
    let mut text = String::new();
    for (index, (whose, line)) in lines.iter().enumerate() {
        let next = || lines[index + 1..].iter().take(3).find(|(_, line)| !line.is_empty());
        let stands_over_ours = || next().is_none_or(|(whose, _)| *whose != Whose::Own);
        let introduces = || is_rule(line) || line.ends_with([':', '：']) && us.is_named_in(line);
        let is_his = *whose == Whose::Own && !is_placeholder(line) && !(introduces() && stands_over_ours());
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
fn is_rule(line: &str) -> bool {
    ["---", "___"].iter().any(|dashes| line.starts_with(dashes) && line.ends_with(dashes))
}

/// What stands for a picture or an attachment in plain text.
fn is_placeholder(line: &str) -> bool {
    let is_file =
        line.starts_with('<') && line.ends_with('>') && line.contains('.') && !line.contains(['@', '/']);
    is_file || line.ends_with(']') && ["[cid:", "[image:"].iter().any(|start| line.starts_with(start))
}

/// Of ours, or of another's that he forwards, such as a teammate's.
fn heads_a_mail(line: &str, us: &Us) -> bool {
    us.has_address_in(&line.to_lowercase())
        || is_rule(line) && line.contains(char::is_alphabetic)
        || value_of(line).is_some_and(|value| value.contains('@') && value.contains(['<', '[']))
}

/// Whether every doubtful line is part of the heading over a quotation, so that none can be the writer's.
fn are_only_headings(lines: &[(Whose, String)], us: &Us) -> bool {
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
        || has_year && is_of_a_heading(line)
}

/// A run may start in a quoted line, since some programs wrap one and leave its end unmarked.
fn telltales_in(own: &str, lines: &[(Whose, String)], phrases: &Phrases) -> Vec<i64> {
    let mut telltales = phrases.possible_secrets(own);
    telltales.extend(own.lines().filter_map(|line| phrases.line(line)));
    let mut run = Vec::new();
    let mut since_own = RUN;
    for (whose, line) in lines {
        for word in words_in(line) {
            since_own = if *whose == Whose::Own && !is_placeholder(line) { 0 } else { since_own + 1 };
            run.push(word);
            if run.len() > RUN {
                run.remove(0);
            }
            if run.len() == RUN && since_own < RUN {
                telltales.push(phrases.run(&run));
            }
        }
    }
    telltales
}

fn quoted_words(lines: &[(Whose, String)], us: &Us) -> BTreeSet<String> {
    let quoted = lines.iter().filter(|(whose, _)| *whose == Whose::Quoted);
    let bare = quoted.map(|(_, line)| line.trim_start_matches(['>', ' ']));
    let is_added = |line: &str| is_placeholder(line) || is_of_a_heading(line) || heads_a_mail(line, us);
    let pieces = bare.filter(|line| !is_added(line)).flat_map(str::split_whitespace);
    let words = pieces.filter(|piece| !piece.contains("://")).flat_map(words_in);
    words.filter(|word| word.chars().all(char::is_alphabetic)).take(QUOTED_WORDS).collect()
}
