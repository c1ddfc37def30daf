//! What a received message holds.

use mail_parser::{Message, MessageParser, MessagePart, MimeHeaders, PartType};

use crate::formats::decode;
use crate::record::{Sealed, sha256};

/// How deep forwarded messages are opened.
const DEEPEST: usize = 4;
const TOKEN_LENGTH: usize = 28;

#[derive(Default)]
pub struct Incoming {
    /// The same for a repeat, whatever servers have added on its way.
    pub identity: String,
    /// Only a claim.
    pub from: Option<String>,
    /// A bounce or an automatic reply, which is never answered.
    pub is_automatic: bool,
    /// From the private address that it was sent to.
    pub mail_token: Option<String>,
    /// The inner `None` is a damaged one.
    pub seal: Option<Option<Sealed>>,
    pub files: Vec<(String, Vec<u8>)>,
    /// Without what it quotes.
    pub text: String,
}

impl Incoming {
    /// `own_address` is the arbiter's, which marks where a quoted mail of its own begins.
    pub fn read(bytes: &[u8], own_address: &str, recipient: Option<&str>) -> Option<Self> {
        let message = MessageParser::default().parse(bytes)?;
        let from = message.from().and_then(|from| from.first()?.address()).map(String::from);
        let headers =
            ["To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To"].map(|name| message.header_raw(name));
        let text = message.body_text(0).unwrap_or_default();
        let mut incoming = Self {
            is_automatic: is_automatic(&message, from.as_deref()),
            mail_token: [recipient].into_iter().chain(headers).flatten().find_map(token_in),
            text: own_words(&text, own_address),
            from,
            ..Self::default()
        };
        incoming.gather(&message, 0);
        // An attached seal comes before one that is only quoted.
        incoming.seal = incoming
            .files
            .iter()
            .find_map(|(_, bytes)| Sealed::find(&decode(bytes)))
            .or(incoming.seal.take());
        let hashes: Vec<_> = incoming.files.iter().map(|(_, bytes)| sha256(bytes)).collect();
        incoming.identity = sha256(format!(
            "{:?}",
            (message.message_id(), message.date(), &incoming.mail_token, hashes, text.replace('\r', ""))
        ));
        Some(incoming)
    }

    fn gather(&mut self, message: &Message, depth: usize) {
        let bodies = (0..message.text_body_count()).filter_map(|index| message.body_text(index));
        self.seal = self.seal.take().or_else(|| bodies.into_iter().find_map(|text| Sealed::find(&text)));
        let is_named = |part: &&MessagePart| part.attachment_name().is_some();
        // Some clients send an attached text "inline", as if it were more of the body.
        let attached = message
            .parts
            .iter()
            .enumerate()
            .filter(|(index, part)| message.attachments.contains(&(*index as u32)) || is_named(part));
        for (_, part) in attached {
            match &part.body {
                PartType::Message(inner) if depth < DEEPEST => self.gather(inner, depth + 1),
                _ if is_decoration(part) => {}
                _ => self
                    .files
                    .push((part.attachment_name().unwrap_or("file").into(), exact_bytes(message, part))),
            }
        }
    }
}

/// The parser turns a text attachment into UTF-8, and a game's file must go on byte for byte.
fn exact_bytes(message: &Message, part: &MessagePart) -> Vec<u8> {
    let raw = message
        .raw_message
        .get(part.offset_body as usize..part.offset_end as usize)
        .filter(|_| part.is_text());
    let decoded = raw.and_then(|raw| match part.encoding {
        mail_parser::Encoding::Base64 => mail_parser::decoders::base64::base64_decode(raw),
        mail_parser::Encoding::QuotedPrintable => {
            mail_parser::decoders::quoted_printable::quoted_printable_decode(raw)
        }
        mail_parser::Encoding::None => Some(raw.into()),
    });
    decoded.unwrap_or_else(|| part.contents().into())
}

/// A logo, a visiting card or a mail signature.
fn is_decoration(part: &MessagePart) -> bool {
    part.content_type().is_some_and(|kind| {
        let subtype = kind.subtype().unwrap_or_default();
        kind.ctype() == "image" || subtype.ends_with("-signature") || subtype.ends_with("vcard")
    })
}

/// RFC 3834, and what servers do in its place.
fn is_automatic(message: &Message, from: Option<&str>) -> bool {
    let header = |name| message.header_raw(name).map(|value| value.trim().to_lowercase());
    let sender = from.unwrap_or_default().split('@').next().unwrap_or_default().to_lowercase();
    header("Auto-Submitted").is_some_and(|value| !value.starts_with("no"))
        || header("Precedence").is_some_and(|value| ["bulk", "junk", "list", "auto_reply"].contains(&&*value))
        || header("Return-Path").is_some_and(|value| value == "<>")
        || header("Content-Type").is_some_and(|value| value.starts_with("multipart/report"))
        || ["X-Autoreply", "X-Autorespond", "X-Failed-Recipients"]
            .into_iter()
            .any(|name| header(name).is_some())
        || ["mailer-daemon", "postmaster"].contains(&&*sender)
}

fn token_in(addresses: &str) -> Option<String> {
    let is_token =
        |word: &&str| word.len() == TOKEN_LENGTH && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    addresses
        .split('+')
        .skip(1)
        .filter_map(|rest| rest.split('@').next())
        .find(is_token)
        .map(str::to_lowercase)
}

/// Quoted lines go. So does all that follows a quoted mail's heading, where its lines are not marked.
fn own_words(text: &str, own_address: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let is_quoted = |line: &&str| line.starts_with('>');
    let (user, host) = own_address.split_once('@').unwrap_or_default();
    let mut kept: Vec<&str> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let names_us =
            line.contains(own_address) || line.contains(&format!("{user}+")) && line.contains(host);
        let heads_quote = names_us
            || line.ends_with("wrote:")
            || line.starts_with("-----")
            || line.starts_with("_____")
            || line.starts_with("From: ");
        if heads_quote && !is_quoted(line) {
            // "On Monday, ... wrote:" may be wrapped.
            kept.pop_if(|last| last.starts_with("On ") && !line.starts_with("On "));
            if !lines[index..].iter().any(is_quoted) {
                break;
            }
        } else if !is_quoted(line) {
            kept.push(line);
        }
    }
    kept.join("\n").trim().into()
}
