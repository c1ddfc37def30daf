//! Builds a scenario from the game's own files.

use std::collections::BTreeSet;

use chrono::NaiveTime;
use serde_json::{Value, json};

use super::counters::{Matched, UnitEntry, entries};
use super::layout::scenario_text;
use super::map::WholeMap;
use super::oob::OrderOfBattle;
use super::pdt::Pdt;
use super::scn::{Scheduled, Scn};
use super::sides::{ALLIED, FRENCH};
use crate::geometry::Hex;
use crate::hexgame::files::read_scenario;
use crate::hexgame::model::{Arm, Assumption, Clock, Edge, FlagTable, Map, Scenario, Source};
use crate::input::{Extension, Refusal, limits, printable};

/// A blank map reaches this far beyond the furthest counter.
const BLANK_MARGIN: i32 = 20;

/// No file of the game says these for certain.
const ALWAYS_GUESSED: [Assumption; 6] = [
    Assumption::Movement,
    Assumption::Sight,
    Assumption::Stacking,
    Assumption::StackOrder,
    Assumption::Weapon,
    Assumption::Range,
];

const ORDER_GUESSED: &str = "The side to move is taken to open each turn, until a save shows otherwise. \
                             Give --moves-first to settle it.";

/// What the files do not say, or the user knows better.
#[derive(Clone, Default)]
pub struct Options {
    pub rulebook: String,
    pub by_phases: bool,
    pub no_fog: bool,
    /// A missing map draws no warning.
    pub expects_no_map: bool,
    /// Whether each turn opens with the Allies. A save made in mid-battle does not say.
    pub allies_first: Option<bool>,
    pub first_light: Option<NaiveTime>,
    pub nightfall: Option<NaiveTime>,
    pub day_minutes: Option<u32>,
    pub night_minutes: Option<u32>,
    /// Nations of the order of battle that fight for the French.
    pub french_allies: Vec<String>,
    /// A dotted path into the scenario's `parameters`, and its value.
    pub parameters: Vec<(String, Value)>,
    pub flags: FlagTable,
}

pub struct Import {
    pub scenario: String,
    /// What was guessed or left out, for the person importing.
    pub notes: Vec<String>,
    /// The same scenario, as it is read.
    pub read: Scenario,
}

/// With no `ground`, the map is blank.
pub fn convert(
    scn: &Scn,
    oob: &OrderOfBattle,
    ground: Option<WholeMap>,
    pdt: Option<&Pdt>,
    options: &Options,
) -> Result<Import, Refusal> {
    let mut assumed = Vec::from(ALWAYS_GUESSED);
    if ground.is_none() {
        assumed.push(Assumption::Map);
    }
    let mut ground = ground.unwrap_or_else(|| blank(scn));
    for &(hex, side) in &scn.bridges {
        ground.map.add_edge(hex, side, Edge::Bridge);
        ground.map.add_edge(hex, side.opposite(), Edge::Bridge);
    }
    let mut counters = match_counters(scn, oob, &ground.map, options)?;
    let captured = settle_captures(&mut counters);

    let mut notes = summary(&counters);
    if captured > 0 {
        notes.push(format!("Left out: {captured} of the counters, taken to be captured."));
    }
    notes.extend(not_understood(scn, oob, &ground, pdt));
    let allies_first = options.allies_first.or_else(|| allies_open(scn, &counters));
    if allies_first.is_none() {
        assumed.push(Assumption::TurnOrder);
        notes.push(ORDER_GUESSED.into());
    }
    let allies_first = allies_first.unwrap_or(scn.header.heading.allies_to_move());
    let (clock, clock_note) = clock(scn, pdt, options);
    if let Some(note) = clock_note {
        assumed.push(Assumption::Clock);
        notes.push(note);
    }
    assumed.sort_unstable();
    notes.push(assumed_in_words(&assumed));

    let mut scenario = position_fields(scn, &counters, &ground, options);
    scenario["sides"] = json!(if allies_first { [ALLIED, FRENCH] } else { [FRENCH, ALLIED] });
    scenario["assumed"] = json!(assumed);
    scenario["clock"] = clock;
    scenario["parameters"] = parameters(pdt, options);
    for (name, value) in pdt.map_or(Vec::new(), Pdt::sight) {
        scenario[name] = value;
    }
    let Some(text) = scenario_text(&scenario, &ground.map) else {
        let most = limits::FILE_BYTES >> 20;
        let cause = format!("this map has too much on it: as a scenario it is over the limit of {most} MiB");
        return Err(Refusal::of(&scn.header.map, "", cause));
    };
    let read = read_scenario(&format!("{} as a scenario", scn.file), text.as_bytes())?;
    Ok(Import { scenario: text, notes, read })
}

/// A note for each thing that one of the readers passed over.
fn not_understood(scn: &Scn, oob: &OrderOfBattle, ground: &WholeMap, pdt: Option<&Pdt>) -> Vec<String> {
    let files = [
        (&scn.file, scn.gaps()),
        (&scn.header.oob, oob.gaps()),
        (&scn.header.map, ground.gaps.clone()),
        (&scn.header.pdt, pdt.map_or(Vec::new(), |pdt| pdt.gaps.clone())),
    ];
    let mut notes = Vec::new();
    for (file, gaps) in files {
        notes.extend(gaps.iter().map(|gap| printable(&format!("Not understood in {file}: {gap}."))));
    }
    notes
}

/// It leaves out the clock, which has a note of its own.
fn assumed_in_words(assumed: &[Assumption]) -> String {
    let names: Vec<_> =
        assumed.iter().filter(|value| **value != Assumption::Clock).map(Assumption::to_string).collect();
    format!(
        "Marked as assumed: {}. A finding that one could undo is a query until both sides confirm it.",
        names.join(", ")
    )
}

/// The fields of the scenario that need no guess. The rest are null, which keeps their place in the file.
fn position_fields(scn: &Scn, counters: &[Matched], ground: &WholeMap, options: &Options) -> Value {
    let (header, heading, map) = (&scn.header, &scn.header.heading, &ground.map);
    let units = entries(counters);
    let units_of = |arrival: Option<usize>| -> Vec<_> {
        let arriving = counters.iter().zip(&units).filter(|(counter, _)| counter.arrival == arrival);
        arriving.map(|(_, unit)| unit).collect()
    };
    let arrivals = scn.arrivals.iter().enumerate().filter(|(_, arrival)| !arrival.counters.is_empty());
    let reinforcements = arrivals.map(|(index, arrival)| {
        let or_at: Vec<_> = arrival.or_at.iter().filter(|hex| map.contains(**hex)).collect();
        let time = arrival.time.format(Clock::FORMAT).to_string();
        let (id, units) = (format!("r{}", index + 1), units_of(Some(index)));
        json!({"id": id, "time": time, "at": arrival.at, "or_at": or_at, "units": units})
    });
    let objectives = scn.objectives.iter().filter(|objective| map.contains(objective.at));
    let objectives = objectives.map(|objective| {
        json!({"at": objective.at, "points": objective.points.min(limits::SETTING), "side": objective.holder})
    });
    let source = Source {
        title: heading.title.clone(),
        map: header.map.clone(),
        oob: header.oob.clone(),
        first_turn: heading.turn,
        header: Some(header.constants()),
    };
    json!({
        "format": 1,
        "title": (!heading.title.is_empty()).then_some(&heading.title),
        "source": source,
        "rulebook": options.rulebook,
        "sides": null,
        "to_play": heading.side_to_move,
        "play": if options.by_phases { "phases" } else { "turns" },
        "fog": !options.no_fog,
        "assumed": null,
        "clock": null,
        "parameters": null,
        "flags": options.flags,
        "units": units_of(None),
        "reinforcements": reinforcements.collect::<Vec<_>>(),
        "releases": scheduled(&scn.releases, counters, &units, |unit| unit.fixed),
        "withdrawals": scheduled(&scn.withdrawals, counters, &units, |_| true),
        "objectives": objectives.collect::<Vec<_>>(),
        "places": ground.places,
    })
}

fn blank(scn: &Scn) -> WholeMap {
    let counters =
        scn.counters.iter().map(|counter| counter.at).chain(scn.arrivals.iter().map(|arrival| arrival.at));
    let hexes: Vec<_> = counters.chain(scn.objectives.iter().map(|objective| objective.at)).collect();
    let length = |of: fn(&Hex) -> i32| {
        (hexes.iter().map(of).max().unwrap_or(0) + BLANK_MARGIN).min(limits::MAP_SIDE as i32) as u16
    };
    WholeMap {
        map: Map::blank(length(|hex| hex.x), length(|hex| hex.y)),
        places: Vec::new(),
        gaps: Vec::new(),
    }
}

fn match_counters<'a>(
    scn: &'a Scn,
    oob: &'a OrderOfBattle,
    map: &Map,
    options: &'a Options,
) -> Result<Vec<Matched<'a>>, Refusal> {
    let arriving = scn
        .arrivals
        .iter()
        .enumerate()
        .flat_map(|(index, arrival)| arrival.counters.iter().map(move |line| (line, Some(index))));
    let mut matched = Vec::new();
    let mut refusal = Refusal::default();
    for (line, arrival) in scn.counters.iter().map(|line| (line, None)).chain(arriving) {
        let mut fault = |cause| refusal.add(&scn.file, format!("line {}", line.line), cause);
        if !map.contains(line.at) {
            fault(format!(
                "{} is off {}, which is {} by {} hexes",
                line.at,
                scn.header.map,
                map.width(),
                map.height()
            ));
        }
        let Some(leaf) = oob.leaves.get(&line.leaf) else {
            fault(format!("{} has no unit {:.40}", scn.header.oob, line.leaf));
            continue;
        };
        let mut french = options.french_allies.iter().map(String::as_str).chain([FRENCH]);
        let side =
            if french.any(|nation| nation.eq_ignore_ascii_case(&leaf.nation)) { FRENCH } else { ALLIED };
        matched.push(Matched {
            line,
            flags: line.flags(&options.flags),
            leaf,
            side,
            arrival,
            is_prize: false,
        });
    }
    refusal.or(matched)
}

/// Whether the Allies open each turn, if the position shows it. A scenario opens with the side to move. In a save of
/// turn 1, a side that has spent points has already moved.
fn allies_open(scn: &Scn, counters: &[Matched]) -> Option<bool> {
    let heading = &scn.header.heading;
    let waiting = if heading.allies_to_move() { FRENCH } else { ALLIED };
    if heading.turn > 1 {
        None
    } else if counters.iter().any(|counter| counter.side == waiting && counter.line.has_spent_points) {
        Some(!heading.allies_to_move())
    } else {
        (Extension::of(&scn.file) == Extension::Scenario).then_some(heading.allies_to_move())
    }
}

/// As in play, a captured wagon changes sides, and guns and leaders leave the game. Gives how many left.
fn settle_captures(counters: &mut Vec<Matched>) -> usize {
    let holds_ground = |counter: &&Matched| {
        counter.arrival.is_none() && matches!(counter.arm(), Arm::Infantry | Arm::Cavalry)
    };
    let held: BTreeSet<_> =
        counters.iter().filter(holds_ground).map(|counter| (counter.line.at, counter.side)).collect();
    let before = counters.len();
    counters.retain_mut(|counter| {
        let enemy = if counter.side == FRENCH { ALLIED } else { FRENCH };
        let is_held_by = |side| counter.arrival.is_none() && held.contains(&(counter.line.at, side));
        let is_flagged =
            matches!(counter.arm(), Arm::Artillery | Arm::Wagon) && counter.flags.captured() == Some(true);
        let is_among_enemies = is_held_by(enemy) && !is_held_by(counter.side);
        let is_taken = is_flagged || is_among_enemies;
        if is_taken && counter.arm() == Arm::Wagon {
            counter.side = enemy;
            counter.is_prize = true;
        }
        !is_taken || counter.is_prize
    });
    before - counters.len()
}

fn summary(counters: &[Matched]) -> Vec<String> {
    let armies = [FRENCH, ALLIED].map(|side| {
        let army = || counters.iter().filter(|counter| counter.side == side);
        let nations: BTreeSet<_> = army().map(|counter| counter.leaf.nation.as_str()).collect();
        let arriving = army().filter(|counter| counter.arrival.is_some()).count();
        let nations = printable(&Vec::from_iter(nations).join(", "));
        format!(
            "Side {side} ({nations}): {} counters on the map, {arriving} to arrive.",
            army().count() - arriving
        )
    });
    armies.into()
}

/// The clock, and a note if any of it is a guess.
fn clock(scn: &Scn, pdt: Option<&Pdt>, options: &Options) -> (Value, Option<String>) {
    let time = |given: Option<NaiveTime>, usual: &str| {
        given.map_or(usual.into(), |time| time.format("%H:%M").to_string())
    };
    let first_light = time(options.first_light.or(pdt.map(|pdt| pdt.first_light)), "05:00");
    let nightfall = time(options.nightfall.or(pdt.map(Pdt::nightfall)), "20:00");
    let lengths = pdt.and_then(|pdt| pdt.turn_minutes);
    let day = options.day_minutes.or(lengths.map(|[day, _]| day)).unwrap_or(15);
    let night = options.night_minutes.or(lengths.map(|[_, night]| night)).unwrap_or(60);

    let are_lengths_known =
        lengths.is_some() || (options.day_minutes.is_some() && options.night_minutes.is_some());
    let are_hours_given = options.first_light.is_some() && options.nightfall.is_some();
    let note = (!are_lengths_known || !are_hours_given).then(|| {
        let source = if pdt.is_some() { "was read, but its layout is unverified" } else { "was not found" };
        format!(
            "{} {source}. Taken: first light {first_light}, nightfall {nightfall}, turns of {day} minutes \
             and {night} at \
             night. That is only a first guess: the saves of a game tell the arbiter its hours.",
            if scn.header.pdt.is_empty() { "The parameter file" } else { &scn.header.pdt },
        )
    });
    let clock = json!({
        "start": scn.header.heading.time.format(Clock::FORMAT).to_string(),
        "first_light": first_light,
        "nightfall": nightfall,
        "day_minutes": day,
        "night_minutes": night,
        "first_turn": scn.header.heading.turn.max(1),
        "turns": scn.header.heading.last_turn.saturating_add(1).saturating_sub(scn.header.heading.turn),
    });
    (clock, note)
}

fn parameters(pdt: Option<&Pdt>, options: &Options) -> Value {
    let mut parameters = pdt.map_or(json!({}), Pdt::parameters);
    for (path, value) in &options.parameters {
        let slot = path.split('.').fold(&mut parameters, |slot, step| {
            if !slot.is_object() {
                *slot = json!({});
            }
            &mut slot[step]
        });
        slot.clone_from(value);
    }
    parameters
}

/// Each release or withdrawal, with the ids of its units that it `applies` to.
fn scheduled(
    lines: &[Scheduled],
    counters: &[Matched],
    units: &[UnitEntry],
    applies: fn(&UnitEntry) -> bool,
) -> Vec<Value> {
    let entry = |release: &Scheduled| {
        let within = |leaf: &str| {
            leaf.strip_prefix(&release.branch).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let freed =
            counters.iter().zip(units).filter(|(counter, unit)| applies(unit) && within(&counter.line.leaf));
        let ids: Vec<_> = freed.map(|(_, unit)| &unit.id).collect();
        let time = release.time.format(Clock::FORMAT).to_string();
        (!ids.is_empty() && release.chance > 0)
            .then(|| json!({"time": time, "chance": release.chance.min(100), "units": ids}))
    };
    lines.iter().filter_map(entry).collect()
}
