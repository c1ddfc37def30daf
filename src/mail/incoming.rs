//! What a received message holds, and what its headers say of it.

use mail_parser::{Message, MessageParser};

use super::bounce::{Bounce, answered_ids};
use super::contents::{MessageContents, Seal, Text};
use super::post::{MOVE_MARK, TEAM_MARK};
use crate::input::{decode, sha256};
use crate::moves::Seq;

/// The parser takes far more memory for each part, header and address than the bytes that make one.
const MAX_PARTS: usize = 5_000;
const MAX_SEPARATORS: usize = 1_000_000;
/// Of a message that is too large, only this much is read, to see whom to tell.
const HEAD_BYTES: usize = 256 << 10;
const TOKEN_LENGTH: usize = 28;
const RECIPIENT_HEADERS: [&str; 5] = ["To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To"];

/// What sent a message. Only a person is ever answered, or two programs could answer each other for ever.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Person,
    /// A mailing list or a script, either of which may carry a sealed turn.
    Program,
    /// A bounce or an automatic reply.
    Responder,
}

pub struct Incoming {
    /// A hash that is the same for a repeat of the message, whatever servers have added on its way.
    pub identity: String,
    /// The From line, which anyone can forge.
    pub from: Option<String>,
    pub origin: Origin,
    /// If so, only its start was read.
    pub is_too_large: bool,
    /// The secret in the private address that it was sent to.
    pub mail_token: Option<String>,
    /// Whether one of its recipients is the address of its writer's team.
    pub is_to_team: bool,
    pub subject: String,
    /// The last move that was known to the mail that it replies to.
    pub answers_move: Option<Seq>,
    /// The ids of the letters that it replies to.
    pub answered_ids: Vec<uuid::Uuid>,
    pub bounce: Option<Bounce>,
    pub seal: Seal,
    pub files: Vec<(String, Vec<u8>)>,
    pub texts: Vec<Text>,
}

impl Incoming {
    /// `recipient` is the address that it was delivered to, if the mail server said. `None` if it is no message.
    pub fn read(bytes: &[u8], recipient: Option<&str>) -> Option<Self> {
        let is_too_large = is_too_large(bytes);
        let bytes = if is_too_large { &bytes[..bytes.len().min(HEAD_BYTES)] } else { bytes };
        let message = MessageParser::default().parse(bytes)?;
        let from = message.from().and_then(|from| from.first()?.address()).map(String::from);
        let origin = origin(&message, from.as_deref());

        let mut recipients = Vec::from_iter(recipient);
        recipients.extend(RECIPIENT_HEADERS.into_iter().filter_map(|name| message.header_raw(name)));
        let (mail_token, addressed_move) = match recipients.iter().find_map(|list| private_address_in(list)) {
            Some((token, seq)) => (Some(token), seq),
            None => (None, None),
        };
        let is_to_team = mail_token.as_ref().is_some_and(|token| {
            let team_address = format!("{token}{TEAM_MARK}@");
            recipients.iter().any(|list| list.to_lowercase().contains(&team_address))
        });
        let answers_move = match answered_move(&message) {
            Some(seq) => Some(seq),
            None if is_reply(&message) => addressed_move,
            // A new message may go to an address that its writer saved long ago.
            None => None,
        };

        let MessageContents { texts, files, seal: seal_in_text } = MessageContents::of(&message);
        // An attached seal comes before one that is only quoted.
        let seal = match Seal::first_in(files.iter().map(|(_, bytes)| decode(bytes))) {
            Seal::Absent => seal_in_text,
            attached => attached,
        };
        Some(Self {
            identity: identity(&message, mail_token.as_deref(), &files),
            from,
            origin,
            is_too_large,
            mail_token,
            is_to_team,
            subject: message.subject().unwrap_or_default().into(),
            answers_move,
            answered_ids: answered_ids(&message),
            bounce: if origin == Origin::Responder { Bounce::of(&message) } else { None },
            seal,
            files,
            texts,
        })
    }
}

/// The database keeps these hashes to know a repeat by, so what goes into one must not change.
fn identity(message: &Message, mail_token: Option<&str>, files: &[(String, Vec<u8>)]) -> String {
    let hashes: Vec<String> = files.iter().map(|(_, bytes)| sha256(bytes).to_string()).collect();
    let bodies: String =
        (0..message.text_body_count()).filter_map(|index| message.body_text(index)).collect();
    let marks = (message.message_id(), message.date(), mail_token, hashes, bodies.replace('\r', ""));
    sha256(format!("{marks:?}")).to_string()
}

fn is_too_large(message: &[u8]) -> bool {
    message.len() > super::imap::MAX_BYTES
        || message.windows(3).filter(|start| start == b"\n--").count() > MAX_PARTS
        || message.iter().filter(|byte| b"\n,;<".contains(byte)).count() > MAX_SEPARATORS
}

/// Goes by the headers of RFC 3834, and by those that servers use in their place.
fn origin(message: &Message, from: Option<&str>) -> Origin {
    let header = |name| message.header_raw(name).map(|value| value.trim().to_lowercase());
    let says = |name, starts: &[&str]| {
        header(name).is_some_and(|value| starts.iter().any(|start| value.starts_with(start)))
    };
    let sender = from.unwrap_or_default().split('@').next().unwrap_or_default().to_lowercase();
    let is_response = says("Auto-Submitted", &["auto-replied"])
        || says("Precedence", &["auto_reply"])
        || says("Return-Path", &["<>"])
        || says("Content-Type", &["multipart/report"])
        || ["X-Autoreply", "X-Autorespond", "X-Failed-Recipients"]
            .into_iter()
            .any(|name| header(name).is_some())
        || ["mailer-daemon", "postmaster"].contains(&&*sender);
    if is_response {
        Origin::Responder
    } else if says("Auto-Submitted", &["auto"]) || says("Precedence", &["bulk", "junk", "list"]) {
        Origin::Program
    } else {
        Origin::Person
    }
}

/// The token of `USER+TOKEN@`, `USER+TOKEN-MOVE@` or `USER+TOKEN-team@`, and the move.
fn private_address_in(addresses: &str) -> Option<(String, Option<Seq>)> {
    for after_plus in addresses.split('+').skip(1) {
        let tag = after_plus.split('@').next().unwrap_or_default();
        let Some((token, mark)) = tag.split_at_checked(TOKEN_LENGTH) else { continue };
        let seq = mark.strip_prefix('-').and_then(|seq| seq.parse().ok());
        let is_known_mark = mark.is_empty() || seq.is_some() || mark.eq_ignore_ascii_case(TEAM_MARK);
        if is_known_mark && token.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Some((token.to_lowercase(), seq));
        }
    }
    None
}

/// Whether the message names a mail that it answers, or has a subject like those of our letters.
fn is_reply(message: &Message) -> bool {
    let subject = message.subject().unwrap_or_default().trim().to_lowercase();
    ["In-Reply-To", "References"].into_iter().any(|name| message.header_raw(name).is_some())
        || subject.starts_with("re:")
        || subject.ends_with(']')
}

/// A reply to the player's own sent mail names the arbiter's only among its References.
fn answered_move(message: &Message) -> Option<Seq> {
    ["In-Reply-To", "References"].into_iter().find_map(|name| {
        let marked = message.header_raw(name)?.split(MOVE_MARK).skip(1);
        marked.filter_map(|rest| rest.split('@').next()?.parse().ok()).max()
    })
}
