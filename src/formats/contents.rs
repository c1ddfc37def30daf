//! Tells what a player's file is by looking inside it, since names get changed on the way.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use super::battles::{Clocked, MAILED_EXTENSIONS, counter_lines, has_mail_marker, read_heading};
use super::orders::looks_like_orders;
use super::turn::looks_like_turn_file;
use super::{Refusal, decode, limits, listed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    TurnFile,
    Orders,
    /// Orders in a word processor's format, which is not read.
    TypesetOrders,
    /// A `.btl` or `.scn` in plain text, even a damaged one.
    Save,
    /// A `.bte`, `.btc` or `.btt` in plain text, even a damaged one. The opponent plays from it.
    MailedSave,
    /// One of those in which no counter can be read. Its heading may still be.
    EncryptedSave,
    Other,
}

impl Kind {
    /// Such a file tells the opponent all that the sender did.
    pub fn holds_orders(self) -> bool {
        matches!(self, Self::TurnFile | Self::Orders | Self::TypesetOrders)
    }

    /// Anyone who opens such a file can read both armies.
    pub fn shows_armies(self) -> bool {
        matches!(self, Self::Save | Self::MailedSave)
    }

    /// One of the game's own saves, readable or not.
    pub fn is_save(self) -> bool {
        self.shows_armies() || self == Self::EncryptedSave
    }
}

/// A file, or the one that matters in a zip.
pub struct Contents<'a> {
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
    pub kind: Kind,
    /// It shows both armies, or another file in the same zip does.
    pub holds_readable_save: bool,
    /// The other turns and saves in the same zip.
    beside: Vec<String>,
}

impl<'a> Contents<'a> {
    pub fn of(name: &str, bytes: &'a [u8]) -> Result<Self, Refusal> {
        Self::open(name, bytes.into(), &mut { limits::UNPACKED_BYTES }, 0)
    }

    /// A zip that is judged must leave no doubt which file is meant, and nothing in it undelivered.
    pub fn check_alone(&self) -> Result<(), Refusal> {
        if self.beside.is_empty() {
            return Ok(());
        }
        let cause = format!(
            "the same zip also holds {}; unpack it, and send this move's files together, unzipped",
            listed(&self.beside)
        );
        Err(Refusal::of(&self.name, "", cause))
    }

    /// The title and clock of one of the game's own files. Of two positions, those of the later.
    pub fn heading(&self) -> Option<Clocked> {
        self.kind.is_save().then(|| read_heading(&self.bytes))?
    }

    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        self.name
            .rsplit_once('.')
            .is_some_and(|(_, own)| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
    }

    fn open(name: &str, bytes: Cow<'a, [u8]>, room: &mut usize, depth: usize) -> Result<Self, Refusal> {
        let mut whole = Self {
            name: name.into(),
            bytes,
            kind: Kind::Other,
            holds_readable_save: false,
            beside: Vec::new(),
        };
        super::text::check_size(name, &whole.bytes)?;
        if whole.bytes.trim_ascii_start().starts_with(b"-----BEGIN ARBITER TURN") {
            return Err(Refusal::of(
                name,
                "",
                "this is a sealed turn, for sending by mail; here, send the files that are in it",
            ));
        }
        if !whole.bytes.starts_with(b"PK\x03\x04") {
            whole.kind = whole.sniff();
            whole.holds_readable_save = whole.kind.shows_armies();
            return Ok(whole);
        }
        if depth == limits::ZIP_DEPTH {
            return Err(Refusal::of(
                name,
                "",
                format!("zips inside zips are over the limit of {depth} deep"),
            ));
        }
        let mut found = Vec::new();
        for (inner, bytes) in unpack(name, &whole.bytes, room)? {
            if ["word/document.xml", "content.xml"].contains(&inner.as_str()) {
                whole.kind = if looks_like_orders(&without_tags(&decode(&bytes))) {
                    Kind::TypesetOrders
                } else {
                    Kind::Other
                };
                return Ok(whole);
            }
            found.push(Self::open(&format!("{name}/{inner}"), bytes.into(), room, depth + 1)?);
        }
        found.retain(|inner| inner.kind != Kind::Other);
        // What the opponent must not get decides what the zip is.
        found.sort_by_key(|inner| {
            (!inner.kind.holds_orders(), inner.kind != Kind::Save, !inner.kind.shows_armies())
        });
        let holds_readable_save = found.iter().any(|inner| inner.holds_readable_save);
        let mut found = found.into_iter();
        let Some(mut chief) = found.next() else { return Ok(whole) };
        chief.beside.extend(found.map(|inner| inner.name[name.len() + 1..].to_owned()));
        Ok(Self { holds_readable_save, ..chief })
    }

    fn sniff(&self) -> Kind {
        let text = decode(&self.bytes);
        let is_marked = has_mail_marker(&text);
        let is_mailed = is_marked || self.has_extension(&MAILED_EXTENSIONS);
        let counters = counter_lines(&text).take(2).count();
        let has_heading =
            || text.starts_with(|c: char| c.is_ascii_digit()) && read_heading(&self.bytes).is_some();
        if is_mailed && counters > 0 {
            Kind::MailedSave
        } else if is_marked || is_mailed && has_heading() {
            Kind::EncryptedSave
        } else if counters > 1 || has_heading() {
            Kind::Save
        } else if text.starts_with("{\\rtf") {
            if looks_like_orders(&text.replace("\\par", "\n")) { Kind::TypesetOrders } else { Kind::Other }
        } else if looks_like_turn_file(&self.name, &text) {
            Kind::TurnFile
        } else if self.has_extension(&["orders"]) || looks_like_orders(&text) {
            Kind::Orders
        } else if is_mailed {
            Kind::EncryptedSave
        } else {
            Kind::Other
        }
    }
}

/// What is damaged or has a password is left packed, and never worked at.
pub fn unpack(name: &str, bytes: &[u8], room: &mut usize) -> Result<Vec<(String, Vec<u8>)>, Refusal> {
    let over = |limit: String| Refusal::of(name, "", format!("this zip is over the limit of {limit}"));
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else { return Ok(Vec::new()) };
    if archive.len() > limits::ZIP_ENTRIES {
        return Err(over(format!("{} files", limits::ZIP_ENTRIES)));
    }
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let Ok(entry) = archive.by_index(index) else { continue };
        let (inner, mut bytes) = (entry.name().map(String::from).unwrap_or_default(), Vec::new());
        // The size that a zip declares may be false.
        let read = entry.take(*room as u64 + 1).read_to_end(&mut bytes);
        *room = room
            .checked_sub(bytes.len())
            .ok_or_else(|| over(format!("{} MiB unpacked", limits::UNPACKED_BYTES >> 20)))?;
        if read.is_ok() && !bytes.is_empty() && !inner.starts_with("__MACOSX/") {
            files.push((super::printable(&format!("{inner:.200}")), bytes));
        }
    }
    Ok(files)
}

/// A document's text, a paragraph to a line. Good enough to tell what it is about.
fn without_tags(xml: &str) -> String {
    let pieces = xml.split('<').filter_map(|piece| piece.split_once('>'));
    pieces.flat_map(|(tag, text)| [if tag.ends_with(":p") { "\n" } else { "" }, text]).collect()
}
