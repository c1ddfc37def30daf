//! What the players are told of how a move's files were dealt with.

use super::roles::{FilePolicy, OpenFile};
use crate::hexgame::model::PlayedBy;
use crate::hexgame::play::PassedOn;
use crate::input::{Kind, Refusal};
use crate::ruling::Evidence;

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

/// For both sides.
pub fn remarks(
    policy: FilePolicy,
    files: &[OpenFile],
    evidence: Evidence,
    passed_on: PassedOn,
) -> Vec<String> {
    let is_by_saves = policy.is_played_by(PlayedBy::Saves);
    let is_save_judged = evidence == Evidence::Position;
    let has_encrypted = files.iter().any(|file| file.inside.kind == Kind::EncryptedSave);
    let has_secret_save =
        policy.has_scenario && policy.has_fog && files.iter().any(|file| file.inside.kind == Kind::Save);
    let remarks = [
        (is_save_judged && passed_on == PassedOn::Other, ANOTHER_PASSED_ON),
        (has_secret_save && passed_on == PassedOn::Nothing, NOTHING_PASSED_ON),
        (has_encrypted && is_by_saves, ENCRYPTION_ON),
    ];
    let forwarded = files.iter().filter(|file| file.role.is_forwarded());
    let programs = forwarded.filter_map(|file| file.inside.program.as_ref());
    let named = programs.map(|program| format!("This move holds {program}. It was passed on unread."));
    remarks
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, remark)| remark.into())
        .chain(named)
        .collect()
}

/// For the sender. Players who agreed to play by readable saves have been told already.
pub fn warnings(policy: FilePolicy, files: &[OpenFile]) -> Vec<String> {
    let is_exposed = files.iter().any(|file| file.role.is_forwarded() && file.inside.holds_readable_save);
    let applies = is_exposed && policy.has_fog && !policy.is_played_by(PlayedBy::Saves);
    applies.then(|| SHOWS_BOTH_ARMIES.into()).into_iter().collect()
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
