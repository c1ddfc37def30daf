//! Which battle and turn a position says that it is of.

use chrono::{NaiveDate, NaiveDateTime};

use super::lines::{Lines, Read, leading_numbers, name_after};
use super::sides::{ALLIED, FRENCH};
use crate::hexgame::model::SaveHeading;

/// The clock is on line 3 of a scenario and line 5 of a mailed save. Other titles may add lines.
const LINES_TO_THE_CLOCK: usize = 8;

/// The real files are at 11. A long number is something else, perhaps a password.
const MAX_VERSION: u32 = 99;

/// Reads up to and including the clock of a position that starts here.
pub(super) fn heading(lines: &mut Lines) -> Read<SaveHeading> {
    for ahead in 0..LINES_TO_THE_CLOCK {
        if let Some(heading) = titled_at(lines, ahead) {
            lines.skip(ahead + 2);
            return Ok(heading);
        }
    }
    lines.next();
    Err(lines.fault("expected a title here or just after, and then the date, time, side and turns"))
}

/// The heading whose title is this many lines ahead, if there is one.
pub(super) fn titled_at(lines: &Lines, ahead: usize) -> Option<SaveHeading> {
    let [year, month, day, hour, minute, side, phase, turn, last_turn]: [u32; 9] =
        leading_numbers(lines.peek(ahead + 1)?.split_whitespace())?;
    if side > 1 || turn > last_turn.saturating_add(1) {
        return None;
    }
    let time = moment([year, month, day, hour, minute])?;
    let version = ahead.checked_sub(1).and_then(|before| lines.peek(before)?.trim().parse().ok());
    Some(SaveHeading {
        version: version.filter(|version| *version <= MAX_VERSION),
        title: title(lines.peek(ahead)?),
        time,
        side_to_move: if side == 1 { ALLIED } else { FRENCH },
        phase,
        turn,
        last_turn,
    })
}

pub(super) fn title(line: &str) -> String {
    name_after(&[line.trim_end().trim_end_matches(',')], 0)
}

/// The year must have four digits, which tells a date from other rows of numbers.
pub(super) fn moment([year, month, day, hour, minute]: [u32; 5]) -> Option<NaiveDateTime> {
    if !(1000..=9999).contains(&year) {
        return None;
    }
    NaiveDate::from_ymd_opt(year as i32, month, day)?.and_hms_opt(hour, minute, 0)
}
