//! Gives a part's judged file to the engine. If there is none, or it cannot be judged, the part is kept unread.

use super::remarks::{self, add_remarks};
use super::roles::{OpenFile, as_stored};
use super::{PartRequest, Purpose, Role, judged_place, passed_on, unread_part};
use crate::engine::{AnyBattle, Ruled};
use crate::hexgame::model::PlayedBy;
use crate::hexgame::play::{Heading, Rejection, Sending, Unread};
use crate::input::{Contents, Kind, Refusal};
use crate::ruling::{Reader, Report, Side};

const ASKED: &str = "The arbiter could not judge this save, and kept it in custody at its sender's request.";
const JUDGED_ANYWAY: &str = "Its sender asked for custody, but this save could be read, so it was judged.";
const NOTHING_READABLE: &str =
    "This move held no file that the arbiter can judge, so it was kept and passed on unread.";
const ENCRYPTED: &str = "This game is played with encryption on, so its turns are passed on and not judged.";
const UNREADABLE: &str = "The arbiter could not read this save, so it was kept unjudged.";
const TRY_CUSTODY: &str =
    "if the game opens this save, send it again for custody: it is then kept unjudged, and play goes on";

const UNENDED: &str = "This save was made before its turn was ended, so it has not been passed on.";
const END_THE_TURN: &str = "It is kept for your side. End the turn in the game, save it, and send that file. If the turn \
    has been ended, send this one again for custody: it then goes on as your move.";
/// What its sender's report says of a save whose turn was not ended.
pub const UNENDED_REMARKS: [&str; 2] = [UNENDED, END_THE_TURN];

/// What the engine made of a part.
pub struct Judged {
    pub ruled: Ruled,
    /// The part is a save whose turn was not ended, so it was kept from the opponent.
    pub is_unended: bool,
}

/// Plays the part on `battle`. `next` is the side to move afterwards, if no file is judged.
///
/// A save that proves to be unended loses its role of being passed on, which is why `files` may change.
pub fn judge_or_keep(
    request: &PartRequest,
    battle: &mut AnyBattle,
    files: &mut [OpenFile],
    next: Side,
) -> Result<Judged, Refusal> {
    let stored = as_stored(files);
    let unread = unread_part(&stored, next == request.sender);
    let Some(place) = judged_place(&stored) else {
        let is_encrypted = request.policy.is_played_by(PlayedBy::EncryptedSaves);
        let reason = if is_encrypted { ENCRYPTED } else { NOTHING_READABLE };
        let ruled = battle.pass_unread(reason, None, unread, &request.readers())?;
        return Ok(Judged { ruled, is_unended: false });
    };
    let file = files[place];
    if request.handling.custody {
        let ruled = judge_despite_custody(request, battle, file.inside, files, unread)?;
        return Ok(Judged { ruled, is_unended: false });
    }
    match judge_file(request, battle, file.inside, files) {
        Ok(ruled) => Ok(Judged { ruled, is_unended: false }),
        Err(Rejection::Refused(refusal)) => Err(refusal),
        Err(rejection) if matches!(request.purpose, Purpose::Trial(_)) => Err(rejection.into()),
        // The sender signed that it goes to the opponent, so it cannot be kept back.
        Err(Rejection::Unended) if file.sent.role == Some(Role::Both) => Err(Rejection::Unended.into()),
        Err(Rejection::Unended) => {
            let ruled = keep_unended(request, battle, file.inside, files)?;
            Ok(Judged { ruled, is_unended: true })
        }
        Err(Rejection::Unreadable(gap)) if may_go_unjudged(&file) => {
            let mut ruled = battle.pass_unread(UNREADABLE, Some(&gap), unread, &request.readers())?;
            add_remarks(request, &mut ruled.reports, &[remarks::why_unread(&gap)]);
            Ok(Judged { ruled, is_unended: false })
        }
        Err(Rejection::Unreadable(mut gap)) => {
            gap.add(&file.inside.name, "", TRY_CUSTODY);
            Err(gap)
        }
    }
}

/// Asking for custody only averts a refusal. If it kept a readable save from being judged, it would be a way round
/// every rule.
fn judge_despite_custody(
    request: &PartRequest,
    battle: &mut AnyBattle,
    file: &Contents,
    files: &[OpenFile],
    unread: Unread,
) -> Result<Ruled, Refusal> {
    if file.kind.holds_orders() {
        let cause = "a turn file or written orders are always judged, and cannot go in custody";
        return Err(Refusal::of(&file.name, "", cause));
    }
    let Ok(mut ruled) = judge_file(request, battle, file, files) else {
        return battle.pass_unread(ASKED, None, unread, &request.readers());
    };
    add_remarks(request, &mut ruled.reports, &[JUDGED_ANYWAY.into()]);
    Ok(ruled)
}

/// Keeps a save whose turn was not ended. Nothing is judged, but its sender's report is a check of the save so far.
fn keep_unended(
    request: &PartRequest,
    battle: &mut AnyBattle,
    save: &Contents,
    files: &mut [OpenFile],
) -> Result<Ruled, Refusal> {
    let sender = Reader::Side(request.sender);
    let sending = Sending { heading: Heading::Overruled, ..Sending::default() };
    let check = battle.clone().dry_run(save, sending, &[sender]);
    for file in files.iter_mut().filter(|file| file.role == Role::Both) {
        file.role = Role::Judge;
    }
    let readers = request.readers();
    let mut ruled = battle.pass_unread(UNENDED, None, Unread::Kept, &readers)?;
    add_remarks(request, &mut ruled.reports, &[UNENDED.into()]);
    if let Some(place) = readers.iter().position(|reader| *reader == sender) {
        let report = &mut ruled.reports[place];
        if let Ok(mut check) = check {
            let Report { remarks, next, .. } = report.clone();
            *report = Report { remarks, next, ..check.reports.remove(0).before_signing() };
        }
        report.remarks.push(END_THE_TURN.into());
    }
    Ok(ruled)
}

fn judge_file(
    request: &PartRequest,
    battle: &mut AnyBattle,
    file: &Contents,
    files: &[OpenFile],
) -> Result<Ruled, Rejection> {
    let sending = Sending {
        confirm: &request.handling.confirm,
        passed_on: passed_on(&as_stored(files)),
        heading: if request.handling.custody { Heading::Overruled } else { Heading::Decides },
        ..Sending::default()
    };
    let readers = request.readers();
    match &request.purpose {
        Purpose::Play { seed } => battle.judge(file, sending, seed.as_deref(), &readers),
        Purpose::Trial(_) => battle.judge(file, sending, None, &readers),
        Purpose::DryRun => battle.dry_run(file, sending, &readers),
    }
}

/// Whether an unreadable save is kept unjudged, and not refused. If its sender asked for it to be judged it is
/// refused, unless the opponent is waiting to play from it.
fn may_go_unjudged(file: &OpenFile) -> bool {
    let is_mailed_save = matches!(file.inside.kind, Kind::MailedSave | Kind::EncryptedSave);
    let is_awaited = file.role == Role::Both && is_mailed_save;
    file.sent.role.is_none() || is_awaited
}
