//! A message's texts in the order that they are shown, and its attachments.

use mail_parser::{Message, MessagePart, MimeHeaders, PartType};

use super::html;
use crate::record::Sealed;

/// How deep forwarded messages are opened.
const MAX_DEPTH: usize = 4;
/// How deep one message's own parts are.
const MAX_NESTING: usize = 32;

/// One part that its writer typed.
#[derive(Clone)]
pub enum Text {
    /// Its program may have broken long lines.
    Plain(String),
    /// RFC 3676. With `delsp`, the space that marks a soft break is not the writer's.
    Flowed {
        text: String,
        deletes_space: bool,
    },
    Html(String),
}

impl Text {
    /// `None` if it is too much to read.
    pub fn lines(&self) -> Option<String> {
        match self {
            Self::Plain(text) => Some(text.clone()),
            Self::Flowed { text, deletes_space } => Some(unflowed(text, *deletes_space)),
            Self::Html(html) => html::lines_of(html),
        }
    }
}

#[derive(Default)]
pub struct Parts {
    pub texts: Vec<Text>,
    pub files: Vec<(String, Vec<u8>)>,
    /// The first that stands in a text. The inner `None` is a damaged one.
    pub seal: Option<Option<Sealed>>,
}

impl Parts {
    pub fn of(message: &Message) -> Self {
        let mut parts = Self::default();
        parts.texts = parts.open(message, 0);
        parts
    }

    fn open(&mut self, message: &Message, depth: usize) -> Vec<Text> {
        let mut bodies = (0..message.text_body_count()).filter_map(|index| message.body_text(index));
        self.seal = self.seal.take().or_else(|| bodies.find_map(|text| Sealed::find(&text)));
        self.gather(message, 0, depth, 0)
    }

    /// Keeps the files under one part, and returns its texts.
    fn gather(&mut self, message: &Message, id: u32, depth: usize, nesting: usize) -> Vec<Text> {
        let Some(part) = message.part(id) else { return Vec::new() };
        match &part.body {
            PartType::Multipart(ids) if nesting < MAX_NESTING => {
                let each: Vec<_> =
                    ids.iter().map(|id| self.gather(message, *id, depth, nesting + 1)).collect();
                if !is_of_type(part, "alternative") {
                    return each.concat();
                }
                // The last is the richest, and the one that its writer saw. Only it shows what he struck out.
                return each.into_iter().rfind(|texts| texts.iter().any(has_words)).unwrap_or_default();
            }
            // A forwarded mail's words are not the writer's own.
            PartType::Message(inner) if depth < MAX_DEPTH => drop(self.open(inner, depth + 1)),
            PartType::Html(html) if is_body(part) => return vec![Text::Html(html.to_string())],
            PartType::Text(text) if is_body(part) => return vec![plain_text(part, text)],
            _ if is_decoration(part) => {}
            _ => {
                self.files.push((part.attachment_name().unwrap_or("file").into(), exact_bytes(message, part)))
            }
        }
        Vec::new()
    }
}

fn has_words(text: &Text) -> bool {
    let (Text::Plain(text) | Text::Flowed { text, .. } | Text::Html(text)) = text;
    !text.trim().is_empty()
}

fn is_of_type(part: &MessagePart, subtype: &str) -> bool {
    part.content_type().and_then(|kind| kind.subtype()).is_some_and(|own| own.eq_ignore_ascii_case(subtype))
}

fn is_body(part: &MessagePart) -> bool {
    let is_typed = part.content_type().is_none() || is_of_type(part, "plain") || is_of_type(part, "html");
    let is_attached = part.content_disposition().is_some_and(|disposition| disposition.is_attachment());
    // Exchange turns any text that follows a picture into "ATT00001.txt".
    let is_rest_of_body = |name: &str| {
        let stem = name.strip_suffix(".txt").or(name.strip_suffix(".htm"));
        stem.and_then(|stem| stem.strip_prefix("ATT")).is_some_and(|number| number.parse::<u32>().is_ok())
    };
    is_typed && part.attachment_name().map_or(!is_attached, is_rest_of_body)
}

fn plain_text(part: &MessagePart, text: &str) -> Text {
    let says = |name, value: &str| {
        part.content_type()
            .and_then(|kind| kind.attribute(name))
            .is_some_and(|own| own.eq_ignore_ascii_case(value))
    };
    match says("format", "flowed") {
        true => Text::Flowed { text: text.into(), deletes_space: says("delsp", "yes") },
        false => Text::Plain(text.into()),
    }
}

/// A line that ends in a space goes on in the next, unless they are quoted to different depths.
fn unflowed(text: &str, deletes_space: bool) -> String {
    let mut whole = String::new();
    let mut flowing_at = None;
    for line in text.lines() {
        let words = line.trim_start_matches('>');
        let depth = line.len() - words.len();
        let words = words.strip_prefix(' ').unwrap_or(words);
        let parts_signature = words == "-- ";
        if flowing_at != Some(depth) || parts_signature {
            whole += if depth > 0 { "\n> " } else { "\n" };
        }
        let flows = words.ends_with(' ') && !parts_signature;
        whole += &words[..words.len() - usize::from(flows && deletes_space)];
        flowing_at = flows.then_some(depth);
    }
    whole.split_off(whole.len().min(1))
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

/// A logo, a visiting card, a key, a mail signature, or what a Mac or a watch adds.
fn is_decoration(part: &MessagePart) -> bool {
    let is_game_file = crate::input::Extension::of(part.attachment_name().unwrap_or_default()).is_game_file();
    part.content_type().is_some_and(|kind| {
        let subtype = kind.subtype().unwrap_or_default();
        let is_nameless_text =
            kind.ctype() == "text" && part.attachment_name().is_none() && subtype != "plain";
        kind.ctype() == "image" && !is_game_file
            || is_nameless_text
            || ["-signature", "vcard", "pgp-keys", "pgp-encrypted", "applefile"]
                .iter()
                .any(|end| subtype.ends_with(end))
    })
}
