//! What the players are told of how a move's files were dealt with.

use super::roles::{FilePolicy, OpenFile, as_stored};
use super::{PartRequest, passed_on};
use crate::hexgame::model::PlayedBy;
use crate::hexgame::play::PassedOn;
use crate::input::{Kind, Refusal};
use crate::ruling::{Evidence, Reader, Report};

const ANOTHER_PASSED_ON: &str = "One save was judged, and another file was passed on. The arbiter has not checked \
    that they show the same position.";
const NOTHING_PASSED_ON: &str =
    "The save shows both armies, so it was not passed on, and no other file came with it.";
const ENCRYPTION_ON: &str = "This game is played with encryption off, but this save is encrypted or too damaged to \
    read. To turn encryption off, untick Settings, PBEM Encryption in the game before you save.";
const SHOWS_BOTH_ARMIES: &str = "This save is not encrypted, and it goes to your opponent. It shows both armies to \
    anyone who opens it in an editor, and the game itself may well open your side with no password. \
    To prevent that, turn on Settings, PBEM \
    Encryption in the game before you save. An encrypted turn is passed on, and not judged.";

/// Adds remarks that both sides and the umpire read. The public does not.
pub fn add_remarks(request: &PartRequest, reports: &mut [Report], remarks: &[String]) {
    for (reader, report) in request.readers().into_iter().zip(reports) {
        if reader != Reader::Public {
            report.remarks.extend_from_slice(remarks);
        }
    }
}

/// Puts a warning before all other remarks. Only the sender and the umpire read it.
pub fn add_warning(request: &PartRequest, reports: &mut [Report], warning: Option<&str>) {
    let Some(warning) = warning else { return };
    for (reader, report) in request.readers().into_iter().zip(reports) {
        if reader == Reader::Side(request.sender) || reader == Reader::Umpire {
            report.remarks.insert(0, warning.into());
        }
    }
}

/// What both sides should know of which files were judged and which were passed on.
pub fn on_files(policy: FilePolicy, files: &[OpenFile], evidence: Evidence) -> Vec<String> {
    if !policy.has_opponent {
        return Vec::new();
    }
    let passed_on = passed_on(&as_stored(files));
    let has = |kind| files.iter().any(|file| file.inside.kind == kind);
    let mut remarks = Vec::new();
    if evidence == Evidence::Position && passed_on == PassedOn::Other {
        remarks.push(ANOTHER_PASSED_ON.into());
    }
    let has_secret_save = policy.has_scenario && policy.has_fog && has(Kind::Save);
    if has_secret_save && passed_on == PassedOn::Nothing {
        remarks.push(NOTHING_PASSED_ON.into());
    }
    if has(Kind::EncryptedSave) && policy.is_played_by(PlayedBy::Saves) {
        remarks.push(ENCRYPTION_ON.into());
    }
    for file in files.iter().filter(|file| file.role.is_forwarded()) {
        if let Some(program) = &file.inside.program {
            remarks.push(format!("This move holds {program}. It was passed on unread."));
        }
    }
    remarks
}

/// Warns the sender that he is passing on a readable save. Players who agreed to play by those know already.
pub fn warning(policy: FilePolicy, files: &[OpenFile]) -> Option<&'static str> {
    if !policy.has_opponent || !policy.has_fog || policy.is_played_by(PlayedBy::Saves) {
        return None;
    }
    let is_exposed = files.iter().any(|file| file.role.is_forwarded() && file.inside.holds_readable_save);
    is_exposed.then_some(SHOWS_BOTH_ARMIES)
}

/// Why a save went unread, as the opponent may be told it. Ids, hexes, strengths and counts are written in
/// digits, and whatever is taken from the file is quoted, so a cause with neither names no counter.
pub fn why_unread(gap: &Refusal) -> String {
    let names_nothing = |cause: &&String| !cause.contains(|c: char| c.is_ascii_digit() || c == '"');
    match gap.faults.first().map(|fault| &fault.cause).filter(names_nothing) {
        Some(cause) => format!("The arbiter could not read this save, so it was kept unjudged: {cause}."),
        None => {
            "The arbiter could not read this save, so it was kept unjudged. Its sender has been told why."
                .into()
        }
    }
}
