//! A save as it travels. One for play by email may hold a position on each side of its middle marker.

use super::counter_line::is_counter;
use super::heading::{heading, title, titled_at};
use super::lines::{Lines, Stopped};
use super::scn::{Scn, bare_counters, position};
use crate::hexgame::model::{Rest, SaveFile, SaveHeading, SavePart};
use crate::input::{Contents, Refusal};

const HEAD_MARKER: &str = "PEM Header";
pub(super) const MIDDLE_MARKER: &str = "PEM Middle";

/// Fails only for a file that is empty or too large.
pub fn read_save(file: &str, bytes: &[u8]) -> Result<SaveFile<Scn>, Refusal> {
    let (first, rest) = split(file, bytes)?;
    let first = part(first);
    let title = first.heading.as_ref().map(|heading| heading.title.as_str());
    let rest = match rest {
        None => Rest::Absent,
        Some(mut lines) => match find_heading(&lines, title) {
            Some(ahead) => {
                // The line before the title may be the version.
                lines.skip(ahead.saturating_sub(1));
                Rest::Position(part(lines).into())
            }
            None if lines.remaining().any(|line| is_counter(line) || is_title(line, title)) => {
                Rest::Undated(bare_counters(&lines).unwrap_or_default())
            }
            None => Rest::Replay,
        },
    };
    Ok(SaveFile { first, rest })
}

/// What [`read_save`] reads, in the form that judging takes, which belongs to no series.
pub fn read_snapshots(file: &str, bytes: &[u8]) -> Result<SaveFile, Refusal> {
    let SaveFile { first, rest } = read_save(file, bytes)?;
    let neutral = |part: SavePart<Scn>| SavePart {
        heading: part.heading,
        position: part.position.map(Scn::into_snapshot),
    };
    let rest = match rest {
        Rest::Absent => Rest::Absent,
        Rest::Replay => Rest::Replay,
        Rest::Undated(counters) => Rest::Undated(counters),
        Rest::Position(second) => Rest::Position(neutral(*second).into()),
    };
    Ok(SaveFile { first: neutral(first), rest })
}

/// The later of a file's headings, or the first if they show the same turn and time.
pub fn read_heading(bytes: &[u8]) -> Option<SaveHeading> {
    let (mut first, rest) = split("", bytes).ok()?;
    let first = heading(&mut first).ok();
    let title = first.as_ref().map(|heading| heading.title.as_str());
    let second = rest.and_then(|lines| titled_at(&lines, find_heading(&lines, title)?));
    second.into_iter().chain(first).max_by_key(SaveHeading::when)
}

/// The title and clock of one of the game's own files. Of two positions, those of the later.
pub fn heading_of(contents: &Contents) -> Option<SaveHeading> {
    if contents.kind.is_save() { read_heading(&contents.bytes) } else { None }
}

pub fn has_mail_marker(text: &str) -> bool {
    text.trim_start().split(['\n', '\r']).next().is_some_and(|line| line.contains(HEAD_MARKER))
}

/// The lines from which anyone who opens the file can read where a unit is.
pub fn counter_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).filter(|line| is_counter(line))
}

/// The lines before the middle marker, and those after it.
fn split<'a>(file: &'a str, bytes: &[u8]) -> Result<(Lines<'a>, Option<Lines<'a>>), Refusal> {
    let mut lines = Lines::new(file, bytes)?;
    let blanks = lines.remaining().take_while(|line| line.trim().is_empty()).count();
    lines.skip(blanks);
    if lines.peek(0).is_some_and(|line| line.contains(HEAD_MARKER)) {
        // The line after the marker may hold a password, so it is never read.
        lines.skip(2);
    }
    let middle = lines.remaining().position(|line| line.contains(MIDDLE_MARKER));
    let Some(middle) = middle else { return Ok((lines, None)) };
    let mut rest = lines.split_off(middle);
    rest.skip(1);
    Ok((lines, Some(rest)))
}

fn part(mut lines: Lines) -> SavePart<Scn> {
    let heading = heading(&mut lines).ok();
    let read = heading.clone().ok_or(Stopped).and_then(|heading| position(&mut lines, heading));
    SavePart { heading, position: lines.finish(read) }
}

/// How far ahead a title and a clock stand. A row of numbers is no title, since a replay has many.
fn find_heading(lines: &Lines, first_title: Option<&str>) -> Option<usize> {
    lines.remaining().enumerate().position(|(ahead, line)| {
        titled_at(lines, ahead)
            .is_some_and(|found| line.contains(char::is_alphabetic) || Some(&*found.title) == first_title)
    })
}

fn is_title(line: &str, wanted: Option<&str>) -> bool {
    wanted.is_some_and(|wanted| !wanted.is_empty() && title(line) == wanted)
}
