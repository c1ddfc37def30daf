//! A letter's parts as plain text and as HTML. Webmail drops style sheets, so every style is inline.

use std::collections::BTreeSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use uuid::Uuid;

use super::letter::{Letter, Part, Picture, Post};
use super::phrases::{Phrases, words_in};
use super::quotes::{CLOSING_MARK, OPENING_MARK};
use super::report::{self, Extent};

pub const PARAGRAPH: &str = "margin: 0 0 14px";
pub const HEADING: &str = "margin: 18px 0 6px; font-size: 16px";
pub const LINK: &str = "color: #1f4788";
pub const QUIET: &str = "color: #666a72; font-size: 14px";
const PAGE: &str = "max-width: 600px; font-family: -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif; \
    font-size: 16px; line-height: 1.45; color: #22252b; overflow-wrap: anywhere; word-break: break-word";
const BUTTON: &str = "display: inline-block; padding: 10px 18px; border-radius: 6px; background: #1f4788; \
    color: #ffffff; font-weight: bold; text-decoration: none";
const WORDS: &str =
    "margin: 0 0 16px; padding: 10px 12px; border-radius: 6px; background: #eef2f8; color: #22252b";
const VERBATIM: &str = "margin: 0 0 14px; padding: 10px 12px; background: #f5f1e6; color: #22252b; \
    font-size: 13px; white-space: pre-wrap";
/// In plain text it starts each line of a player's words, to show where they end and ours begin.
pub const BAR: &str = "| ";
const RECEIPT: &str = "The signed receipt is attached.";
/// A teammate's shorter lines are greetings, which anyone may repeat.
const TELLING_LINE: usize = 3;

fn wrapping<'a>() -> textwrap::Options<'a> {
    textwrap::Options::new(76).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation)
}

pub fn fill(text: &str) -> String {
    textwrap::fill(text, wrapping())
}

pub fn item(text: &str) -> String {
    textwrap::fill(text, wrapping().initial_indent("  - ").subsequent_indent("    "))
}

/// An opponent's words must not end the quotation of this letter early.
fn unmarked(text: &str) -> String {
    text.replace(CLOSING_MARK, "(/arbiter)")
}

/// The parts of one letter, to be set out.
pub struct Layout<'a> {
    post: &'a Post,
    id: Uuid,
    parts: Vec<Part>,
}

impl<'a> Layout<'a> {
    pub fn of(post: &'a Post, id: Uuid, letter: &Letter) -> Self {
        let mut parts = letter.parts.clone();
        if let Some(token) = &letter.mail_token {
            parts.push(Part::Aside("This mail is for you alone. Do not forward it.".into()));
            if letter.invites {
                parts.push(Part::Link("Choose which notices you get".into(), format!("/mail/{token}")));
            }
        }
        Self { post, id, parts }
    }

    pub fn text(&self) -> String {
        let parts: Vec<_> = self.parts.iter().map(|part| self.text_of(part)).collect();
        format!("{OPENING_MARK}\n{}\n{CLOSING_MARK}\n", unmarked(&parts.join("\n\n")))
    }

    pub fn html(&self) -> String {
        let mark = |mark| html! { div style="margin: 0 0 6px; color: #b4b4b4; font-size: 10px" { (mark) } };
        let first_link = self.parts.iter().position(|part| matches!(part, Part::Link(..)));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head { meta charset="utf-8"; meta name="viewport" content="width=device-width, initial-scale=1"; }
                body { div style=(PAGE) {
                    (mark(OPENING_MARK))
                    @for (index, part) in self.parts.iter().enumerate() {
                        (PreEscaped(unmarked(&self.html_of(part, first_link == Some(index)).into_string())))
                    }
                    (mark(CLOSING_MARK))
                } }
            }
        };
        page.into_string()
    }

    /// By which a reply is known to repeat this letter. What the other side wrote may be said back to it.
    pub fn phrases(&self, phrases: &Phrases) -> BTreeSet<i64> {
        let mut ours = Self { parts: self.parts.clone(), ..*self };
        let mut hashes: BTreeSet<_> = words_in(&self.text()).map(|word| phrases.word(&word)).collect();
        for part in &mut ours.parts {
            if let Part::TeamWords { text, .. } = part {
                hashes.extend(phrases.of_private(text));
                let telling = text.lines().filter(|line| words_in(line).count() >= TELLING_LINE);
                hashes.extend(telling.filter_map(|line| phrases.line(line)));
            }
            if let Part::Words { text, .. } | Part::TeamWords { text, .. } = part {
                text.clear();
            }
        }
        for form in [Some(ours.text()), super::html::lines_of(&ours.html())].into_iter().flatten() {
            hashes.extend(phrases.of_private(&form));
            hashes.extend(form.lines().filter_map(|line| phrases.line(line)));
            hashes.extend(words_in(&form).map(|word| phrases.word(&word)));
        }
        hashes
    }

    /// It differs from letter to letter, or webmail may show an earlier picture of the same thread.
    pub fn content_id(&self, picture: &Picture) -> String {
        format!("{}.{}@{}", self.id, picture.name, self.post.from.email.domain())
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.post.url)
    }

    fn text_of(&self, part: &Part) -> String {
        let barred = |text| textwrap::fill(text, wrapping().initial_indent(BAR).subsequent_indent(BAR));
        match part {
            Part::Text(text) | Part::Lead(text) | Part::Aside(text) => fill(text),
            Part::Words { by, text } => format!("{by} wrote:\n{}", barred(text)),
            Part::TeamWords { by, text } => format!("{by} wrote to your team:\n{}", barred(text)),
            Part::Link(label, path) => format!("{label}:\n{}", self.url(path)),
            Part::TeamAddress(token) => {
                format!("For your team alone, write to:\n{}", self.post.team_address(token))
            }
            Part::Verbatim(text) => text.trim_end().into(),
            Part::Briefing(briefing) => super::briefing::text(briefing),
            Part::Picture(picture) => {
                format!("{}.\nIt is attached as {}.", picture.description, picture.name)
            }
            Part::Receipt { .. } => RECEIPT.into(),
            Part::Verdict(report, rules) => report::text(report, Extent::Verdict, &self.url(rules)),
            Part::Report(report, rules) => report::text(report, Extent::Whole, &self.url(rules)),
        }
    }

    fn html_of(&self, part: &Part, is_first_link: bool) -> Markup {
        let words = |heading: String, text: &str| {
            html! { div style=(WORDS) {
                div style=(QUIET) { (heading) }
                @for (index, line) in text.lines().enumerate() { @if index > 0 { br; } (line) }
            } }
        };
        html! { @match part {
            Part::Text(text) => p style=(PARAGRAPH) { (text) },
            Part::Lead(text) => p style={ (PARAGRAPH) "; font-size: 18px; font-weight: bold" } { (text) },
            Part::Aside(text) => p style={ (PARAGRAPH) "; " (QUIET) } { (text) },
            Part::Words { by, text } => (words(format!("{by} wrote:"), text)),
            Part::TeamWords { by, text } => (words(format!("{by} wrote to your team:"), text)),
            Part::Link(label, path) => p style=(PARAGRAPH) {
                a style=(if is_first_link { BUTTON } else { LINK }) href=(self.url(path)) { (label) }
            },
            Part::TeamAddress(token) => p style=(PARAGRAPH) {
                a style=(LINK) href={ "mailto:" (self.post.team_address(token)) } { "Write to your team alone" }
            },
            Part::Briefing(briefing) => (super::briefing::html(briefing)),
            Part::Picture(picture) => p style=(PARAGRAPH) {
                img src={ "cid:" (self.content_id(picture)) } alt=(picture.description) style="max-width: 100%; height: auto";
            },
            Part::Verbatim(text) => pre style=(VERBATIM) { (text) },
            Part::Receipt { .. } => p style={ (PARAGRAPH) "; " (QUIET) } { (RECEIPT) },
            Part::Verdict(report, rules) => (report::html(report, Extent::Verdict, &self.url(rules))),
            Part::Report(report, rules) => (report::html(report, Extent::Whole, &self.url(rules))),
        } }
    }
}
