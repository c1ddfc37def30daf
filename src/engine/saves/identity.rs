//! Whether one of the game's own files is of this battle and this turn.
//!
//! Nobody has seen how a real save counts once a move is over, so its heading may show the turn in
//! hand or the next, and either side to move.

use chrono::{NaiveDateTime, TimeDelta};

use crate::engine::Battle;
use crate::formats::Refusal;
use crate::formats::battles::{ALLIED, Clocked, FRENCH, Scn};
use crate::formats::orders::same_words;
use crate::game::{Assumption, Trust};

/// The longest that a turn is known to last, so the most by which a wrongly guessed clock can slip in one.
const DRIFT: TimeDelta = TimeDelta::hours(4);

/// What a save's heading says of the move.
pub struct Timing {
    /// It was saved once the move was over.
    pub is_handed_over: bool,
    /// When the turn in hand starts, or the next, where the save knows better than a guessed clock.
    pub this_turn: Option<NaiveDateTime>,
    pub next_turn: Option<NaiveDateTime>,
    pub remarks: Vec<String>,
}

pub fn check_files(battle: &Battle, scn: &Scn) -> Result<(), Refusal> {
    let Some(source) = &battle.scenario.source else { return Ok(()) };
    let differs = |(own, theirs): &(&String, &String)| !same_words(own, theirs);
    let Some((own, theirs)) =
        [(&source.map, &scn.header.map), (&source.oob, &scn.header.oob)].into_iter().find(differs)
    else {
        return Ok(());
    };
    Err(Refusal::of(
        &scn.file,
        "",
        format!("this is another game's file: it uses {theirs:.100}, and this game uses {own:.100}"),
    ))
}

pub fn check_heading(battle: &Battle, file: &str, heading: &Clocked) -> Result<Timing, Refusal> {
    let (scenario, state) = (&*battle.scenario, &battle.state);
    let refuse = |cause| Err(Refusal::of(file, "", cause));
    let (title, first) =
        scenario.source.as_ref().map_or((&scenario.title, 1), |source| (&source.title, source.first_turn));
    if !same_words(title, &heading.title) {
        return refuse(format!(
            "this is another game's file: it is of \"{}\", and this game is \"{title:.200}\"",
            heading.title
        ));
    }
    let (turn, saved) = (state.in_hand.turn + first - 1, heading.turn);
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
    let expected = if is_ahead { scenario.clock.after(state.time) } else { state.time };
    let shown = |time: NaiveDateTime| time.format("%H:%M on %-d %B %Y");
    let clocks = format!(
        "clock reads {} for turn {saved}, and the arbiter's {}",
        shown(heading.time),
        shown(expected)
    );
    if (heading.time - expected).abs() > DRIFT && !state.trust.contains(&Trust::Lost) {
        return refuse(format!("this file is not of this turn: its {clocks}"));
    }

    let mut remarks = Vec::new();
    // When the first turn starts is never a guess.
    let is_guess = state.is_guess(scenario, Assumption::Clock, &[]) && (is_ahead || state.in_hand.turn > 1);
    let time = Some(heading.time).filter(|time| *time != expected);
    let which =
        if is_guess { "That was a guess, so the save's now stands." } else { "The arbiter's stands." };
    remarks.extend(time.map(|_| format!("The save's {clocks}. {which}")));
    let next = state.in_hand.next(scenario.play);
    if is_ahead && next.turn == state.in_hand.turn {
        remarks
            .push(format!("The file's heading is already at turn {saved}, though turn {turn} is not over."));
    } else if first != 1 {
        remarks.push(format!("In the game's own count this is turn {turn}."));
    }
    let to_move = if heading.allies_to_move { ALLIED } else { FRENCH };
    let time = time.filter(|_| is_guess);
    Ok(Timing {
        is_handed_over: is_ahead || scenario.sides[state.in_hand.sender().enemy()] == to_move,
        this_turn: time.filter(|_| !is_ahead),
        next_turn: time.filter(|_| is_ahead),
        remarks,
    })
}
