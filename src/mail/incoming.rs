//! What a received message holds.

use mail_parser::{Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::letter::MOVE_MARK;
use crate::input::{decode, sha256};
use crate::record::Sealed;

/// How deep forwarded messages are opened.
const MAX_DEPTH: usize = 4;
/// The parser takes far more memory for each part, header and address than the bytes that make one.
const MAX_PARTS: usize = 5_000;
const MAX_SEPARATORS: usize = 1_000_000;
/// Of a message that is too large, only this much is read, to see whom to tell.
const HEAD_BYTES: usize = 256 << 10;
const TOKEN_LENGTH: usize = 28;
/// How Outlook heads a quoted mail in English, German, French, Spanish, Italian and Dutch.
const FROM_LABELS: [&str; 5] = ["from", "von", "de", "da", "van"];
const NEXT_LABELS: [&str; 22] = [
    "sent",
    "date",
    "to",
    "subject",
    "gesendet",
    "datum",
    "an",
    "betreff",
    "envoyé",
    "à",
    "objet",
    "enviado",
    "enviado el",
    "fecha",
    "para",
    "asunto",
    "inviato",
    "data",
    "oggetto",
    "verzonden",
    "aan",
    "onderwerp",
];
/// How other programs do: "On Monday, ... wrote:".
const ATTRIBUTIONS: [(&str, &str); 5] =
    [("Am ", " schrieb"), ("Le ", " écrit"), ("El ", " escribió"), ("Il ", " scritto"), ("Op ", " schreef")];

#[derive(Default)]
pub struct Incoming {
    /// The same for a repeat, whatever servers have added on its way.
    pub identity: String,
    /// Only a claim.
    pub from: Option<String>,
    /// A bounce or an automatic reply, which is never answered.
    pub is_automatic: bool,
    /// Only its start was read.
    pub is_too_large: bool,
    /// From the private address that it was sent to.
    pub mail_token: Option<String>,
    /// The last move that was known to the mail that it replies to.
    pub answers_move: Option<i32>,
    /// The inner `None` is a damaged one.
    pub seal: Option<Option<Sealed>>,
    pub files: Vec<(String, Vec<u8>)>,
    /// What it quotes is blank, so each line keeps its number.
    pub text: String,
}

impl Incoming {
    /// `own_address` is the arbiter's, which marks where a quoted mail of its own begins.
    pub fn read(bytes: &[u8], own_address: &str, recipient: Option<&str>) -> Option<Self> {
        let is_too_large = is_too_large(bytes);
        let bytes = bytes.get(..HEAD_BYTES).filter(|_| is_too_large).unwrap_or(bytes);
        let message = MessageParser::default().parse(bytes)?;
        let from = message.from().and_then(|from| from.first()?.address()).map(String::from);
        let headers =
            ["To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To"].map(|name| message.header_raw(name));
        let text = message.body_text(0).unwrap_or_default();
        let mut incoming = Self {
            is_automatic: is_automatic(&message, from.as_deref()),
            mail_token: [recipient].into_iter().chain(headers).flatten().find_map(token_in),
            answers_move: answered_move(&message),
            text: own_words(&text, own_address),
            from,
            is_too_large,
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
                PartType::Message(inner) if depth < MAX_DEPTH => self.gather(inner, depth + 1),
                _ if is_decoration(part) => {}
                _ => self
                    .files
                    .push((part.attachment_name().unwrap_or("file").into(), exact_bytes(message, part))),
            }
        }
    }
}

fn is_too_large(message: &[u8]) -> bool {
    message.len() > super::imap::MAX_BYTES
        || message.windows(3).filter(|start| start == b"\n--").count() > MAX_PARTS
        || message.iter().filter(|byte| b"\n,;<".contains(byte)).count() > MAX_SEPARATORS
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

/// A reply to the player's own sent mail names the arbiter's only among its References.
fn answered_move(message: &Message) -> Option<i32> {
    ["In-Reply-To", "References"].into_iter().find_map(|name| {
        let marked = message.header_raw(name)?.split(MOVE_MARK).skip(1);
        marked.filter_map(|rest| rest.split('@').next()?.parse().ok()).max()
    })
}

/// "Von: ...", with "Gesendet: ..." or the like close under it.
fn opens_headers(lines: &[&str]) -> bool {
    let has_label = |line: &str, labels: &[&str]| {
        line.split_once(':').is_some_and(|(label, _)| {
            labels.contains(&label.trim_matches('*').trim().to_lowercase().as_str())
        })
    };
    has_label(lines[0], &FROM_LABELS)
        && lines.iter().skip(1).take(4).any(|line| has_label(line, &NEXT_LABELS))
}

/// Quoted lines go. So does all that follows a quoted mail's heading, where its lines are not marked.
fn own_words(text: &str, own_address: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let is_quoted = |line: &&str| line.starts_with('>');
    let last_quoted = lines.iter().rposition(is_quoted);
    let (user, host) = own_address.split_once('@').unwrap_or_default();
    // The time of day tells it from an order to Le Marchant.
    let opens_attribution = |line: &str| {
        let has_time =
            line.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b':', b'0'..=b'9']));
        line.starts_with("On ") || has_time && ATTRIBUTIONS.iter().any(|(start, _)| line.starts_with(start))
    };
    let mut kept: Vec<&str> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if opens_headers(&lines[index..]) {
            break;
        }
        let names_us =
            line.contains(own_address) || line.contains(&format!("{user}+")) && line.contains(host);
        let before = index.checked_sub(1).map_or("", |index| lines[index]);
        let attributes = |(start, verb): &(&str, &str)| {
            (line.starts_with(start) || before.starts_with(start)) && format!(" {line}").contains(verb)
        };
        let heads_quote = names_us
            || line.ends_with("wrote:")
            || line.ends_with(':') && ATTRIBUTIONS.iter().any(attributes)
            || line.starts_with("-----")
            || line.starts_with("_____")
            || line.starts_with("From: ");
        if heads_quote && !is_quoted(line) {
            // "On Monday, ... wrote:" may be wrapped.
            if let Some(last) =
                kept.last_mut().filter(|last| opens_attribution(last) && !opens_attribution(line))
            {
                *last = "";
            }
            if last_quoted.is_none_or(|last| last < index) {
                break;
            }
        }
        kept.push(if heads_quote || is_quoted(line) { "" } else { line });
    }
    kept.join("\n").trim_end().into()
}
