//! Which battle and turn a position says that it is of.

use chrono::{NaiveDate, NaiveDateTime};

use super::convert::{ALLIED, FRENCH};
use super::lines::{Lines, leading_numbers, name_after};
use crate::hexgame::model::SaveHeading;

/// The clock is on line 3 of a scenario and line 5 of a mailed save. Other titles may add lines.
const LINES_TO_THE_CLOCK: usize = 8;

/// The real files are at 11. A long number is something else, perhaps a password.
const MAX_VERSION: u32 = 99;

impl SaveHeading {
    pub(super) fn allies_to_move(&self) -> bool {
        self.side_to_move == ALLIED
    }
}

/// Reads up to and including the clock of a position that starts here.
pub(super) fn heading(lines: &mut Lines) -> Option<SaveHeading> {
    let found = (0..LINES_TO_THE_CLOCK).find_map(|ahead| Some((ahead, titled_at(lines, ahead)?)));
    let Some((ahead, heading)) = found else {
        lines.next();
        return lines.fault("expected a title here or just after, and then the date, time, side and turns");
    };
    lines.skip(ahead + 2);
    Some(heading)
}

/// The heading whose title is this many lines ahead, if there is one.
pub(super) fn titled_at(lines: &Lines, ahead: usize) -> Option<SaveHeading> {
    let [year, month, day, hour, minute, side, phase, turn, last_turn] =
        leading_numbers(lines.peek(ahead + 1)?.split_whitespace())?;
    let time = moment([year, month, day, hour, minute])?;
    let version = ahead.checked_sub(1).and_then(|before| lines.peek(before)?.trim().parse().ok());
    let version = version.filter(|version| *version <= MAX_VERSION);
    let title = title(lines.peek(ahead)?);
    let heading = SaveHeading {
        version,
        title,
        time,
        side_to_move: if side == 1 { ALLIED } else { FRENCH },
        phase,
        turn,
        last_turn,
    };
    (side <= 1 && turn <= last_turn.saturating_add(1)).then_some(heading)
}

pub(super) fn title(line: &str) -> String {
    name_after(&[line.trim_end().trim_end_matches(',')], 0)
}

/// The year must have four digits, which tells a date from other rows of numbers.
pub(super) fn moment([year, month, day, hour, minute]: [u32; 5]) -> Option<NaiveDateTime> {
    let year = (1000..=9999).contains(&year).then_some(year as i32)?;
    NaiveDate::from_ymd_opt(year, month, day)?.and_hms_opt(hour, minute, 0)
}
