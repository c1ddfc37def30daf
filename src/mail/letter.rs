//! A letter, and its plain-text and HTML forms.

use anyhow::Result;
use lettre::message::header::{
    ContentDisposition, ContentId, ContentTransferEncoding, ContentType, HeaderName, HeaderValue,
};
use lettre::message::{Attachment, Body, Mailbox, MultiPart, SinglePart};
use lettre::{Address, Message};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::quotes::{CLOSING_MARK, OPENING_MARK};
use crate::input::printable;
use crate::ruling::{Briefing, Report, Row, WITHHELD, rows};

pub(super) const MOVE_MARK: &str = ".after-move-";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Letter {
    pub to: String,
    pub subject: String,
    pub parts: Vec<Part>,
    /// What it has in common with the others of its game.
    pub thread: Option<Uuid>,
    /// It makes the private address that replies go to.
    pub mail_token: Option<String>,
    /// The last move that it knows of. Its Message-ID and reply address hold this, so that a reply shows what it answers.
    pub after_move: Option<i32>,
    /// A teammate's unfinished files, which are enclosed when it is sent.
    #[serde(default)]
    pub drafts: Vec<i64>,
    /// An invitation. To a confirmed address it may hand over the first move, and is given its briefing when it is sent.
    #[serde(default)]
    pub invites: bool,
    #[serde(skip)]
    pub files: Vec<Enclosure>,
}

#[derive(Clone)]
pub struct Enclosure {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Where it can be fetched, should a mail server refuse it.
    pub path: String,
}

/// It is shown in the HTML form, and is an attachment to a reader of the plain one.
#[derive(Clone, Serialize, Deserialize)]
pub struct Picture {
    pub name: String,
    pub description: String,
    pub png: Vec<u8>,
}

impl Letter {
    /// `None` if it has none.
    pub fn without_pictures(&self) -> Option<Self> {
        let is_picture = |part: &Part| matches!(part, Part::Picture(_));
        let mut letter = self.parts.iter().any(is_picture).then(|| self.clone())?;
        letter.parts.retain(|part| !is_picture(part));
        Some(letter)
    }

    /// With a link in place of each file.
    pub fn with_links(mut self) -> Self {
        let why = Part::Text(
            "A mail server refused this letter with its files attached, so here are links to them.".into(),
        );
        let links = self.files.drain(..).map(|file| Part::Link(format!("Download {}", file.name), file.path));
        let place = self.parts.len().min(1);
        self.parts.splice(place..place, [why].into_iter().chain(links));
        self
    }
}

/// A path is on this server.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Text(String),
    /// A label and a path.
    Link(String, String),
    /// Its lines are kept as they are.
    Verbatim(String),
    /// With the path of its game's rules.
    Report(Box<Report>, String),
    Briefing(Box<Briefing>),
    Picture(Picture),
}

/// The server's own address and site.
pub struct Post {
    pub from: Mailbox,
    pub url: String,
}

impl Post {
    /// `USER+tag@` its domain.
    pub fn tagged_address(&self, tag: &str) -> String {
        format!("{}+{tag}@{}", self.from.email.user(), self.from.email.domain())
    }

    /// What it calls itself to a mail server. Many refuse a name that is no host's.
    pub fn host_name(&self) -> String {
        let site = reqwest::Url::parse(&self.url).ok();
        let host = site.as_ref().and_then(|site| site.domain()).filter(|host| host.contains('.'));
        host.unwrap_or(self.from.email.domain()).into()
    }

    /// The same `id` gives the same Message-ID, so that a repeat is seen to be one.
    pub fn write(&self, id: Uuid, letter: Letter) -> Result<Message> {
        let identity = |id: String| format!("<{id}@{}>", self.from.email.domain());
        let fixed = |name, value: &str| HeaderValue::new(HeaderName::new_from_ascii_str(name), value.into());
        let mark = letter.after_move.map(|seq| format!("{MOVE_MARK}{seq}")).unwrap_or_default();
        let mut message = Message::builder()
            .from(self.from.clone())
            .to(letter.to.parse::<Address>()?.into())
            .subject(printable(&letter.subject))
            .message_id(Some(identity(format!("{id}{mark}"))))
            .raw_header(fixed("Auto-Submitted", "auto-generated"))
            .raw_header(fixed("X-Auto-Response-Suppress", "All"));
        if let Some(root) = letter.thread.map(|game| identity(format!("game-{game}"))) {
            message = message.in_reply_to(root.clone()).references(root);
        }
        let choices = letter.mail_token.as_ref().map(|token| format!("/mail/{token}"));
        if let Some(path) = choices.or(letter.thread.map(|_| "/account".into())) {
            let link = format!("<{}{path}>", self.url);
            message = message.raw_header(HeaderValue::dangerous_new_pre_encoded(
                HeaderName::new_from_ascii_str("List-Unsubscribe"),
                link.clone(),
                link.chars().filter(char::is_ascii_graphic).collect(),
            ));
        }
        let mut parts = letter.parts;
        if let Some(token) = &letter.mail_token {
            // Some providers rewrite Message-IDs.
            let mark = letter.after_move.map(|seq| format!("-{seq}")).unwrap_or_default();
            message = message.reply_to(self.tagged_address(&format!("{token}{mark}")).parse()?);
            parts.push(Part::Text("This mail is for you alone. Do not forward it to your opponent.".into()));
            parts.push(Part::Link("Choose which notices you get".into(), format!("/mail/{token}")));
        }
        // An opponent's note must not end the quotation of this letter early.
        let unmarked = |text: String| text.replace(CLOSING_MARK, "(/arbiter)");
        let text = unmarked(parts.iter().map(|part| self.text(part)).collect::<Vec<_>>().join("\n\n"));
        let mark = |mark| html! { div style="color: #999; font-size: 11px" { (mark) } };
        let page = html! {
            (DOCTYPE)
            html lang="en" { body style="font: 15px/1.5 sans-serif; color: #22252b; max-width: 42em" {
                (mark(OPENING_MARK))
                @for part in &parts { (PreEscaped(unmarked(self.html(id, part).into_string()))) }
                (mark(CLOSING_MARK))
            } }
        };
        let mut body = MultiPart::alternative_plain_html(
            format!("{OPENING_MARK}\n{text}\n{CLOSING_MARK}\n"),
            page.into_string(),
        );
        for part in parts {
            let Part::Picture(picture) = part else { continue };
            let image = SinglePart::builder()
                .header(ContentType::parse("image/png")?)
                .header(ContentId::from(format!("<{}>", self.content_id(id, &picture))))
                .header(ContentDisposition::inline_with_name(&picture.name))
                .header(ContentTransferEncoding::Base64);
            body = MultiPart::related().multipart(body).singlepart(image.body(picture.png));
        }
        if letter.files.is_empty() {
            return Ok(message.multipart(body)?);
        }
        let mut whole = MultiPart::mixed().multipart(body);
        for Enclosure { name, bytes, .. } in letter.files {
            // Any other encoding would let line ends be changed on the way.
            let bytes = Body::new_with_encoding(bytes, ContentTransferEncoding::Base64)
                .map_err(|_| anyhow::anyhow!("base64 refused a file"))?;
            whole = whole.singlepart(
                Attachment::new(name).body(bytes, ContentType::parse("application/octet-stream")?),
            );
        }
        Ok(message.multipart(whole)?)
    }

    /// It differs from letter to letter, or webmail may show an earlier picture of the same thread.
    fn content_id(&self, letter: Uuid, picture: &Picture) -> String {
        format!("{letter}.{}@{}", picture.name, self.from.email.domain())
    }

    fn text(&self, part: &Part) -> String {
        match part {
            Part::Text(text) => textwrap::fill(
                text,
                textwrap::Options::new(76)
                    .break_words(false)
                    .word_splitter(textwrap::WordSplitter::NoHyphenation),
            ),
            Part::Link(label, path) => format!("{label}:\n{}{path}", self.url),
            Part::Verbatim(text) => text.trim_end().into(),
            Part::Briefing(briefing) => super::briefing::text(briefing),
            Part::Picture(picture) => {
                format!("{}.\nIt is attached as {}.", picture.description, picture.name)
            }
            Part::Report(report, rules) => {
                let mut cited: Vec<_> = report
                    .findings
                    .iter()
                    .map(|finding| &finding.rule)
                    .filter(|rule| *rule != WITHHELD)
                    .collect();
                cited.sort();
                cited.dedup();
                let links: String =
                    cited.iter().map(|rule| format!("\n{rule}: {}{rules}#{rule}", self.url)).collect();
                format!("{}{links}", report.text(&format!("{}{rules}", self.url))).trim_end().into()
            }
        }
    }

    fn html(&self, letter: Uuid, part: &Part) -> Markup {
        html! { @match part {
            Part::Text(text) => p { (text) },
            Part::Link(label, path) => p { a href={ (self.url) (path) } { (label) } },
            Part::Briefing(briefing) => (super::briefing::html(briefing)),
            Part::Picture(picture) => p { img src={ "cid:" (self.content_id(letter, picture)) } alt=(picture.description) style="max-width: 100%"; },
            Part::Verbatim(text) => pre style="white-space: pre-wrap; background: #f5f1e6; padding: 0.7em" { (text) },
            Part::Report(report, rules) => {
                h3 { (report.heading()) }
                p { strong { (report.summary()) } " " (report.basis().unwrap_or_default()) }
                @for remark in &report.remarks { p { (remark) } }
                @for findings in report.groups() {
                    @let (rule, level) = (&findings[0].rule, findings[0].level.to_string().to_uppercase());
                    p { strong { (level) } @if rule != WITHHELD { ": " a href={ (self.url) (rules) "#" (rule) } { (rule) } ", clause " (findings[0].clause) } @if let Some(earlier) = &findings[0].earlier { ", in " (earlier) } }
                    @for row in rows(findings) { @match row {
                        Row::Common(text) => p { (text) },
                        Row::Brigade(name) => p style="margin-bottom: 0" { strong { (name) } },
                        Row::Finding { text, .. } => ul style="margin: 0.3em 0" { li { (text) } },
                    } }
                }
                @if let Some(gaps) = report.coverage() { p { (gaps) " " a href={ (self.url) (rules) } { "Which, and why" } } }
                @for section in report.sections() { h4 { (section.title) } ul { @for line in section.lines() { li style="white-space: pre-line" { (line) } } } }
            },
        } }
    }
}
