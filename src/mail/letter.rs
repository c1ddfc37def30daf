//! What a letter says. It waits in the outbox as JSON, so these names are stored.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::input::Digest;
use crate::moves::Seq;
use crate::ruling::{Briefing, Report};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Letter {
    pub to: String,
    pub subject: String,
    pub parts: Vec<LetterPart>,
    /// Its game's id, by which mail programs keep the game's letters in one thread.
    pub thread: Option<Uuid>,
    /// The secret in the private address that replies go to.
    pub mail_token: Option<String>,
    /// The last part that its reader knows of. The Message-ID and reply address hold this, so that a reply shows what it answers.
    pub after_move: Option<Seq>,
    /// A teammate's unfinished files, which are enclosed when it is sent.
    #[serde(default)]
    pub drafts: Vec<i64>,
    /// Whether this is an invitation. One that hands over the first move gets its briefing when it is sent.
    #[serde(default)]
    pub invites: bool,
    /// Whether a reply goes to the reader's team, and not to the other side.
    #[serde(default)]
    pub is_within_team: bool,
    /// The game's head, which a player needs in order to seal a turn offline.
    #[serde(default)]
    pub head: Option<Digest>,
    #[serde(skip)]
    pub files: Vec<Enclosure>,
}

/// An attached file.
#[derive(Clone)]
pub struct Enclosure {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Where it can be fetched, should a mail server refuse it.
    pub path: String,
}

/// The HTML form shows a picture in place. A reader of the plain form gets it as an attachment.
#[derive(Clone, Serialize, Deserialize)]
pub struct Picture {
    pub name: String,
    pub description: String,
    pub png: Vec<u8>,
}

impl Letter {
    /// Has a reply count as an answer to part `seq`, and not to the latest. No effect where replies play no turns.
    pub fn date_from_part(&mut self, seq: Seq) {
        if self.after_move.is_some() {
            self.after_move = Some(seq);
        }
    }

    /// Without its pictures and its receipt. `None` if it has neither.
    pub fn without_extras(&self) -> Option<Self> {
        let is_extra =
            |part: &LetterPart| matches!(part, LetterPart::Picture(_) | LetterPart::Receipt { .. });
        if !self.parts.iter().any(is_extra) {
            return None;
        }
        let mut letter = self.clone();
        letter.parts.retain(|part| !is_extra(part));
        Some(letter)
    }

    /// With a link in place of each file.
    pub fn with_links(mut self) -> Self {
        let why = LetterPart::Text(
            "A mail server refused this letter with its files attached, so here are links to them.".into(),
        );
        let links =
            self.files.drain(..).map(|file| LetterPart::Link(format!("Download {}", file.name), file.path));
        let place = self.parts.len().min(1);
        self.parts.splice(place..place, [why].into_iter().chain(links));
        self
    }
}

/// One paragraph or block of a letter. Every path here is on this server.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LetterPart {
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
    /// What a teammate wrote for his own side.
    TeamWords {
        by: String,
        text: String,
    },
    /// The address for writing to the reader's team. This holds his mail token.
    TeamAddress(String),
    /// A signed receipt, which goes as an attachment.
    Receipt {
        seq: Seq,
        json: String,
    },
    /// A label and a path.
    Link(String, String),
    /// Text whose lines are kept as they are.
    Verbatim(String),
    /// A report, and the path of its game's rules.
    Report(Box<Report>, String),
    /// As `Report`, but without what the reader's own game shows him.
    Verdict(Box<Report>, String),
    Briefing(Box<Briefing>),
    Picture(Picture),
}
