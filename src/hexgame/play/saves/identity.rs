//! Whether a save was made with this battle's files and settings.

use crate::hexgame::model::{SaveHeader, Snapshot};
use crate::hexgame::play::Battle;
use crate::input::{Refusal, listed, same_words};

/// Refuses a save that uses another map or order of battle.
pub fn check_files(battle: &Battle, snapshot: &Snapshot) -> Result<(), Refusal> {
    let Some(source) = &battle.scenario.source else { return Ok(()) };
    for (own, theirs) in [(&source.map, &snapshot.map), (&source.oob, &snapshot.oob)] {
        if !same_words(own, theirs) {
            let cause =
                format!("this is another game's file: it uses {theirs:.100}, and this game uses {own:.100}");
            return Err(Refusal::of(&snapshot.file, "", cause));
        }
    }
    Ok(())
}

/// A remark on what differs from the last save's header or, at first, from the scenario's.
pub fn header_change(battle: &Battle, now: &SaveHeader) -> Option<String> {
    let imported = battle.scenario.source.as_ref().and_then(|source| source.header.as_ref());
    let last = battle.state.save_header.as_ref();
    let was = last.or(imported)?;
    let mut changes = Vec::new();
    if let (Some(was), Some(now)) = (was.version, now.version)
        && was != now
    {
        changes.push(format!("its version ({now}, was {was})"));
    }
    if !same_words(&was.pdt, &now.pdt) {
        changes.push(format!("its parameter file (\"{:.100}\", was \"{:.100}\")", now.pdt, was.pdt));
    }
    if was.options != now.options {
        changes.push("the lines that seem to hold the game's options".to_owned());
    }
    if changes.is_empty() {
        return None;
    }
    let changes = listed(changes);
    let before = if last.is_some() { "the last one" } else { "the file that the game began from" };
    Some(format!(
        "This save differs from {before} in {changes}. Check that both sides play with the same settings."
    ))
}
