//! Tells what a player's file is by looking inside it, since names get changed on the way.

use std::borrow::Cow;

use super::files::looks_like_turn_file;
use super::files::orders::looks_like_orders;
use super::wds::{counter_lines, has_mail_marker, read_heading};
use crate::input::{
    Contents, Extension, Kind, Program, Refusal, Room, StandIn, check_size, decode, limits, unpack,
};

/// Says what a file is. Of a zip, it gives the member that matters most.
///
/// A table's turn files and orders are known by the same signs as a hex game's.
pub fn open_file<'a>(name: &str, bytes: &'a [u8]) -> Result<Contents<'a>, Refusal> {
    open(name, bytes.into(), &mut Room::default(), 0)
}

fn open<'a>(
    name: &str,
    bytes: Cow<'a, [u8]>,
    room: &mut Room,
    depth: usize,
) -> Result<Contents<'a>, Refusal> {
    let mut whole = Contents::unopened(name, bytes);
    check_size(name, &whole.bytes)?;
    if whole.bytes.trim_ascii_start().starts_with(b"-----BEGIN ARBITER TURN") {
        return Err(Refusal::of(
            name,
            "",
            "this is a sealed turn, for sending by mail; here, send the files that are in it",
        ));
    }
    whole.stand_in = StandIn::by_content(&whole.bytes);
    whole.program = Program::of(name, &whole.bytes);
    if whole.program.is_some() {
        return Ok(whole);
    }
    if matches!(whole.extension(), Extension::Campaign | Extension::CampaignDefinition) {
        whole.holds_readable_save = counter_lines(&decode(&whole.bytes)).next().is_some();
        return Ok(whole);
    }
    if whole.bytes.starts_with(b"PK\x03\x04") {
        return open_zip(whole, room, depth);
    }
    whole.kind = kind_of(&whole);
    whole.holds_readable_save = whole.kind.shows_armies();
    if whole.stand_in.is_none() && whole.kind == Kind::Other {
        whole.stand_in = StandIn::by_name(name);
    }
    Ok(whole)
}

/// Gives the zip's chief member, or the zip itself if it holds no turn and no save.
fn open_zip<'a>(mut whole: Contents<'a>, room: &mut Room, depth: usize) -> Result<Contents<'a>, Refusal> {
    let name = &whole.name.clone();
    if depth == limits::ZIP_DEPTH {
        return Err(Refusal::of(name, "", format!("zips inside zips are over the limit of {depth} deep")));
    }
    let mut found = Vec::new();
    for (inner, bytes) in unpack(name, &whole.bytes, room)? {
        // A word processor's file is a zip too.
        if ["word/document.xml", "content.xml"].contains(&inner.as_str()) {
            let holds_orders = looks_like_orders(&without_tags(&decode(&bytes)));
            whole.kind = if holds_orders { Kind::TypesetOrders } else { Kind::Other };
            return Ok(whole);
        }
        found.push(open(&format!("{name}/{inner}"), bytes.into(), room, depth + 1)?);
    }
    let holds_readable_save = found.iter().any(|inner| inner.holds_readable_save);
    let is_document = |inner: &Contents| {
        inner.kind == Kind::Other && inner.program.is_none() && inner.extension().is_typed()
    };
    whole.holds_only_documents = !found.is_empty() && found.iter().all(is_document);
    whole.stand_in = found.iter().find_map(|inner| inner.stand_in);
    found.retain(|inner| inner.kind != Kind::Other || inner.program.is_some());
    found.sort_by_key(|inner| precedence(inner.kind));
    let mut found = found.into_iter();
    let Some(mut chief) = found.next() else { return Ok(Contents { holds_readable_save, ..whole }) };
    chief.beside.extend(
        found.filter(|inner| inner.program.is_none()).map(|inner| inner.name[name.len() + 1..].to_owned()),
    );
    Ok(Contents { holds_readable_save, ..chief })
}

/// Lowest for the member that decides what a zip is, which is the one that the opponent must least get.
fn precedence(kind: Kind) -> u8 {
    match kind {
        Kind::TurnFile | Kind::Orders | Kind::TypesetOrders => 0,
        Kind::Save => 1,
        Kind::MailedSave => 2,
        Kind::EncryptedSave => 3,
        Kind::Other => 4,
    }
}

/// For a file that is not a zip.
fn kind_of(file: &Contents) -> Kind {
    let text = decode(&file.bytes);
    let is_marked = has_mail_marker(&text);
    let is_renamed =
        file.extension() == Extension::Text && Extension::mailed_save_within(&file.name).is_some();
    let is_mailed = is_marked || is_renamed || file.extension() == Extension::MailedSave;
    let counters = counter_lines(&text).take(2).count();
    let has_heading =
        || text.starts_with(|c: char| c.is_ascii_digit()) && read_heading(&file.bytes).is_some();
    if is_mailed && counters > 0 {
        Kind::MailedSave
    } else if is_marked || (is_mailed && has_heading()) {
        Kind::EncryptedSave
    } else if counters > 1 || has_heading() {
        Kind::Save
    } else if text.starts_with("{\\rtf") {
        if looks_like_orders(&text.replace("\\par", "\n")) { Kind::TypesetOrders } else { Kind::Other }
    } else if looks_like_turn_file(&file.name, &text) {
        Kind::TurnFile
    } else if file.extension() == Extension::Orders || looks_like_orders(&text) {
        Kind::Orders
    } else if is_mailed {
        Kind::EncryptedSave
    } else {
        Kind::Other
    }
}

/// A document's text, a paragraph to a line. Good enough to tell what it is about.
fn without_tags(xml: &str) -> String {
    let pieces = xml.split('<').filter_map(|piece| piece.split_once('>'));
    pieces.flat_map(|(tag, text)| [if tag.ends_with(":p") { "\n" } else { "" }, text]).collect()
}
