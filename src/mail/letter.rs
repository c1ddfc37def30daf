//! A letter, and the message that carries it.

use std::collections::BTreeSet;

use anyhow::Result;
use lettre::message::header::{
    ContentDisposition, ContentId, ContentTransferEncoding, ContentType, HeaderName, HeaderValue,
};
use lettre::message::{Attachment, Body, Mailbox, MultiPart, SinglePart};
use lettre::{Address, Message};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::layout::Layout;
use super::phrases::Phrases;
use crate::input::printable;
use crate::ruling::{Briefing, Report};

pub(super) const MOVE_MARK: &str = ".after-move-";
/// It ends the tag of the address at which a player writes to his own side.
pub(super) const TEAM_MARK: &str = "-team";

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
    /// A reply to it goes to the reader's team, and not to the other side.
    #[serde(default)]
    pub is_within_team: bool,
    /// What a turn that is sealed with no connection must follow.
    #[serde(default)]
    pub head: Option<String>,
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
    /// Without its pictures and its receipt. `None` if it has neither.
    pub fn without_extras(&self) -> Option<Self> {
        let is_extra = |part: &Part| matches!(part, Part::Picture(_) | Part::Receipt { .. });
        let mut letter = self.parts.iter().any(is_extra).then(|| self.clone())?;
        letter.parts.retain(|part| !is_extra(part));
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
    /// What the reader must not miss.
    Lead(String),
    /// Small print.
    Aside(String),
    /// What a player wrote for both sides to read.
    Words {
        by: String,
        text: String,
    },
    TeamWords {
        by: String,
        text: String,
    },
    /// With the reader's mail token.
    TeamAddress(String),
    /// It goes as an attachment.
    Receipt {
        seq: i32,
        json: String,
    },
    /// A label and a path.
    Link(String, String),
    /// Its lines are kept as they are.
    Verbatim(String),
    /// With the path of its game's rules.
    Report(Box<Report>, String),
    /// Likewise, without what the reader's own game shows him.
    Verdict(Box<Report>, String),
    Briefing(Box<Briefing>),
    Picture(Picture),
}

/// The server's own address and site.
#[derive(Clone)]
pub struct Post {
    pub from: Mailbox,
    pub url: String,
}

impl Post {
    /// `USER+tag@` its domain.
    pub fn tagged_address(&self, tag: &str) -> String {
        format!("{}+{tag}@{}", self.from.email.user(), self.from.email.domain())
    }

    pub(super) fn team_address(&self, token: &str) -> String {
        self.tagged_address(&format!("{token}{TEAM_MARK}"))
    }

    /// The hashes by which a reply is known to repeat the letter.
    pub fn phrases(&self, id: Uuid, letter: &Letter) -> BTreeSet<i64> {
        let phrases = Phrases::sent_to(&letter.to);
        let mut hashes = Layout::of(self, id, letter).phrases(&phrases);
        hashes.extend(phrases.of_private(letter.mail_token.as_deref().unwrap_or_default()));
        hashes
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
        if let Some(token) = &letter.mail_token {
            // Some providers rewrite Message-IDs.
            let mark = letter.after_move.map(|seq| format!("-{seq}")).unwrap_or_default();
            let address = match letter.is_within_team {
                true => self.team_address(token),
                false => self.tagged_address(&format!("{token}{mark}")),
            };
            message = message.reply_to(address.parse()?);
        }
        if let Some(head) = &letter.head {
            message = message.raw_header(fixed("Arbiter-Previous", head));
        }
        let layout = Layout::of(self, id, &letter);
        let mut body = MultiPart::alternative_plain_html(layout.text(), layout.html());
        let mut files: Vec<_> = letter.files.into_iter().map(|file| (file.name, file.bytes)).collect();
        for part in letter.parts {
            match part {
                Part::Picture(picture) => {
                    let image = SinglePart::builder()
                        .header(ContentType::parse("image/png")?)
                        .header(ContentId::from(format!("<{}>", layout.content_id(&picture))))
                        .header(ContentDisposition::inline_with_name(&picture.name))
                        .header(ContentTransferEncoding::Base64);
                    body = MultiPart::related().multipart(body).singlepart(image.body(picture.png));
                }
                Part::Receipt { seq, json } => files.push((format!("receipt-{seq}.json"), json.into())),
                _ => {}
            }
        }
        if files.is_empty() {
            return Ok(message.multipart(body)?);
        }
        let mut whole = MultiPart::mixed().multipart(body);
        for (name, bytes) in files {
            // Any other encoding would let line ends be changed on the way.
            let bytes = Body::new_with_encoding(bytes, ContentTransferEncoding::Base64)
                .map_err(|_| anyhow::anyhow!("base64 refused a file"))?;
            whole = whole.singlepart(
                Attachment::new(name).body(bytes, ContentType::parse("application/octet-stream")?),
            );
        }
        Ok(message.multipart(whole)?)
    }
}
