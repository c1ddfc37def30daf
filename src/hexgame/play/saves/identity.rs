//! Whether one of the game's own files is of this battle and this turn.
//!
//! Nobody has seen how a real save counts once a move is over, so its heading may show the turn in
//! hand or the next, and either side to move.

use chrono::{NaiveDateTime, TimeDelta};

use crate::hexgame::model::{Assumption, SaveHeader, SaveHeading, Snapshot};
use crate::hexgame::play::Battle;
use crate::input::{Refusal, listed, same_words};
use crate::ruling::Side;

/// The longest that a turn is known to last, so the most by which a wrong guess at its length can be out.
const DRIFT: TimeDelta = TimeDelta::hours(4);

/// What a save's heading says of the move.
pub struct Timing {
    /// It was saved once the move was over.
    pub is_handed_over: bool,
    pub time: NaiveDateTime,
    /// That time is the next turn's, and not that of the turn in hand.
    pub is_of_next_turn: bool,
    /// The side that opens each turn, where that was a guess and the save settles it.
    pub turn_opener: Option<Side>,
    pub remarks: Vec<String>,
}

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

/// `None` if the scenario's sides are not named as an import names them.
pub fn side_to_move(battle: &Battle, heading: &SaveHeading) -> Option<Side> {
    Side::named(heading.side_to_move, &battle.scenario.sides)
}

pub fn is_handed_over(battle: &Battle, heading: &SaveHeading) -> bool {
    let in_hand = battle.state.in_hand;
    let first = battle.scenario.source.as_ref().map_or(1, |source| source.first_turn);
    heading.turn >= in_hand.turn + first || side_to_move(battle, heading) == Some(in_hand.sender().enemy())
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

pub fn check_heading(battle: &Battle, file: &str, heading: &SaveHeading) -> Result<Timing, Refusal> {
    let scenario = &*battle.scenario;
    let state = &battle.state;
    let refuse = |cause| Err(Refusal::of(file, "", cause));
    let (title, first) =
        scenario.source.as_ref().map_or((&scenario.title, 1), |source| (&source.title, source.first_turn));
    if !same_words(title, &heading.title) {
        return refuse(format!(
            "this is another game's file: it is of \"{}\", and this game is \"{title:.200}\"",
            heading.title
        ));
    }
    let turn = state.in_hand.turn + first - 1;
    let saved = heading.turn;
    let is_ahead = match saved.checked_sub(turn) {
        None => {
            return refuse(format!(
                "this is an earlier turn's file: it was saved in turn {saved}, and the game is at turn {turn}"
            ));
        }
        Some(2..) => {
            return refuse(format!(
                "this file was saved in turn {saved}, but the game is only at turn {turn}"
            ));
        }
        Some(ahead) => ahead == 1,
    };
    let expected = if is_ahead { state.hours.after(state.time) } else { state.time };
    let shown = |time: NaiveDateTime| time.format("%H:%M on %-d %B %Y");
    // A time that was only reckoned may be far out, and is no reason to refuse.
    if (heading.time - expected).abs() > DRIFT && state.is_time_seen() {
        return refuse(format!(
            "this file is not of this turn: its clock reads {} for turn {saved}, and the arbiter's {}",
            shown(heading.time),
            shown(expected)
        ));
    }

    let mut remarks = Vec::new();
    let next = state.in_hand.next(scenario.play);
    let sender = state.in_hand.sender();
    let ends_first_half = next.turn == state.in_hand.turn
        && next.phasing != state.in_hand.phasing
        && side_to_move(battle, heading) == Some(sender.enemy());
    let settles_order = ends_first_half && state.is_guess(scenario, Assumption::TurnOrder, &[]);
    let turn_opener = settles_order.then_some(if is_ahead { sender.enemy() } else { sender });
    if turn_opener == Some(sender.enemy()) {
        remarks.push(format!(
            "This save ends turn {turn}, so {} opens each turn. The import had guessed otherwise.",
            scenario.sides[sender.enemy()]
        ));
    } else if is_ahead && next.turn == state.in_hand.turn {
        remarks
            .push(format!("The file's heading is already at turn {saved}, though turn {turn} is not over."));
    } else if first != 1 {
        remarks.push(format!("In the game's own count this is turn {turn}."));
    }
    Ok(Timing {
        is_handed_over: is_handed_over(battle, heading),
        turn_opener,
        time: heading.time,
        is_of_next_turn: is_ahead,
        remarks,
    })
}
