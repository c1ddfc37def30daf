//! `.scn`, and `.btl` if it is laid out alike: the clock, the counters, and what is scheduled.

use std::collections::BTreeMap;

use chrono::{NaiveDate, NaiveDateTime};

use super::flags::Flags;
use super::heading::{Clocked, title_and_clock};
use super::lines::Lines;
use crate::formats::{Refusal, limits};
use crate::geometry::{Facing, Hex, Hexside};

pub struct Scn {
    pub file: String,
    pub header: Header,
    pub counters: Vec<CounterLine>,
    pub arrivals: Vec<Arrival>,
    pub releases: Vec<ReleaseLine>,
    /// With its points and the nation that holds it.
    pub objectives: Vec<(Hex, u32, u32)>,
    /// With one end of its axis.
    pub bridges: Vec<(Hex, Hexside)>,
    /// The lines of the records that were not understood, by their kind.
    pub unread: BTreeMap<u32, Vec<usize>>,
}

pub struct Header {
    pub heading: Clocked,
    pub map: String,
    pub oob: String,
    pub pdt: String,
}

pub struct CounterLine {
    pub line: usize,
    /// Its leaf in the order of battle. Detachments repeat it.
    pub leaf: String,
    pub facing: Facing,
    pub strength: u32,
    pub fatigue: u32,
    pub flags: Flags,
    pub at: Hex,
}

impl CounterLine {
    /// From 0 to 9.
    pub fn fatigue_level(&self) -> u8 {
        (self.fatigue / 100).min(9) as u8
    }
}

pub struct Arrival {
    pub time: NaiveDateTime,
    pub at: Hex,
    pub or_at: Vec<Hex>,
    pub counters: Vec<CounterLine>,
}

pub struct ReleaseLine {
    pub time: NaiveDateTime,
    pub chance: u32,
    /// A leaf or a whole formation.
    pub branch: String,
}

pub fn read_scn(file: &str, bytes: &[u8]) -> Result<Scn, Refusal> {
    let mut lines = Lines::new(file, bytes)?;
    let read = header(&mut lines).and_then(|header| {
        let (counters, arrivals, releases, objectives, bridges, unread) = Default::default();
        let mut scn =
            Scn { file: file.into(), header, counters, arrivals, releases, objectives, bridges, unread };
        records(&mut lines, &mut scn).map(|()| scn)
    });
    lines.finish(read)
}

fn header(lines: &mut Lines) -> Option<Header> {
    lines.numbers::<u32, 1>("the version of a scenario")?;
    let heading = title_and_clock(lines)?;
    let mut line = |what| Some(lines.expect(what)?.trim().to_owned());
    for _ in 0..3 {
        line("the victory levels")?;
    }
    let (map, oob, pdt) =
        (line("the map's name")?, line("the order of battle's name")?, line("the parameter file's name")?);
    for _ in 0..4 {
        line("the end of the header")?;
    }
    Some(Header { heading, map, oob, pdt })
}

fn records(lines: &mut Lines, scn: &mut Scn) -> Option<()> {
    loop {
        let line = lines.expect("the 0 that closes the list of counters")?;
        let words: Vec<_> = line.split_whitespace().collect();
        // What is indented belongs to the record above: one that was at fault, or of an unknown kind.
        if words.is_empty() || line.starts_with([' ', '\t']) {
            continue;
        }
        match lines.parse(&words, "a record's number") {
            Some([0]) => return Some(()),
            Some([kind]) => record(lines, scn, kind, &words[1..]),
            None => None,
        };
        if scn.counters.len() + scn.arrivals.len() + scn.releases.len() + scn.unread.len() > limits::UNITS {
            return lines.fault(format!("this is over the limit of {} records", limits::UNITS));
        }
    }
}

fn record(lines: &mut Lines, scn: &mut Scn, kind: u32, words: &[&str]) -> Option<()> {
    match kind {
        1 => {
            let [x, y] = lines.parse(words.get(7..).unwrap_or_default(), "a counter's nine fields")?;
            scn.counters.push(counter(lines, words, hex(x, y))?);
        }
        2 => scn.arrivals.push(arrival(lines, words)?),
        4 => {
            let [year, month, day, hour, minute, chance] =
                lines.parse(words, "a release's date, time and chance")?;
            let branch = words
                .get(6)
                .map(ToString::to_string)
                .or_else(|| lines.fault("this release names no unit"))?;
            scn.releases.push(ReleaseLine {
                time: moment(lines, [year, month, day, hour, minute])?,
                chance,
                branch,
            });
        }
        7 => {
            let [x, y] = lines.parse(words, "an objective's hex")?;
            // Points by the turn are written "a/b". They decide no rule, so they count as none.
            let number = |index: usize| words.get(index).and_then(|word| word.parse().ok());
            scn.objectives.push((hex(x, y), number(2).unwrap_or(0), number(3).unwrap_or(u32::MAX)));
        }
        11 => {
            let [x, y, axis] = lines.parse::<u16, 3>(words, "a bridge's hex and axis")?;
            let side = Hexside::ALL[direction(lines, axis.into())?];
            // A strength of 0 is a broken bridge.
            scn.bridges.extend((words.get(3) != Some(&"0")).then_some((hex(x, y), side)));
        }
        _ => scn.unread.entry(kind).or_default().push(lines.number),
    }
    Some(())
}

fn arrival(lines: &mut Lines, words: &[&str]) -> Option<Arrival> {
    let [year, month, day, hour, minute, _chance, _, x, y, count] =
        lines.parse::<u16, 10>(words, "a reinforcement's ten fields")?;
    let (time, at) = (moment(lines, [year, month, day, hour, minute].map(u32::from))?, hex(x, y));
    let mut counters = Vec::new();
    for _ in 0..count {
        let line = lines.expect("the rest of a reinforcement")?;
        counters.push(counter(lines, &line.split_whitespace().collect::<Vec<_>>(), at)?);
    }
    let [others] = lines.numbers::<u8, 1>("the number of other entry hexes")?;
    let or_at = (0..others)
        .map(|_| lines.numbers("another entry hex").map(|[x, y]| hex(x, y)))
        .collect::<Option<_>>()?;
    Some(Arrival { time, at, or_at, counters })
}

fn counter(lines: &mut Lines, words: &[&str], at: Hex) -> Option<CounterLine> {
    let fields = words.get(1..).unwrap_or_default();
    let [facing, _slot, strength, fatigue, _spent, flags] =
        lines.parse::<i64, 6>(fields, "a counter's facing, strength and flags")?;
    let facing = Facing::ALL[direction(lines, facing)?];
    let Some((strength, fatigue)) =
        u32::try_from(strength).ok().filter(|n| *n <= limits::STRENGTH).zip(u32::try_from(fatigue).ok())
    else {
        return lines.fault(format!("strength {strength} and fatigue {fatigue} make no sense"));
    };
    // The top bit may be written signed or unsigned.
    Some(CounterLine {
        line: lines.number,
        leaf: words[0].into(),
        facing,
        strength,
        fatigue,
        flags: Flags(flags as u32),
        at,
    })
}

fn direction(lines: &mut Lines, bit: i64) -> Option<usize> {
    (0..6)
        .find(|index| bit == 1 << index)
        .or_else(|| lines.fault(format!("a direction is 1, 2, 4, 8, 16 or 32, not {bit}")))
}

fn hex(x: u16, y: u16) -> Hex {
    Hex::new(x.into(), y.into())
}

pub(super) fn moment(lines: &mut Lines, [year, month, day, hour, minute]: [u32; 5]) -> Option<NaiveDateTime> {
    let date = (1..=9999).contains(&year).then(|| NaiveDate::from_ymd_opt(year as i32, month, day)).flatten();
    date.and_then(|date| date.and_hms_opt(hour, minute, 0))
        .or_else(|| lines.fault(format!("{year}-{month}-{day} {hour}:{minute:02} is not a date and time")))
}
