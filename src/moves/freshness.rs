//! Refuses a stale file: one that has been played before, is another game's, or does not follow the last one.

use std::cell::LazyCell;

use super::roles::{OpenFile, check_alone};
use super::{Earlier, PartRequest, PassedFile};
use crate::engine::AnyBattle;
use crate::hexgame::model::SaveHeading;
use crate::hexgame::open_file;
use crate::hexgame::wds::heading_of;
use crate::input::{Contents, Fault, Module, Program, Refusal, same_words};

const IF_AGREED: &str =
    "; if you have agreed to change, send it again for custody, or by mail with a line that says \"custody\"";

/// A save or a log that was passed on before, and what is in it.
type PassedSave<'a> = (&'a PassedFile, Contents<'a>);

/// Refuses a part with a stale file, and says where the right file to play from is.
///
/// A heading may be misread. So if the sender asks for custody, a fault in one comes back as a remark instead.
pub fn check(
    request: &PartRequest,
    battle: Option<&AnyBattle>,
    files: &[OpenFile],
) -> Result<Vec<String>, Refusal> {
    let with_link = |mut stale: Refusal| {
        if let Some(link) = &request.present_file
            && let Some(fault) = stale.faults.last_mut()
        {
            fault.cause += &format!(". The file to play from is at {link}");
        }
        stale
    };
    refuse_repeats(files_that_must_be_new(request, files)).map_err(with_link)?;
    let last_saves = saves_among(&request.passed_before);
    refuse_repacked(&last_saves, files).map_err(with_link)?;

    let refusal = heading_faults(battle, &last_saves, files);
    if !request.handling.custody {
        return refusal.or(Vec::new()).map_err(with_link);
    }
    let remark = |fault: &Fault| format!("A file was sent although {}.", fault.cause.replace(IF_AGREED, ""));
    Ok(refusal.faults.iter().map(remark).collect())
}

fn files_that_must_be_new<'a>(request: &PartRequest, files: &'a [OpenFile<'a>]) -> Vec<&'a OpenFile<'a>> {
    let has_save = files.iter().any(|file| file.inside.is_game_state());
    let must_be_new = |file: &&OpenFile| {
        // What travels with a save, such as its campaign, need not have changed.
        let travels_with_a_save = has_save && !file.inside.is_game_state();
        let is_excused = request.handling.custody
            && matches!(file.sent.earlier, Some(Earlier::OtherGame(_) | Earlier::Kept(_)));
        // Orders may rightly be the same as an earlier move's.
        !file.is_judged_as_orders() && !travels_with_a_save && !is_excused
    };
    files.iter().filter(must_be_new).collect()
}

/// The faults of files that say they are of another battle, turn or module.
fn heading_faults(battle: Option<&AnyBattle>, last_saves: &[PassedSave], files: &[OpenFile]) -> Refusal {
    let last_heading = LazyCell::new(|| last_saves.iter().find_map(|(_, save)| heading_of(save)));
    let mut refusal = Refusal::default();
    for file in files {
        let checked = match battle {
            Some(battle) => battle.check_heading(file.inside),
            None => check_follows(last_heading.as_ref(), file.inside),
        };
        if let Err(faults) = checked {
            refusal.merge(faults);
        }
    }
    if refusal.count() > 0 {
        // The right save may be in the same zip.
        for faults in files.iter().filter_map(|file| check_alone(file.inside).err()) {
            refusal.merge(faults);
        }
    }
    if let Some(last_module) = last_saves.iter().find_map(|(_, save)| save.program.as_ref()?.module()) {
        for faults in files.iter().filter_map(|file| check_module(last_module, file.inside).err()) {
            refusal.merge(faults);
        }
    }
    refusal
}

/// Those of `passed` that are saves or logs, opened.
fn saves_among(passed: &[PassedFile]) -> Vec<PassedSave<'_>> {
    let opened = passed.iter().filter_map(|file| Some((file, open_file(&file.name, &file.bytes).ok()?)));
    opened.filter(|(_, inside)| inside.is_game_state()).collect()
}

/// Zipping or unzipping a save changes the file's hash, and does not make it a new turn.
fn refuse_repacked(saves: &[PassedSave], files: &[OpenFile]) -> Result<(), Refusal> {
    for file in files {
        if let Some((passed, _)) = saves.iter().find(|(_, save)| save.bytes == file.inside.bytes) {
            // The new save may be in the same zip.
            check_alone(file.inside)?;
            return Err(Refusal::of(&file.sent.name, "", &passed.met));
        }
    }
    Ok(())
}

/// Refuses each file that its sender has met before.
pub fn refuse_repeats<'a>(files: impl IntoIterator<Item = &'a OpenFile<'a>>) -> Result<(), Refusal> {
    let mut refusal = Refusal::default();
    for OpenFile { sent, .. } in files {
        if let Some(earlier) = &sent.earlier {
            refusal.add(&sent.name, "", earlier);
        }
    }
    refusal.or(())
}

/// For orders that did not say which `turn` they are for. The same orders may be given again only if they do.
pub fn refuse_same_orders(files: &[OpenFile], turn: u32) -> Result<(), Refusal> {
    for OpenFile { sent, .. } in files {
        if let Some(earlier @ Earlier::Sent(_)) = &sent.earlier {
            let cause = format!("{earlier}, or head the same orders \"Turn {turn}\"");
            return Err(Refusal::of(&sent.name, "", cause));
        }
    }
    Ok(())
}

/// In a game with no scenario, a save's heading can only be compared with that of the `last` save.
fn check_follows(last: Option<&SaveHeading>, contents: &Contents) -> Result<(), Refusal> {
    let Some(last) = last else { return Ok(()) };
    let Some(this) = heading_of(contents) else { return Ok(()) };
    let (was, is) = (last.turn, this.turn);
    let cause = if !same_words(&last.title, &this.title) {
        format!(
            "this is another game's file: it is of \"{}\", and the last was of \"{}\"",
            this.title, last.title
        )
    } else if is < was {
        format!("this is an earlier turn's file: it was saved in turn {is}, and the last in turn {was}")
    } else if is - was > 1 {
        format!("this file was saved in turn {is}, but the last in turn {was}")
    } else {
        return Ok(());
    };
    Err(Refusal::of(&contents.name, "", cause))
}

/// VASSAL plays a log back wrongly, or not at all, in another module or version.
fn check_module(last: &Module, contents: &Contents) -> Result<(), Refusal> {
    match contents.program.as_ref().and_then(Program::module) {
        Some(this) if this != last => {
            let cause = format!("this is of the module {this}, and the last was of {last}{IF_AGREED}");
            Err(Refusal::of(&contents.name, "", cause))
        }
        _ => Ok(()),
    }
}
