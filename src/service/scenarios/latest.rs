//! Which of several saves of one battle a game starts from.

use serde::Deserialize;

use super::uploads::{BattleFile, Uploads};
use crate::hexgame::model::SaveHeading;
use crate::hexgame::wds::read_heading;
use crate::input::{Extension, Refusal, printable, same_words};

const ONE_BATTLE: &str =
    "send one battle: a scenario in JSON, or a .scn or its saves (.bte, .btl) with its .oob, .map and .pdt";

/// The battle's `.scn` may be among `battles`. What was chosen is added to `notes`.
pub fn latest_save<'a>(
    files: &Uploads,
    battles: &[BattleFile<'a>],
    notes: &mut Vec<String>,
) -> Result<BattleFile<'a>, Refusal> {
    let not_one_battle = || Refusal::of("request", "file", ONE_BATTLE);
    let mut saves = Vec::new();
    let mut scenario = None;
    for &file in battles {
        let BattleFile { name, bytes, kind } = file;
        if !kind.is_save() {
            return Err(not_one_battle());
        }
        let undated =
            "this save's turn cannot be read, so nothing shows which save is the latest; take it out";
        let heading = read_heading(bytes).ok_or_else(|| Refusal::of(name, "", undated))?;
        match Extension::of(name) {
            Extension::Scenario => scenario = Some(heading),
            _ => saves.push((heading, file)),
        }
    }
    let headings = || saves.iter().map(|(heading, _)| heading);
    let last = headings().max_by_key(|heading| heading.when()).ok_or_else(not_one_battle)?;
    if headings().chain(&scenario).any(|heading| !same_words(&heading.title, &last.title)) {
        return Err(not_one_battle());
    }
    let first_turn: Vec<_> = headings().filter(|heading| heading.turn == 1).collect();
    // Whether the side that moves second in each turn is to move.
    let is_second_half = |heading: &SaveHeading, file: &BattleFile| {
        if let Some(start) = &scenario {
            return heading.side_to_move != start.side_to_move;
        }
        // With no scenario, the first turn's only save shows who moves second.
        if let [only] = first_turn[..] {
            return heading.side_to_move == only.side_to_move;
        }
        is_imported_in_mid_turn(files, file.name, file.bytes)
    };
    let of_last_turn = saves.iter().filter(|(heading, _)| heading.when() == last.when());
    // Where the files cannot tell, their names may: "turn 9" comes before "turn 10".
    let latest = of_last_turn.max_by_key(|(heading, file)| {
        (is_second_half(heading, file), heading.phase, file.name.len(), file.name)
    });
    let (heading, file) = latest.ok_or_else(not_one_battle)?;
    notes.push(printable(&format!(
        "The game starts from the latest save, {}: turn {}, with the {} side to move. To start from another file, take \
         the later ones out.",
        file.name, heading.turn, heading.side_to_move
    )));
    Ok(*file)
}

fn is_imported_in_mid_turn(files: &Uploads, name: &str, bytes: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct TurnOrder {
        sides: [String; 2],
        to_play: String,
    }
    let scenario = files.import((name, bytes), &mut Vec::new()).ok();
    let order = scenario.and_then(|text| serde_json::from_str(&text).ok());
    order.is_some_and(|TurnOrder { sides: [opener, _], to_play }| opener != to_play)
}
