//! Says what was understood of one of the game's files, and what was not.
//!
//! It names no counter's hex or strength, so a player may read it in mid-battle and show it to anyone.

use std::collections::{BTreeMap, BTreeSet};

use super::heading::Clocked;
use super::oob::Kind as Leaf;
use super::{MapFile, read_map, read_oob, read_pdt, read_scn};
use crate::formats::{Contents, Kind, Refusal, listed, printable};
use crate::game::FlagTable;

#[derive(Default)]
pub struct Inspection {
    pub what: &'static str,
    pub understood: Vec<String>,
    pub not_understood: Vec<String>,
}

/// `None` for a file that is not one of the game's.
pub fn inspect(contents: &Contents) -> Option<Inspection> {
    let mut found =
        Inspection { understood: contents.heading().iter().map(heading).collect(), ..Inspection::default() };
    let is = |extension| contents.has_extension(&[extension]);
    let (what, read): (_, fn(&Contents, &mut Inspection) -> _) = match contents.kind {
        Kind::MailedSave | Kind::EncryptedSave => ("a save for play by email", mailed),
        _ if contents.kind == Kind::Save || is("btl") || is("scn") => ("a scenario or a save", save),
        _ if is("oob") => ("an order of battle", order_of_battle),
        _ if is("map") => ("a map", map),
        _ if is("pdt") => ("a title's parameters", parameters),
        _ => return None,
    };
    if let Err(refusal) = read(contents, &mut found) {
        let place = |place: String| if place.is_empty() { place } else { place + ": " };
        found
            .not_understood
            .extend(refusal.faults.into_iter().map(|fault| place(fault.place) + &fault.cause));
    }
    Some(Inspection { what, ..found })
}

pub(super) fn guess(record: u32) -> &'static str {
    match record {
        14 => " (probably field works)",
        15 => " (probably supply sources)",
        17 => " (probably withdrawals)",
        _ => "",
    }
}

fn heading(heading: &Clocked) -> String {
    let (side, time) =
        (if heading.allies_to_move { "Allied" } else { "French" }, heading.time.format("%H:%M on %-d %B %Y"));
    format!("\"{}\", turn {} of {}, {time}, {side} to move", heading.title, heading.turn, heading.last_turn)
}

fn mailed(_: &Contents, found: &mut Inspection) -> Result<(), Refusal> {
    let part = if found.understood.is_empty() { "any of it" } else { "all after its heading" };
    found
        .not_understood
        .push(format!("{part}: the arbiter passes such a file on unread, and never decrypts it"));
    Ok(())
}

fn save(contents: &Contents, found: &mut Inspection) -> Result<(), Refusal> {
    let scn = read_scn(&contents.name, &contents.bytes)?;
    let arriving = || scn.arrivals.iter().flat_map(|arrival| &arrival.counters);
    let counters = || scn.counters.iter().chain(arriving());
    let units: BTreeSet<_> = counters().map(|counter| &counter.leaf).collect();
    found.understood.extend([
        printable(&format!(
            "its other files: {}",
            listed([&scn.header.map, &scn.header.oob, &scn.header.pdt])
        )),
        format!(
            "counters: {} on the map and {} to arrive, of {} units",
            scn.counters.len(),
            arriving().count(),
            units.len()
        ),
        format!(
            "releases: {}; objectives: {}; bridges: {}",
            scn.releases.len(),
            scn.objectives.len(),
            scn.bridges.len()
        ),
    ]);
    let table = &FlagTable::default();
    for (bit, meaning) in &table.0 {
        let count = counters().filter(|counter| counter.flags(table).has(*meaning)).count();
        found
            .understood
            .extend((count > 0).then(|| format!("flag {} ({meaning}): on {count} of the counters", bit)));
    }
    let mut undecoded: BTreeMap<u8, Vec<usize>> = BTreeMap::new();
    for counter in counters() {
        counter.flags(table).undecoded().for_each(|bit| undecoded.entry(bit).or_default().push(counter.line));
    }
    let flags = undecoded.iter().map(|(bit, lines)| {
        format!("flag {bit}: on {} of the counters, first at line {}", lines.len(), lines[0])
    });
    let records = scn.unread.iter().map(|(kind, lines)| {
        format!("record {kind}{}: {} of them, first at line {}", guess(*kind), lines.len(), lines[0])
    });
    found.not_understood.extend(flags.chain(records));
    found.not_understood.push(
        "lines 4, 5 and 10 to 13, the points that counters have spent, and all after the records".into(),
    );
    Ok(())
}

fn order_of_battle(contents: &Contents, found: &mut Inspection) -> Result<(), Refusal> {
    let leaves = read_oob(&contents.name, &contents.bytes)?.0;
    let nations: BTreeSet<_> = leaves.values().map(|leaf| printable(&leaf.nation)).collect();
    found.understood.push(format!("{} leaders, units and wagons, of {}", leaves.len(), listed(nations)));
    let letter = |kind: Leaf| {
        if let (Leaf::Troops(letter), None) = (kind, kind.arm_and_class()) { Some(letter) } else { None }
    };
    let unknown: BTreeSet<_> = leaves.values().filter_map(|leaf| letter(leaf.kind)).collect();
    found.not_understood.extend(
        unknown.iter().map(|letter| printable(&format!("the unit type {letter}, taken as line infantry"))),
    );
    found.not_understood.push("weapons and quality".into());
    Ok(())
}

fn map(contents: &Contents, found: &mut Inspection) -> Result<(), Refusal> {
    found.understood.push(match read_map(&contents.name, &contents.bytes)? {
        MapFile::Whole(ground) => format!(
            "{} by {} hexes, with {} place names",
            ground.map.width(),
            ground.map.height(),
            ground.places.len()
        ),
        MapFile::Part { parent, corner, width, height } => {
            printable(&format!("{width} by {height} hexes of {parent}, from {corner}"))
        }
    });
    Ok(())
}

fn parameters(contents: &Contents, found: &mut Inspection) -> Result<(), Refusal> {
    let pdt = read_pdt(&contents.name, &contents.bytes)?;
    let [infantry, cavalry, artillery, wagons] = pdt.allowances;
    found.understood.extend([
        format!(
            "first light at {}, and night from {}",
            pdt.first_light.format("%H:%M"),
            pdt.nightfall.format("%H:%M")
        ),
        format!("turns of {} minutes, and {} at night", pdt.day_minutes, pdt.night_minutes),
        format!("allowances: infantry {infantry}, cavalry {cavalry}, artillery {artillery}, wagons {wagons}"),
    ]);
    let list = if pdt.costs.is_some() { &mut found.understood } else { &mut found.not_understood };
    list.push("the costs of terrain, hexsides and slopes".into());
    found.not_understood.push("stacking, command, fatigue, weapons and weather".into());
    Ok(())
}
