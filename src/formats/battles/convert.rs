//! Builds a scenario from the game's own files.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveTime;
use serde_json::{Value, json};

use super::counters::{Entry, Matched, entries};
use super::map::Ground;
use super::oob::OrderOfBattle;
use super::pdt::Pdt;
use super::scn::Scn;
use crate::formats::{Refusal, limits, read_scenario};
use crate::game::{Assumption, Clock, Edge, FlagTable, Map, Source, Terrain};
use crate::geometry::{Hex, Hexside};

pub const FRENCH: &str = "french";
pub const ALLIED: &str = "allied";
/// A blank map reaches this far beyond the furthest counter.
const BLANK_MARGIN: i32 = 20;

/// What the files do not say, or the user knows better.
#[derive(Default)]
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
}

/// With no `ground`, the map is blank.
pub fn convert(
    scn: &Scn,
    oob: &OrderOfBattle,
    ground: Option<Ground>,
    pdt: Option<&Pdt>,
    options: &Options,
) -> Result<Import, Refusal> {
    let mut assumed =
        vec![Assumption::Movement, Assumption::Sight, Assumption::Stacking, Assumption::StackOrder];
    assumed.extend([Assumption::Weapon, Assumption::Range]);
    assumed.extend(ground.is_none().then_some(Assumption::Map));
    let Ground { mut map, places } = ground.unwrap_or_else(|| blank(scn));
    for &(hex, side) in &scn.bridges {
        [side, side.opposite()].into_iter().for_each(|side| map.add_edge(hex, side, Edge::Bridge));
    }
    let counters = match_counters(scn, oob, &map, options)?;
    let units = entries(&counters);
    let with_arrival =
        |arrival| counters.iter().zip(&units).filter(move |(counter, _)| counter.arrival == arrival);

    let mut notes = summary(scn, &counters);
    let (clock, guessed) = clock(scn, pdt, options);
    assumed.extend(guessed.is_some().then_some(Assumption::Clock));
    assumed.sort_unstable();
    notes.extend(guessed);
    let names: Vec<_> = assumed.iter().map(Assumption::to_string).collect();
    notes.push(format!(
        "Marked as assumed: {}. A finding that depends on one is a query until both sides confirm it.",
        names.join(", ")
    ));

    let arrivals = scn.arrivals.iter().enumerate().filter(|(_, arrival)| !arrival.counters.is_empty());
    let reinforcements = arrivals.map(|(index, arrival)| {
        let units: Vec<_> = with_arrival(Some(index)).map(|(_, unit)| unit).collect();
        let or_at: Vec<_> = arrival.or_at.iter().filter(|hex| map.contains(**hex)).collect();
        let time = arrival.time.format(Clock::FORMAT).to_string();
        json!({"id": format!("r{}", index + 1), "time": time, "at": arrival.at, "or_at": or_at, "units": units})
    });
    let objectives = scn.objectives.iter().filter(|(hex, ..)| map.contains(*hex)).map(|(hex, points, nation)| {
        // Only one title's numbering of nations is known, and in it the French are 1.
        json!({"at": hex, "points": (*points).min(limits::SETTING), "side": if *nation == 1 { FRENCH } else { ALLIED }})
    });
    let (header, heading) = (&scn.header, &scn.header.heading);
    let allies_first = options.allies_first.unwrap_or(heading.allies_to_move);
    if heading.turn > 1 && options.allies_first.is_none() {
        notes.push(
            "The side to move is taken to move first in each turn. If it does not, give --moves-first."
                .into(),
        );
    }
    let source = Source {
        title: heading.title.clone(),
        map: header.map.clone(),
        oob: header.oob.clone(),
        first_turn: heading.turn,
        header: Some(header.constants()),
    };
    let scenario = json!({
        "format": 1,
        "title": Some(&heading.title).filter(|title| !title.is_empty()),
        "source": source,
        "rulebook": options.rulebook,
        "sides": if allies_first { [ALLIED, FRENCH] } else { [FRENCH, ALLIED] },
        "to_play": if heading.allies_to_move { ALLIED } else { FRENCH },
        "play": if options.by_phases { "phases" } else { "turns" },
        "fog": !options.no_fog,
        "assumed": assumed,
        "clock": clock,
        "parameters": parameters(pdt, options),
        "flags": options.flags,
        "units": with_arrival(None).map(|(_, unit)| unit).collect::<Vec<_>>(),
        "reinforcements": reinforcements.collect::<Vec<_>>(),
        "releases": releases(scn, &counters, &units),
        "objectives": objectives.collect::<Vec<_>>(),
        "places": places,
        "map": map_entry(&map),
    });
    let mut text = String::new();
    lay_out(&scenario, 0, &mut text);
    read_scenario(&format!("{} as a scenario", scn.file), text.as_bytes())?;
    Ok(Import { scenario: text, notes })
}

fn blank(scn: &Scn) -> Ground {
    let counters =
        scn.counters.iter().map(|counter| counter.at).chain(scn.arrivals.iter().map(|arrival| arrival.at));
    let hexes: Vec<_> = counters.chain(scn.objectives.iter().map(|(hex, ..)| *hex)).collect();
    let length = |of: fn(&Hex) -> i32| {
        (hexes.iter().map(of).max().unwrap_or(0) + BLANK_MARGIN).min(limits::MAP_SIDE as i32) as u16
    };
    Ground { map: Map::blank(length(|hex| hex.x), length(|hex| hex.y)), places: Vec::new() }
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
    let (mut matched, mut refusal) = (Vec::new(), Refusal::default());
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
        let Some(leaf) = oob.0.get(&line.leaf) else {
            fault(format!("{} has no unit {:.40}", scn.header.oob, line.leaf));
            continue;
        };
        let mut french = options.french_allies.iter().map(String::as_str).chain([FRENCH]);
        let side =
            if french.any(|nation| nation.eq_ignore_ascii_case(&leaf.nation)) { FRENCH } else { ALLIED };
        matched.push(Matched { line, flags: line.flags(&options.flags), leaf, side, arrival });
    }
    refusal.or(matched)
}

fn summary(scn: &Scn, counters: &[Matched]) -> Vec<String> {
    let armies = [FRENCH, ALLIED].map(|side| {
        let army = || counters.iter().filter(|counter| counter.side == side);
        let nations: BTreeSet<_> = army().map(|counter| counter.leaf.nation.as_str()).collect();
        let arriving = army().filter(|counter| counter.arrival.is_some()).count();
        let nations = crate::formats::printable(&Vec::from_iter(nations).join(", "));
        format!(
            "Side {side} ({nations}): {} counters on the map, {arriving} to arrive.",
            army().count() - arriving
        )
    });
    let unread = scn.unread.iter().map(|(kind, lines)| {
        format!(
            "Left out: {} of record {kind}{}, which the arbiter cannot read.",
            lines.len(),
            super::inspect::guess(*kind)
        )
    });
    armies.into_iter().chain(unread).collect()
}

/// The clock, and a note if any of it is a guess.
fn clock(scn: &Scn, pdt: Option<&Pdt>, options: &Options) -> (Value, Option<String>) {
    let time = |given: Option<NaiveTime>, usual: &str| {
        given.map_or(usual.into(), |time| time.format("%H:%M").to_string())
    };
    let first_light = time(options.first_light.or(pdt.map(|pdt| pdt.first_light)), "05:00");
    let nightfall = time(options.nightfall.or(pdt.map(|pdt| pdt.nightfall)), "20:00");
    let day = options.day_minutes.or(pdt.map(|pdt| pdt.day_minutes)).unwrap_or(15);
    let night = options.night_minutes.or(pdt.map(|pdt| pdt.night_minutes)).unwrap_or(60);

    let lengths_known = pdt.is_some() || options.day_minutes.and(options.night_minutes).is_some();
    let note = (!lengths_known || options.first_light.and(options.nightfall).is_none()).then(|| {
        let source = if pdt.is_some() { "was read, but its layout is unverified" } else { "was not found" };
        format!(
            "{} {source}. Taken: first light {first_light}, nightfall {nightfall}, turns of {day} minutes \
             and {night} at \
             night. Give --first-light, --nightfall, --day-minutes and --night-minutes to settle them.",
            crate::formats::printable(&scn.header.pdt),
        )
    });
    let clock = json!({
        "start": scn.header.heading.time.format(Clock::FORMAT).to_string(),
        "first_light": first_light,
        "nightfall": nightfall,
        "day_minutes": day,
        "night_minutes": night,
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

fn releases(scn: &Scn, counters: &[Matched], units: &[Entry]) -> Vec<Value> {
    let entry = |release: &super::scn::ReleaseLine| {
        let within = |leaf: &str| {
            leaf.strip_prefix(&release.branch).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let freed =
            counters.iter().zip(units).filter(|(counter, unit)| unit.fixed && within(&counter.line.leaf));
        let ids: Vec<_> = freed.map(|(_, unit)| &unit.id).collect();
        let time = release.time.format(Clock::FORMAT).to_string();
        (!ids.is_empty() && release.chance > 0)
            .then(|| json!({"time": time, "chance": release.chance.min(100), "units": ids}))
    };
    scn.releases.iter().filter_map(entry).collect()
}

fn map_entry(map: &Map) -> Value {
    let mut terrain: BTreeMap<Terrain, Vec<Hex>> = BTreeMap::new();
    let mut elevation: BTreeMap<i32, Vec<Hex>> = BTreeMap::new();
    let mut edges: BTreeMap<Edge, Vec<Value>> = BTreeMap::new();
    for hex in map.hexes() {
        terrain.entry(map.terrain(hex)).or_default().push(hex);
        elevation.entry(map.elevation(hex)).or_default().push(hex);
        // Each hexside once, from the lesser of its hexes.
        for side in
            Hexside::ALL.into_iter().filter(|side| hex < hex.step(*side) || !map.contains(hex.step(*side)))
        {
            for edge in map.edges(hex, side).iter() {
                edges.entry(edge).or_default().push(json!([hex.x, hex.y, side.to_string()]));
            }
        }
    }
    terrain.remove(&Terrain::Clear);
    elevation.remove(&0);
    let mut entry = json!({"width": map.width(), "height": map.height(), "terrain": terrain, "elevation": elevation, "edges": edges});
    let unknown: Vec<_> = map.hexes().filter(|hex| map.is_unknown(*hex)).collect();
    if !unknown.is_empty() {
        entry["unknown"] = json!(unknown);
    }
    entry
}

/// JSON that a person can edit: a line for each unit, and one for each list of hexes.
fn lay_out(value: &Value, depth: usize, text: &mut String) {
    let is_roomy = |value: &Value| {
        value
            .as_array()
            .is_some_and(|list| list.first().is_some_and(|item| item.is_object() || item.is_array()))
    };
    let (brackets, items): (_, Vec<_>) = match value {
        Value::Object(fields)
            if depth == 0 || fields.values().any(|field| field.is_object() || is_roomy(field)) =>
        {
            (['{', '}'], fields.iter().map(|(name, field)| (format!("{}: ", json!(name)), field)).collect())
        }
        Value::Array(list) if list.first().is_some_and(Value::is_object) => {
            (['[', ']'], list.iter().map(|item| (String::new(), item)).collect())
        }
        _ => return text.push_str(&value.to_string()),
    };
    text.push(brackets[0]);
    for (index, (label, item)) in items.into_iter().enumerate() {
        *text += &format!("{}\n{}{label}", if index == 0 { "" } else { "," }, "  ".repeat(depth + 1));
        lay_out(item, depth + 1, text);
    }
    *text += &format!("\n{}{}", "  ".repeat(depth), brackets[1]);
}
