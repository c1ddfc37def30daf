//! Which battle and turn a save says that it is. The `.bte` layout comes from a sister series.

use chrono::NaiveDateTime;

use super::lines::{Lines, name_after};
use super::scn::moment;

pub const MAIL_MARKER: &str = "----- PEM Header -----";

/// More than any heading takes.
const HEADING_BYTES: usize = 4096;

#[derive(Clone, Debug)]
pub struct Clocked {
    pub title: String,
    pub time: NaiveDateTime,
    pub allies_to_move: bool,
    pub turn: u32,
    pub last_turn: u32,
}

/// Of a `.bte` this is all that is ever read.
pub fn read_heading(bytes: &[u8]) -> Option<Clocked> {
    let mut lines = Lines::new("", &bytes[..bytes.len().min(HEADING_BYTES)]).ok()?;
    if lines.next()?.trim() == MAIL_MARKER {
        lines.numbers::<i64, 1>("")?;
    }
    title_and_clock(&mut lines)
}

pub(super) fn title_and_clock(lines: &mut Lines) -> Option<Clocked> {
    let title = name_after(&[&lines.expect("the title")?], 0);
    let [year, month, day, hour, minute, side, _, turn, last_turn] =
        lines.numbers("the date, time, side and turns")?;
    let time = moment(lines, [year, month, day, hour, minute])?;
    if side > 1 || turn > last_turn.saturating_add(1) {
        return lines.fault(format!("side {side} at turn {turn} of {last_turn} makes no sense"));
    }
    Some(Clocked { title, time, allies_to_move: side == 1, turn, last_turn })
}

/// Whether anyone who opens the file could read where the counters are, whatever else is wrong with it.
pub fn shows_armies(text: &str) -> bool {
    let is_counter = |line: &&str| {
        let is_numeric = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit() || b".-".contains(&byte));
        line.starts_with("1 ")
            && line.split_whitespace().count() >= 10
            && line.split_whitespace().all(is_numeric)
    };
    text.split(['\n', '\r']).filter(is_counter).nth(1).is_some()
        || text.starts_with(|c: char| c.is_ascii_digit()) && read_heading(text.as_bytes()).is_some()
}
