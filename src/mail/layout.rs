//! Sets out a letter's parts as plain text and as HTML.

use std::collections::BTreeSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use uuid::Uuid;

use super::letter::{Letter, LetterPart, Picture};
use super::phrases::{Phrases, words_in};
use super::post::Post;
use super::quotes::{CLOSING_MARK, OPENING_MARK};
use super::report::{self, Extent};
use super::style::{BUTTON, LINK, PAGE, PARAGRAPH, QUIET, VERBATIM, WORDS, barred, fill};

const RECEIPT: &str = "The signed receipt is attached.";
/// A teammate's line of fewer words than this is taken for a greeting, which anyone may repeat.
const SHORTEST_PRIVATE_LINE: usize = 3;

/// An opponent's words must not end the quotation of this letter early.
fn unmarked(text: &str) -> String {
    text.replace(CLOSING_MARK, "(/arbiter)")
}

/// The parts of one letter, to be set out.
pub struct Layout<'a> {
    post: &'a Post,
    id: Uuid,
    parts: Vec<LetterPart>,
}

impl<'a> Layout<'a> {
    pub fn of(post: &'a Post, id: Uuid, letter: &Letter) -> Self {
        let mut parts = letter.parts.clone();
        if let Some(token) = &letter.mail_token {
            parts.push(LetterPart::Aside("This mail is for you alone. Do not forward it.".into()));
            if letter.invites {
                parts.push(LetterPart::Link("Choose which notices you get".into(), format!("/mail/{token}")));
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
        // The first link is shown as a button.
        let first_link = self.parts.iter().position(|part| matches!(part, LetterPart::Link(..)));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head { meta charset="utf-8"; meta name="viewport" content="width=device-width, initial-scale=1"; }
                body { div style=(PAGE) {
                    (mark(OPENING_MARK))
                    @for (index, part) in self.parts.iter().enumerate() {
                        @let link_style = if first_link == Some(index) { BUTTON } else { LINK };
                        (PreEscaped(unmarked(&self.html_of(part, link_style).into_string())))
                    }
                    (mark(CLOSING_MARK))
                } }
            }
        };
        page.into_string()
    }

    /// The hashes that show a reply to repeat this letter. The other side's words are left out, since a player may
    /// quote those back to it.
    pub fn phrases(&self, phrases: &Phrases) -> BTreeSet<i64> {
        let mut ours = Self { parts: self.parts.clone(), ..*self };
        let mut hashes: BTreeSet<_> = words_in(&self.text()).map(|word| phrases.word(&word)).collect();
        for part in &mut ours.parts {
            if let LetterPart::TeamWords { text, .. } = part {
                hashes.extend(phrases.of_private(text));
                let private_lines =
                    text.lines().filter(|line| words_in(line).count() >= SHORTEST_PRIVATE_LINE);
                hashes.extend(private_lines.filter_map(|line| phrases.line(line)));
            }
            if let LetterPart::Words { text, .. } | LetterPart::TeamWords { text, .. } = part {
                text.clear();
            }
        }
        let html_as_text = super::html::lines_of(&ours.html());
        for form in std::iter::once(ours.text()).chain(html_as_text) {
            hashes.extend(phrases.of_private(&form));
            hashes.extend(form.lines().filter_map(|line| phrases.line(line)));
            hashes.extend(words_in(&form).map(|word| phrases.word(&word)));
        }
        hashes
    }

    /// The id differs from letter to letter. Otherwise webmail may show an earlier picture of the same thread.
    pub fn content_id(&self, picture: &Picture) -> String {
        format!("{}.{}@{}", self.id, picture.name, self.post.from.email.domain())
    }

    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.post.url)
    }

    fn text_of(&self, part: &LetterPart) -> String {
        match part {
            LetterPart::Text(text) | LetterPart::Lead(text) | LetterPart::Aside(text) => fill(text),
            LetterPart::Words { by, text } => format!("{by} wrote:\n{}", barred(text)),
            LetterPart::TeamWords { by, text } => format!("{by} wrote to your team:\n{}", barred(text)),
            LetterPart::Link(label, path) => format!("{label}:\n{}", self.url(path)),
            LetterPart::TeamAddress(token) => {
                format!("For your team alone, write to:\n{}", self.post.team_address(token))
            }
            LetterPart::Verbatim(text) => text.trim_end().into(),
            LetterPart::Briefing(briefing) => super::briefing::text(briefing),
            LetterPart::Picture(picture) => {
                format!("{}.\nIt is attached as {}.", picture.description, picture.name)
            }
            LetterPart::Receipt { .. } => RECEIPT.into(),
            LetterPart::Verdict(report, rules) => report::text(report, Extent::Verdict, &self.url(rules)),
            LetterPart::Report(report, rules) => report::text(report, Extent::Whole, &self.url(rules)),
        }
    }

    fn html_of(&self, part: &LetterPart, link_style: &str) -> Markup {
        let words = |heading: String, text: &str| {
            html! { div style=(WORDS) {
                div style=(QUIET) { (heading) }
                @for (index, line) in text.lines().enumerate() { @if index > 0 { br; } (line) }
            } }
        };
        html! { @match part {
            LetterPart::Text(text) => p style=(PARAGRAPH) { (text) },
            LetterPart::Lead(text) => p style={ (PARAGRAPH) "; font-size: 18px; font-weight: bold" } { (text) },
            LetterPart::Aside(text) => p style={ (PARAGRAPH) "; " (QUIET) } { (text) },
            LetterPart::Words { by, text } => (words(format!("{by} wrote:"), text)),
            LetterPart::TeamWords { by, text } => (words(format!("{by} wrote to your team:"), text)),
            LetterPart::Link(label, path) => p style=(PARAGRAPH) {
                a style=(link_style) href=(self.url(path)) { (label) }
            },
            LetterPart::TeamAddress(token) => p style=(PARAGRAPH) {
                a style=(LINK) href={ "mailto:" (self.post.team_address(token)) } { "Write to your team alone" }
            },
            LetterPart::Briefing(briefing) => (super::briefing::html(briefing)),
            LetterPart::Picture(picture) => p style=(PARAGRAPH) {
                img src={ "cid:" (self.content_id(picture)) } alt=(picture.description) style="max-width: 100%; height: auto";
            },
            LetterPart::Verbatim(text) => pre style=(VERBATIM) { (text) },
            LetterPart::Receipt { .. } => p style={ (PARAGRAPH) "; " (QUIET) } { (RECEIPT) },
            LetterPart::Verdict(report, rules) => (report::html(report, Extent::Verdict, &self.url(rules))),
            LetterPart::Report(report, rules) => (report::html(report, Extent::Whole, &self.url(rules))),
        } }
    }
}
