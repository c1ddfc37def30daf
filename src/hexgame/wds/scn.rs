//! One position, as a scenario or a save holds it: the counters, and what is scheduled.

use std::collections::BTreeMap;

use chrono::NaiveDateTime;

use super::convert::{ALLIED, FRENCH};
use super::header::{Header, header};
use super::heading::moment;
use super::lines::{Lines, is_integer, leading_numbers};
use crate::geometry::{Facing, Hex, Hexside};
use crate::hexgame::model::{SaveHeading, SavedCounter, Snapshot};
use crate::input::limits;

/// The words of a counter's line in the real files: the record's number, seven fields, x and y.
const COUNTER_WORDS: usize = 10;

pub struct Scn {
    pub file: String,
    pub header: Header,
    pub counters: Vec<SavedCounter>,
    pub arrivals: Vec<Arrival>,
    pub releases: Vec<Scheduled>,
    pub withdrawals: Vec<Scheduled>,
    /// With its points and the side that holds it.
    pub objectives: Vec<(Hex, u32, &'static str)>,
    /// With one end of its axis.
    pub bridges: Vec<(Hex, Hexside)>,
    /// The lines of the records that were not understood, by their kind.
    unread: BTreeMap<u32, Vec<usize>>,
    /// How many counters have more fields than the arbiter reads.
    longer_counters: usize,
}

impl Scn {
    pub fn into_snapshot(self) -> Snapshot {
        let constants = self.header.constants();
        let Header { heading, map, oob, .. } = self.header;
        let objectives = self.objectives.into_iter().map(|(at, _, holder)| (at, holder)).collect();
        Snapshot { file: self.file, heading, map, oob, constants, counters: self.counters, objectives }
    }

    /// What the reader passed over, in words that show nothing of any unit.
    pub fn gaps(&self) -> Vec<String> {
        let records = self.unread.iter().map(|(kind, lines)| {
            format!("{}: {} of them, first at line {}", record_name(*kind), lines.len(), lines[0])
        });
        let header =
            "the header has more or fewer lines than usual, so its files were found by their endings";
        let longer = "extra fields on a counter's line".to_owned();
        records
            .chain((!self.header.has_usual_lines).then(|| header.into()))
            .chain((self.longer_counters > 0).then_some(longer))
            .collect()
    }
}

pub struct Arrival {
    pub time: NaiveDateTime,
    pub at: Hex,
    pub or_at: Vec<Hex>,
    pub counters: Vec<SavedCounter>,
}

/// A release or a withdrawal.
pub struct Scheduled {
    pub time: NaiveDateTime,
    pub chance: u32,
    /// A leaf or a whole formation.
    pub branch: String,
}

/// Whether a line has the shape of a counter on the map, even if its values make no sense.
pub(super) fn is_counter(line: &str) -> bool {
    if line.split_whitespace().next() != Some("1") {
        return false;
    }
    let words: Vec<_> = line.split_whitespace().collect();
    words.len() >= COUNTER_WORDS
        && words[2..8].iter().chain(&words[words.len() - 2..]).all(|word| is_integer(word))
}

/// The counters among lines that have no heading. `None` if one of them makes no sense.
pub(super) fn bare_counters(lines: &Lines) -> Option<Vec<SavedCounter>> {
    let numbered = (lines.number + 1..).zip(lines.remaining()).filter(|(_, line)| is_counter(line));
    let read =
        |(number, line): (usize, &str)| placed_counter(&Vec::from_iter(line.split_whitespace()), number).ok();
    numbered.take(limits::UNITS).map(read).collect()
}

/// All that follows a heading.
pub(super) fn position(lines: &mut Lines, heading: SaveHeading) -> Option<Scn> {
    let mut scn = Scn {
        file: lines.file.into(),
        header: header(lines, heading)?,
        counters: Vec::new(),
        arrivals: Vec::new(),
        releases: Vec::new(),
        withdrawals: Vec::new(),
        objectives: Vec::new(),
        bridges: Vec::new(),
        unread: BTreeMap::new(),
        longer_counters: 0,
    };
    records(lines, &mut scn)?;
    while let Some(line) = lines.next() {
        if is_counter(&line) {
            return lines.fault("this counter comes after the 0 that closes the list of counters");
        }
    }
    Some(scn)
}

fn records(lines: &mut Lines, scn: &mut Scn) -> Option<()> {
    let mut follows_unread = false;
    loop {
        let line = lines.expect("the 0 that closes the list of counters")?;
        let words: Vec<_> = line.split_whitespace().collect();
        // What is indented belongs to the record above: one that was at fault, or was not understood.
        if words.is_empty() || line.starts_with([' ', '\t']) && (follows_unread || !is_counter(&line)) {
            continue;
        }
        follows_unread = false;
        match lines.parse(&words, "a record's number") {
            Some([0]) => return Some(()),
            Some([1]) => {
                scn.longer_counters += usize::from(words.len() > COUNTER_WORDS);
                match placed_counter(&words, lines.number) {
                    Ok(counter) => scn.counters.push(counter),
                    Err(cause) => drop(lines.fault::<()>(cause)),
                }
            }
            Some([kind]) if record(lines, scn, kind, &words[1..]).is_none() => {
                scn.unread.entry(kind).or_default().push(lines.number);
                follows_unread = true;
            }
            _ => {}
        }
        let scheduled = scn.arrivals.len() + scn.releases.len() + scn.withdrawals.len();
        if scn.counters.len() + scheduled + scn.unread.len() > limits::UNITS {
            return lines.fault(format!("this is over the limit of {} records", limits::UNITS));
        }
    }
}

/// `None` for a record of an unknown kind or an unexpected shape.
fn record(lines: &mut Lines, scn: &mut Scn, kind: u32, words: &[&str]) -> Option<()> {
    let fields = words.iter().copied();
    match kind {
        2 => scn.arrivals.push(arrival(lines, words)?),
        4 | 17 => {
            let [year, month, day, hour, minute, chance] = leading_numbers(fields)?;
            let time = moment([year, month, day, hour, minute])?;
            let list = if kind == 4 { &mut scn.releases } else { &mut scn.withdrawals };
            list.push(Scheduled { time, chance, branch: words.get(6)?.to_string() });
        }
        7 => {
            let at = hex(leading_numbers(fields)?);
            // Points by the turn are written "a/b". They decide no rule, so they count as none.
            let number = |index: usize| words.get(index).and_then(|word| word.parse().ok());
            // Only one title's numbering of nations is known, and in it the French are 1.
            let holder = if number(3) == Some(1) { FRENCH } else { ALLIED };
            scn.objectives.push((at, number(2).unwrap_or(0), holder));
        }
        11 => {
            let [x, y, axis] = leading_numbers::<u16, 3>(fields)?;
            let side = Hexside::ALL[direction(axis.into())?];
            // A strength of 0 is a broken bridge.
            scn.bridges.extend((words.get(3) != Some(&"0")).then_some((hex([x, y]), side)));
        }
        _ => return None,
    }
    Some(())
}

/// Takes the lines that follow only if all of them are understood.
fn arrival(lines: &mut Lines, words: &[&str]) -> Option<Arrival> {
    let [year, month, day, hour, minute, _chance, _, x, y, count] =
        leading_numbers::<u16, 10>(words.iter().copied())?;
    let time = moment([year, month, day, hour, minute].map(u32::from))?;
    let at = hex([x, y]);
    let count = usize::from(count);
    let words_at = |ahead: usize| lines.peek(ahead).map(str::split_whitespace);
    let counters = (0..count)
        .map(|ahead| counter(&Vec::from_iter(words_at(ahead)?), lines.number + ahead + 1, at).ok())
        .collect::<Option<_>>()?;
    let others = usize::from(lines.peek(count)?.trim().parse::<u8>().ok()?);
    let or_at = (1..=others)
        .map(|ahead| leading_numbers(words_at(count + ahead)?).map(hex))
        .collect::<Option<_>>()?;
    lines.skip(count + 1 + others);
    Some(Arrival { time, at, or_at, counters })
}

/// Other titles add fields, but x and y come last.
fn placed_counter(words: &[&str], line: usize) -> Result<SavedCounter, &'static str> {
    if words.len() < COUNTER_WORDS {
        return Err("expected a counter's nine fields, but the line is too short");
    }
    let (fields, place) = words[1..].split_at(words.len() - 3);
    let has_second_id = fields[1..].iter().any(|word| word.contains('.'));
    if words.len() >= 2 * COUNTER_WORDS - 1 && has_second_id {
        return Err("two counters have run together on this line");
    }
    let at = leading_numbers(place.iter().copied()).ok_or("a counter's line must end with its hex")?;
    counter(fields, line, hex(at))
}

fn counter(words: &[&str], line: usize, at: Hex) -> Result<SavedCounter, &'static str> {
    let [facing, _slot, strength, fatigue, spent, flags] =
        leading_numbers::<i64, 6>(words.iter().skip(1).copied())
            .ok_or("a counter's facing, strength, fatigue and flags must be numbers")?;
    let facing = direction(facing).ok_or("a counter's facing must be 1, 2, 4, 8, 16 or 32")?;
    let strength = u32::try_from(strength).ok().filter(|strength| *strength <= limits::STRENGTH);
    Ok(SavedCounter {
        line,
        leaf: words[0].into(),
        facing: Facing::ALL[facing],
        strength: strength.ok_or("this counter's strength makes no sense")?,
        fatigue: u32::try_from(fatigue).map_err(|_| "this counter's fatigue makes no sense")?,
        has_spent_points: spent > 0,
        // The top bit may be written signed or unsigned.
        bits: flags as u32,
        at,
    })
}

fn record_name(kind: u32) -> String {
    let about = match kind {
        2 => " (a reinforcement of an unexpected shape)",
        4 => " (a release of an unexpected shape)",
        7 => " (an objective of an unexpected shape)",
        11 => " (a bridge of an unexpected shape)",
        14 => " (probably field works)",
        15 => " (probably supply sources)",
        17 => " (a withdrawal of an unexpected shape)",
        // On a damaged line, such a number may be a strength.
        100.. => return "a record numbered over 99".into(),
        _ => "",
    };
    format!("record {kind}{about}")
}

fn direction(bit: i64) -> Option<usize> {
    (0..6).find(|index| bit == 1 << index)
}

fn hex([x, y]: [u16; 2]) -> Hex {
    Hex::new(x.into(), y.into())
}
