//! One position, as a scenario or a save holds it: the counters, and what is scheduled.

use std::collections::BTreeMap;

use chrono::NaiveDateTime;

use super::counter_line::{COUNTER_WORDS, counter, direction, hex, is_counter, placed_counter};
use super::header::{Header, header};
use super::heading::moment;
use super::lines::{Lines, Read, leading_numbers};
use super::sides::{ALLIED, FRENCH};
use crate::geometry::{Hex, Hexside};
use crate::hexgame::model::{SaveHeading, SavedCounter, Snapshot};
use crate::input::limits;

// The number that each kind of record begins with.
const END: u32 = 0;
const COUNTER: u32 = 1;
const ARRIVAL: u32 = 2;
const RELEASE: u32 = 4;
const OBJECTIVE: u32 = 7;
const BRIDGE: u32 = 11;
const WITHDRAWAL: u32 = 17;

/// One position. It is named for the `.scn` file, but a save has the same layout.
pub struct Scn {
    pub file: String,
    pub header: Header,
    pub counters: Vec<SavedCounter>,
    pub arrivals: Vec<Arrival>,
    pub releases: Vec<Scheduled>,
    pub withdrawals: Vec<Scheduled>,
    pub objectives: Vec<SavedObjective>,
    /// Each with one of the two hexsides that it joins.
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
        let objectives =
            self.objectives.into_iter().map(|objective| (objective.at, objective.holder)).collect();
        Snapshot { file: self.file, heading, map, oob, constants, counters: self.counters, objectives }
    }

    /// What the reader passed over, in words that show nothing of any unit.
    pub fn gaps(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        for (kind, lines) in &self.unread {
            gaps.push(format!("{}: {} of them, first at line {}", record_name(*kind), lines.len(), lines[0]));
        }
        if !self.header.has_usual_lines {
            gaps.push(
                "the header has more or fewer lines than usual, so its files were found by their endings"
                    .into(),
            );
        }
        if self.longer_counters > 0 {
            gaps.push("extra fields on a counter's line".into());
        }
        gaps
    }

    fn add(&mut self, record: Record) {
        match record {
            Record::Arrival(arrival) => self.arrivals.push(arrival),
            Record::Release(release) => self.releases.push(release),
            Record::Withdrawal(withdrawal) => self.withdrawals.push(withdrawal),
            Record::Objective(objective) => self.objectives.push(objective),
            Record::Bridge(hex, side) => self.bridges.push((hex, side)),
            Record::BrokenBridge => {}
        }
    }
}

pub struct SavedObjective {
    pub at: Hex,
    pub points: u32,
    pub holder: &'static str,
}

/// A group of reinforcements.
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

/// A record that is not a counter.
enum Record {
    Arrival(Arrival),
    Release(Scheduled),
    Withdrawal(Scheduled),
    Objective(SavedObjective),
    Bridge(Hex, Hexside),
    BrokenBridge,
}

/// The counters among lines that have no heading. `None` if one of them makes no sense.
pub(super) fn bare_counters(lines: &Lines) -> Option<Vec<SavedCounter>> {
    let numbered = (lines.number + 1..).zip(lines.remaining()).filter(|(_, line)| is_counter(line));
    let read =
        |(number, line): (usize, &str)| placed_counter(&Vec::from_iter(line.split_whitespace()), number).ok();
    numbered.take(limits::UNITS).map(read).collect()
}

/// All that follows a heading.
pub(super) fn position(lines: &mut Lines, heading: SaveHeading) -> Read<Scn> {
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
            return Err(lines.fault("this counter comes after the 0 that closes the list of counters"));
        }
    }
    Ok(scn)
}

/// Reads up to and including the 0 that ends the records.
fn records(lines: &mut Lines, scn: &mut Scn) -> Read<()> {
    let mut follows_unread = false;
    loop {
        let line = lines.expect("the 0 that closes the list of counters")?;
        let words: Vec<_> = line.split_whitespace().collect();
        // What is indented belongs to the record above: one that was at fault, or was not understood.
        let belongs_above = line.starts_with([' ', '\t']) && (follows_unread || !is_counter(&line));
        if words.is_empty() || belongs_above {
            continue;
        }
        follows_unread = false;
        match lines.parse(&words, "a record's number") {
            Ok([END]) => return Ok(()),
            Ok([COUNTER]) => {
                scn.longer_counters += usize::from(words.len() > COUNTER_WORDS);
                match placed_counter(&words, lines.number) {
                    Ok(counter) => scn.counters.push(counter),
                    Err(cause) => {
                        lines.fault(cause);
                    }
                }
            }
            Ok([kind]) => match record(lines, kind, &words[1..]) {
                Some(record) => scn.add(record),
                None => {
                    scn.unread.entry(kind).or_default().push(lines.number);
                    follows_unread = true;
                }
            },
            // The fault has been noted, and later lines may have more.
            Err(_) => {}
        }
        let scheduled = scn.arrivals.len() + scn.releases.len() + scn.withdrawals.len();
        if scn.counters.len() + scheduled + scn.unread.len() > limits::UNITS {
            return Err(lines.fault(format!("this is over the limit of {} records", limits::UNITS)));
        }
    }
}

/// `None` for a record of an unknown kind or an unexpected shape.
fn record(lines: &mut Lines, kind: u32, words: &[&str]) -> Option<Record> {
    match kind {
        ARRIVAL => arrival(lines, words).map(Record::Arrival),
        RELEASE => scheduled(words).map(Record::Release),
        WITHDRAWAL => scheduled(words).map(Record::Withdrawal),
        OBJECTIVE => objective(words).map(Record::Objective),
        BRIDGE => bridge(words),
        _ => None,
    }
}

fn scheduled(words: &[&str]) -> Option<Scheduled> {
    let [year, month, day, hour, minute, chance] = leading_numbers(words.iter().copied())?;
    let time = moment([year, month, day, hour, minute])?;
    Some(Scheduled { time, chance, branch: words.get(6)?.to_string() })
}

fn objective(words: &[&str]) -> Option<SavedObjective> {
    let number = |index: usize| words.get(index).and_then(|word| word.parse().ok());
    Some(SavedObjective {
        at: hex(leading_numbers(words.iter().copied())?),
        // Points by the turn are written "a/b". They decide no rule, so they count as none.
        points: number(2).unwrap_or(0),
        // Only one title's numbering of nations is known, and in it the French are 1.
        holder: if number(3) == Some(1) { FRENCH } else { ALLIED },
    })
}

fn bridge(words: &[&str]) -> Option<Record> {
    let [x, y, axis] = leading_numbers::<u16, 3>(words.iter().copied())?;
    let side = Hexside::ALL[direction(axis.into())?];
    let has_no_strength = words.get(3) == Some(&"0");
    Some(if has_no_strength { Record::BrokenBridge } else { Record::Bridge(hex([x, y]), side) })
}

/// An arrival's record, with the lines that follow it: its counters, and its other entry hexes. It takes those lines
/// only if all of them are understood.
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

fn record_name(kind: u32) -> String {
    let about = match kind {
        ARRIVAL => " (a reinforcement of an unexpected shape)",
        RELEASE => " (a release of an unexpected shape)",
        OBJECTIVE => " (an objective of an unexpected shape)",
        BRIDGE => " (a bridge of an unexpected shape)",
        14 => " (probably field works)",
        15 => " (probably supply sources)",
        WITHDRAWAL => " (a withdrawal of an unexpected shape)",
        // On a damaged line, such a number may be a strength.
        100.. => return "a record numbered over 99".into(),
        _ => "",
    };
    format!("record {kind}{about}")
}
