//! Whether a save was made with this battle's files and settings.

use crate::hexgame::model::{SaveHeader, Snapshot};
use crate::hexgame::play::Battle;
use crate::input::{Refusal, listed, same_words};

pub fn check_files(battle: &Battle, snapshot: &Snapshot) -> Result<(), Refusal> {
    let Some(source) = &battle.scenario.source else { return Ok(()) };
    let differs = |(own, theirs): &(&String, &String)| !same_words(own, theirs);
    let Some((own, theirs)) =
        [(&source.map, &snapshot.map), (&source.oob, &snapshot.oob)].into_iter().find(differs)
    else {
        return Ok(());
    };
    Err(Refusal::of(
        &snapshot.file,
        "",
        format!("this is another game's file: it uses {theirs:.100}, and this game uses {own:.100}"),
    ))
}

/// A remark on what differs from the last save's header or, at first, from the scenario's.
pub fn header_change(battle: &Battle, now: &SaveHeader) -> Option<String> {
    let imported = battle.scenario.source.as_ref().and_then(|source| source.header.as_ref());
    let last = battle.state.save_header.as_ref();
    let was = last.or(imported)?;
    let versions = was.version.zip(now.version).filter(|(was, now)| was != now);
    let changes = [
        versions.map(|(was, now)| format!("its version ({now}, was {was})")),
        (!same_words(&was.pdt, &now.pdt))
            .then(|| format!("its parameter file (\"{:.100}\", was \"{:.100}\")", now.pdt, was.pdt)),
        (was.options != now.options).then(|| "the lines that seem to hold the game's options".to_owned()),
    ];
    let changes = listed(changes.into_iter().flatten());
    let before = if last.is_some() { "the last one" } else { "the file that the game began from" };
    (!changes.is_empty()).then(|| {
        format!(
            "This save differs from {before} in {changes}. Check that both sides play with the same settings."
        )
    })
}
