//! What a received message holds, and what its headers say of it.

use mail_parser::{Message, MessageParser};

use super::bounce::{Bounce, answered_ids};
use super::letter::{MOVE_MARK, TEAM_MARK};
use super::parts::{Parts, Text};
use crate::input::{decode, sha256};
use crate::record::Sealed;

/// The parser takes far more memory for each part, header and address than the bytes that make one.
const MAX_PARTS: usize = 5_000;
const MAX_SEPARATORS: usize = 1_000_000;
/// Of a message that is too large, only this much is read, to see whom to tell.
const HEAD_BYTES: usize = 256 << 10;
const TOKEN_LENGTH: usize = 28;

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
    /// The same for a repeat, whatever servers have added on its way.
    pub identity: String,
    /// Only a claim.
    pub from: Option<String>,
    pub origin: Origin,
    /// Only its start was read.
    pub is_too_large: bool,
    /// From the private address that it was sent to.
    pub mail_token: Option<String>,
    /// Among its recipients is the address of its writer's team.
    pub is_to_team: bool,
    pub subject: String,
    /// The last move that was known to the mail that it replies to.
    pub answers_move: Option<i32>,
    /// Of the letters that it replies to.
    pub answered_ids: Vec<uuid::Uuid>,
    pub bounce: Option<Bounce>,
    /// The inner `None` is a damaged one.
    pub seal: Option<Option<Sealed>>,
    pub files: Vec<(String, Vec<u8>)>,
    pub texts: Vec<Text>,
}

impl Incoming {
    pub fn read(bytes: &[u8], recipient: Option<&str>) -> Option<Self> {
        let is_too_large = is_too_large(bytes);
        let bytes = bytes.get(..HEAD_BYTES).filter(|_| is_too_large).unwrap_or(bytes);
        let message = MessageParser::default().parse(bytes)?;
        let from = message.from().and_then(|from| from.first()?.address()).map(String::from);
        let headers =
            ["To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To"].map(|name| message.header_raw(name));
        let recipients = || [recipient].into_iter().chain(headers).flatten();
        let (mail_token, addressed_move) = recipients().find_map(private_address_in).unzip();
        let is_to_team = recipients().any(|list| {
            mail_token
                .as_ref()
                .is_some_and(|token| list.to_lowercase().contains(&format!("{token}{TEAM_MARK}@")))
        });
        let Parts { texts, files, seal } = Parts::of(&message);
        let hashes: Vec<_> = files.iter().map(|(_, bytes)| sha256(bytes)).collect();
        let bodies: String =
            (0..message.text_body_count()).filter_map(|index| message.body_text(index)).collect();
        let identity = (message.message_id(), message.date(), &mail_token, hashes, bodies.replace('\r', ""));
        let origin = origin(&message, from.as_deref());
        Some(Self {
            identity: sha256(format!("{identity:?}")),
            origin,
            answered_ids: answered_ids(&message),
            bounce: if origin == Origin::Responder { Bounce::of(&message) } else { None },
            // A new message may go to an address that its writer saved long ago.
            answers_move: answered_move(&message).or(addressed_move.flatten().filter(|_| is_reply(&message))),
            // An attached seal comes before one that is only quoted.
            seal: files.iter().find_map(|(_, bytes)| Sealed::find(&decode(bytes))).or(seal),
            from,
            is_too_large,
            is_to_team,
            subject: message.subject().unwrap_or_default().into(),
            mail_token,
            files,
            texts,
        })
    }
}

fn is_too_large(message: &[u8]) -> bool {
    message.len() > super::imap::MAX_BYTES
        || message.windows(3).filter(|start| start == b"\n--").count() > MAX_PARTS
        || message.iter().filter(|byte| b"\n,;<".contains(byte)).count() > MAX_SEPARATORS
}

/// RFC 3834, and what servers do in its place.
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
    match is_response {
        true => Origin::Responder,
        false if says("Auto-Submitted", &["auto"]) || says("Precedence", &["bulk", "junk", "list"]) => {
            Origin::Program
        }
        false => Origin::Person,
    }
}

/// The token of `USER+TOKEN@`, `USER+TOKEN-MOVE@` or `USER+TOKEN-team@`, and the move.
fn private_address_in(addresses: &str) -> Option<(String, Option<i32>)> {
    addresses.split('+').skip(1).find_map(|rest| {
        let (token, mark) = rest.split('@').next()?.split_at_checked(TOKEN_LENGTH)?;
        let seq = mark.strip_prefix('-').and_then(|seq| seq.parse().ok());
        let is_token = token.bytes().all(|byte| byte.is_ascii_hexdigit())
            && (mark.is_empty() || seq.is_some() || mark.eq_ignore_ascii_case(TEAM_MARK));
        is_token.then(|| (token.to_lowercase(), seq))
    })
}

/// Its subject is that of one of our letters, or it names a mail that it answers.
fn is_reply(message: &Message) -> bool {
    let subject = message.subject().unwrap_or_default().trim().to_lowercase();
    ["In-Reply-To", "References"].into_iter().any(|name| message.header_raw(name).is_some())
        || subject.starts_with("re:")
        || subject.ends_with(']')
}

/// A reply to the player's own sent mail names the arbiter's only among its References.
fn answered_move(message: &Message) -> Option<i32> {
    ["In-Reply-To", "References"].into_iter().find_map(|name| {
        let marked = message.header_raw(name)?.split(MOVE_MARK).skip(1);
        marked.filter_map(|rest| rest.split('@').next()?.parse().ok()).max()
    })
}
