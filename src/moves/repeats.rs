//! Refuses a file that has been played before, or that does not follow the last one.

use super::Earlier;
use super::roles::OpenFile;
use crate::hexgame::model::SaveHeading;
use crate::hexgame::open_file;
use crate::hexgame::wds::heading_of;
use crate::input::{Contents, Module, Program, Refusal, same_words};

pub const IF_AGREED: &str =
    "; if you have agreed to change, send it again for custody, or by mail with a line that says \"custody\"";

/// A file that the last move, or the move in hand, has passed on.
pub struct PassedFile {
    pub name: String,
    pub bytes: Vec<u8>,
    /// How the sender of the new part met it.
    pub met: Earlier,
}

/// Those of `passed` that are saves or logs, opened.
pub fn saves_among(passed: &[PassedFile]) -> Vec<(&PassedFile, Contents<'_>)> {
    let opened = passed.iter().filter_map(|file| Some((file, open_file(&file.name, &file.bytes).ok()?)));
    opened.filter(|(_, inside)| inside.is_game_state()).collect()
}

/// Zipping or unzipping a save changes the file's hash, and does not make it a new turn.
pub fn refuse_repacked(saves: &[(&PassedFile, Contents)], files: &[OpenFile]) -> Result<(), Refusal> {
    for file in files {
        if let Some((passed, _)) = saves.iter().find(|(_, save)| save.bytes == file.inside.bytes) {
            // The new save may be in the same zip.
            file.inside.check_alone()?;
            return Err(Refusal::of(&file.sent.name, "", &passed.met));
        }
    }
    Ok(())
}

/// Refuses each file that its sender has met before.
pub fn refuse_repeats<'a>(files: impl IntoIterator<Item = &'a OpenFile<'a>>) -> Result<(), Refusal> {
    let mut refusal = Refusal::default();
    for OpenFile { sent, .. } in files {
        sent.earlier.iter().for_each(|earlier| refusal.add(&sent.name, "", earlier));
    }
    refusal.or(())
}

/// The same orders may be given again, if they say which `turn` they are for. These did not.
pub fn refuse_same_orders(files: &[OpenFile], turn: u32) -> Result<(), Refusal> {
    for OpenFile { sent, .. } in files {
        if let Some(earlier @ Earlier::Sent(_)) = &sent.earlier {
            let cause = format!("{earlier}, or head the same orders \"Turn {turn}\"");
            return Err(Refusal::of(&sent.name, "", cause));
        }
    }
    Ok(())
}

/// With no scenario, a file is held against the one before it.
pub fn follows(last: Option<&SaveHeading>, contents: &Contents) -> Result<(), Refusal> {
    let Some((last, this)) = last.zip(heading_of(contents)) else { return Ok(()) };
    let was = last.turn;
    let is = this.turn;
    let cause = match is.checked_sub(was) {
        _ if !same_words(&last.title, &this.title) => {
            format!(
                "this is another game's file: it is of \"{}\", and the last was of \"{}\"",
                this.title, last.title
            )
        }
        None => {
            format!("this is an earlier turn's file: it was saved in turn {is}, and the last in turn {was}")
        }
        Some(2..) => format!("this file was saved in turn {is}, but the last in turn {was}"),
        Some(_) => return Ok(()),
    };
    Err(Refusal::of(&contents.name, "", cause))
}

/// VASSAL plays a log back wrongly, or not at all, in another module or version.
pub fn other_module(last: Option<&Module>, contents: &Contents) -> Refusal {
    match last.zip(contents.program.as_ref().and_then(Program::module)) {
        Some((last, this)) if last != this => Refusal::of(
            &contents.name,
            "",
            format!("this is of the module {this}, and the last was of {last}{IF_AGREED}"),
        ),
        _ => Refusal::default(),
    }
}
