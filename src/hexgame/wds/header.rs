//! The lines of a position between its clock and its records. Titles differ in how many there are.

use super::counter_line::is_counter;
use super::heading::moment;
use super::lines::{Lines, Read, is_integer, leading_numbers};
use crate::hexgame::model::{SaveHeader, SaveHeading};
use crate::input::printable;

/// As in the real scenarios: three lines of numbers, three file names, and four more lines of numbers.
const USUAL_BEFORE_NAMES: usize = 3;
const USUAL_AFTER_NAMES: usize = 4;
/// How far to look for the names, and then for the first record.
const MAX_LINES: usize = 24;

pub struct Header {
    pub heading: SaveHeading,
    pub map: String,
    pub oob: String,
    /// The numbers of the lines that name the map and the order of battle.
    pub map_line: usize,
    pub oob_line: usize,
    /// Empty if the file names none.
    pub pdt: String,
    /// The lines that stay the same through a battle, unlike ammunition and losses.
    options: Vec<String>,
    pub has_usual_lines: bool,
}

impl Header {
    pub fn constants(&self) -> SaveHeader {
        SaveHeader { version: self.heading.version, pdt: self.pdt.clone(), options: self.options.clone() }
    }
}

/// How many lines ahead the map, the order of battle and any parameter file are named.
fn places_of_names(lines: &Lines) -> [Option<usize>; 3] {
    let find = |extension: &str| {
        let mut near = lines.remaining().take(MAX_LINES).take_while(|line| !is_whole_record(line));
        near.position(|line| line.trim_end().to_lowercase().ends_with(extension))
    };
    match [".map", ".oob", ".pdt"].map(find) {
        found @ [Some(_), Some(_), _] => found,
        _ => [0, 1, 2].map(|index| Some(USUAL_BEFORE_NAMES + index)),
    }
}

pub(super) fn header(lines: &mut Lines, heading: SaveHeading) -> Read<Header> {
    let places = places_of_names(lines);
    let last_name = places.into_iter().flatten().max().unwrap_or_default();
    let [map_line, oob_line, _] = places.map(|place| lines.number + 1 + place.unwrap_or_default());
    let mut opening = Vec::new();
    for _ in 0..=last_name {
        let line = lines.expect("the names of the map and the order of battle")?;
        if is_counter(&line) {
            return Err(lines.fault("the header names no map or no order of battle"));
        }
        opening.push(line);
    }
    let [map, oob, pdt] =
        places.map(|place| place.map_or(String::new(), |place| printable(opening[place].trim())));
    let closing: Vec<_> =
        (0..lines_to_records(lines)).map(|_| lines.expect("the end of the header")).collect::<Read<_>>()?;

    let before = opening.iter().filter(|line| line.split_whitespace().all(is_integer));
    // With another number of lines, nobody can say which of them count ammunition and losses.
    let after = match &closing[..] {
        [first, _, _, last] => vec![first, last],
        _ => Vec::new(),
    };
    let tidy = |line: &String| format!("{:.200}", Vec::from_iter(line.split_whitespace()).join(" "));
    let options = before.chain(after).map(|line| printable(&tidy(line))).collect();
    let has_usual_lines = opening.len() == USUAL_BEFORE_NAMES + 3 && closing.len() == USUAL_AFTER_NAMES;
    Ok(Header { heading, map, oob, map_line, oob_line, pdt, options, has_usual_lines })
}

/// How many more lines the header has. A line that may be a damaged counter counts as the first record, so that it
/// draws a fault and its unit is not silently lost.
fn lines_to_records(lines: &Lines) -> usize {
    if !lines.remaining().take(MAX_LINES).any(is_whole_record) {
        return USUAL_AFTER_NAMES;
    }
    let starts_records = |(ahead, line): (usize, &str)| {
        let words: Vec<_> = line.split_whitespace().collect();
        let has_id =
            words.iter().take(2).any(|word| word.contains('.') && !word.contains(char::is_alphabetic));
        let may_be_record = match words[..] {
            ["1", ..] => words.len() > 5,
            ["7" | "11", _, _, _, _] => true,
            _ => !words.iter().copied().all(is_integer),
        };
        is_whole_record(line) || has_id || (ahead >= USUAL_AFTER_NAMES && may_be_record)
    };
    lines.remaining().take(MAX_LINES).enumerate().position(starts_records).unwrap_or(USUAL_AFTER_NAMES)
}

/// A counter that faces some way, or a record with a date.
fn is_whole_record(line: &str) -> bool {
    let faces =
        line.split_whitespace().nth(2).is_some_and(|word| word.parse().is_ok_and(u8::is_power_of_two));
    let has_date = || leading_numbers(line.split_whitespace().skip(1)).and_then(moment).is_some();
    (is_counter(line) && faces) || has_date()
}
