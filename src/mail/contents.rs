//! Takes a received message apart into its texts, in the order that they are shown, and its attachments.

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Encoding, Message, MessagePart, MimeHeaders, PartType};

use super::html;
use crate::input::Extension;
use crate::record::Sealed;

/// How deep forwarded messages are opened.
const MAX_DEPTH: usize = 4;
/// How deep the parts of one message are opened.
const MAX_NESTING: usize = 32;
/// How the media types of signatures, visiting cards, keys and a Mac's metadata end.
const DECORATION_TYPES: [&str; 5] = ["-signature", "vcard", "pgp-keys", "pgp-encrypted", "applefile"];

/// A part of a message that its writer typed.
#[derive(Clone)]
pub enum Text {
    /// The mail program may have broken long lines.
    Plain(String),
    /// RFC 3676. With `delsp`, the space that marks a soft break is not the writer's.
    Flowed {
        text: String,
        deletes_space: bool,
    },
    Html(String),
}

impl Text {
    /// The lines that its writer saw. `None` if it has too much markup to read.
    fn lines(&self) -> Option<String> {
        match self {
            Self::Plain(text) => Some(text.clone()),
            Self::Flowed { text, deletes_space } => Some(unflowed(text, *deletes_space)),
            Self::Html(html) => html::lines_of(html),
        }
    }
}

/// All the texts as one, with a blank line between them. `None` if any has too much markup to read.
pub fn whole_text(texts: &[Text]) -> Option<String> {
    let each: Vec<String> = texts.iter().map(Text::lines).collect::<Option<_>>()?;
    Some(each.iter().map(|text| text.trim_end()).collect::<Vec<_>>().join("\n\n"))
}

/// Whether a message holds a sealed turn.
#[derive(Default)]
pub enum Seal {
    #[default]
    Absent,
    /// It was cut short or changed on its way.
    Damaged,
    Whole(Sealed),
}

impl Seal {
    /// The seal in the first of the texts that has one.
    pub(super) fn first_in(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        match texts.into_iter().find_map(|text| Sealed::find(text.as_ref())) {
            None => Self::Absent,
            Some(None) => Self::Damaged,
            Some(Some(sealed)) => Self::Whole(sealed),
        }
    }
}

#[derive(Default)]
pub struct MessageContents {
    pub texts: Vec<Text>,
    pub files: Vec<(String, Vec<u8>)>,
    /// The first seal that stands in a text, even a forwarded one.
    pub seal: Seal,
}

impl MessageContents {
    pub fn of(message: &Message) -> Self {
        let mut contents = Self::default();
        contents.texts = contents.open(message, 0);
        contents
    }

    /// Keeps the files of a message that has been forwarded `depth` times, and returns its texts.
    fn open(&mut self, message: &Message, depth: usize) -> Vec<Text> {
        if matches!(self.seal, Seal::Absent) {
            self.seal =
                Seal::first_in((0..message.text_body_count()).filter_map(|index| message.body_text(index)));
        }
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
            // A forwarded mail's files are kept. Its words are not the writer's own, so they are dropped.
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
    match part.attachment_name() {
        Some(name) => is_typed && is_rest_of_body(name),
        None => is_typed && !is_attached,
    }
}

fn plain_text(part: &MessagePart, text: &str) -> Text {
    let says = |name, value: &str| {
        part.content_type()
            .and_then(|kind| kind.attribute(name))
            .is_some_and(|own| own.eq_ignore_ascii_case(value))
    };
    if says("format", "flowed") {
        Text::Flowed { text: text.into(), deletes_space: says("delsp", "yes") }
    } else {
        Text::Plain(text.into())
    }
}

/// A line that ends in a space goes on in the next, unless they are quoted to different depths.
fn unflowed(text: &str, deletes_space: bool) -> String {
    let mut whole = String::new();
    // How deeply the last line was quoted, if that line goes on in this one.
    let mut flowing_at = None;
    for line in text.lines() {
        let words = line.trim_start_matches('>');
        let depth = line.len() - words.len();
        let words = words.strip_prefix(' ').unwrap_or(words);
        let is_signature_mark = words == "-- ";
        if flowing_at != Some(depth) || is_signature_mark {
            whole += if depth > 0 { "\n> " } else { "\n" };
        }
        let flows = words.ends_with(' ') && !is_signature_mark;
        whole += if flows && deletes_space { &words[..words.len() - 1] } else { words };
        flowing_at = flows.then_some(depth);
    }
    // The first line was given a line end before it too.
    whole.split_off(whole.len().min(1))
}

/// The parser turns a text attachment into UTF-8, and a game's file must go on byte for byte.
fn exact_bytes(message: &Message, part: &MessagePart) -> Vec<u8> {
    if !part.is_text() {
        return part.contents().into();
    }
    let raw = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    let decoded = raw.and_then(|raw| match part.encoding {
        Encoding::Base64 => base64_decode(raw),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
        Encoding::None => Some(raw.into()),
    });
    decoded.unwrap_or_else(|| part.contents().into())
}

/// A logo, a visiting card, a key, a mail signature, or what a Mac or a watch adds.
fn is_decoration(part: &MessagePart) -> bool {
    let Some(kind) = part.content_type() else { return false };
    let subtype = kind.subtype().unwrap_or_default();
    let name = part.attachment_name();
    let is_picture = kind.ctype() == "image" && !Extension::of(name.unwrap_or_default()).is_game_file();
    let is_nameless_text = kind.ctype() == "text" && name.is_none() && subtype != "plain";
    is_picture || is_nameless_text || DECORATION_TYPES.iter().any(|ending| subtype.ends_with(ending))
}
