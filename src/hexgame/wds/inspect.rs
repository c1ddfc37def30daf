//! Says what was understood of one of the game's files, and what was not.
//!
//! It holds no unit's place, name, id or strength and no password, so a player may read it in mid-battle
//! and show it to anyone. It counts no counters, since he could take away his own and know the enemy's.

use std::collections::BTreeSet;

use super::oob::LeafKind;
use super::{MapFile, Scn, heading_of, read_map, read_oob, read_pdt, read_save};
use crate::hexgame::model::{FlagTable, Rest, SaveHeading, SavePart};
use crate::input::{Contents, Extension, Kind, Refusal, listed, printable};
use crate::ruling::time_in_words;

#[derive(Default)]
pub struct Inspection {
    pub what: &'static str,
    pub understood: Vec<String>,
    pub not_understood: Vec<String>,
}

/// `None` for a file that is not one of the game's.
pub fn inspect(contents: &Contents) -> Option<Inspection> {
    let extension = contents.extension();
    let (what, read): (_, fn(&Contents, &mut Inspection) -> _) = match contents.kind {
        Kind::MailedSave => ("a save for play by email, with encryption off", save),
        Kind::EncryptedSave => ("a save for play by email, in which no counter can be read", encrypted),
        _ if extension == Extension::Parameters => ("a title's parameters", parameters),
        _ if contents.kind == Kind::Save || extension.is_position() => ("a scenario or a save", save),
        _ if extension == Extension::OrderOfBattle => ("an order of battle", order_of_battle),
        _ if extension == Extension::Map => ("a map", map),
        _ => return None,
    };
    let mut found = Inspection { what, ..Inspection::default() };
    if let Err(refusal) = read(contents, &mut found) {
        found.not_understood.extend(faults(refusal));
    }
    Some(found)
}

fn faults(refusal: Refusal) -> impl Iterator<Item = String> {
    let place = |place: String| if place.is_empty() { place } else { place + ": " };
    refusal.faults.into_iter().map(move |fault| place(fault.place) + &fault.cause)
}

fn heading(heading: &SaveHeading) -> String {
    let SaveHeading { title, turn, last_turn, phase, .. } = heading;
    let side = if heading.allies_to_move() { "Allied" } else { "French" };
    let time = time_in_words(heading.time);
    let version = heading.version.map_or("no version".into(), |version| format!("version {version}"));
    format!("\"{title}\", turn {turn} of {last_turn}, {time}, {side} to move, phase {phase}, {version}")
}

fn encrypted(contents: &Contents, found: &mut Inspection) -> Result<(), Refusal> {
    found.understood.extend(heading_of(contents).as_ref().map(heading));
    let part = if found.understood.is_empty() { "any of it" } else { "all after its heading" };
    found.not_understood.push(format!(
        "{part}: the arbiter passes an encrypted save on unjudged, and never decrypts it. To have turns \
         judged, turn off Settings, PBEM Encryption in the game"
    ));
    Ok(())
}

fn save(contents: &Contents, found: &mut Inspection) -> Result<(), Refusal> {
    let file = read_save(&contents.name, &contents.bytes)?;
    part(file.first, if matches!(file.rest, Rest::Absent) { "" } else { "first part: " }, found);
    match file.rest {
        Rest::Absent => {}
        Rest::Replay => {
            found.not_understood.push("second part: it holds no position, and may be the replay".into())
        }
        Rest::Undated(_) => {
            found.not_understood.push("second part: it has counters or a title, but no clock".into())
        }
        Rest::Position(second) => part(*second, "second part: ", found),
    }
    found.not_understood.push("the meaning of the header's numbers, and all after the records".into());
    Ok(())
}

fn part(part: SavePart<Scn>, label: &str, found: &mut Inspection) {
    let mut own =
        Inspection { understood: part.heading.iter().map(heading).collect(), ..Inspection::default() };
    match part.position {
        Ok(scn) => position(&scn, &mut own),
        Err(refusal) => own.not_understood.extend(faults(refusal)),
    }
    found.understood.extend(own.understood.iter().map(|line| format!("{label}{line}")));
    found.not_understood.extend(own.not_understood.iter().map(|line| format!("{label}{line}")));
}

fn position(scn: &Scn, found: &mut Inspection) {
    let arriving = scn.arrivals.iter().flat_map(|arrival| &arrival.counters);
    let files =
        [&scn.header.map, &scn.header.oob, &scn.header.pdt].into_iter().filter(|name| !name.is_empty());
    found.understood.extend([
        format!("its other files: {:.300}", listed(files)),
        "every counter".into(),
        format!("objectives: {}; bridges: {}", scn.objectives.len(), scn.bridges.len()),
    ]);
    let table = FlagTable::default();
    let bits: BTreeSet<_> =
        scn.counters.iter().chain(arriving).flat_map(|counter| counter.flags(&table).set()).collect();
    let unknown = bits.into_iter().filter(|bit| !table.0.contains_key(bit));
    found.not_understood.extend(unknown.map(|bit| format!("flag {bit}")));
    found.not_understood.extend(scn.gaps());
}

fn order_of_battle(contents: &Contents, found: &mut Inspection) -> Result<(), Refusal> {
    let oob = read_oob(&contents.name, &contents.bytes)?;
    // On a line that was not understood, the nation's place may hold part of a name.
    let known = || oob.leaves.values().filter(|leaf| leaf.kind != LeafKind::Unknown);
    let nations: BTreeSet<_> = known().map(|leaf| printable(&leaf.nation)).collect();
    found.understood.push(format!("{} leaders, units and wagons, of {}", known().count(), listed(nations)));
    found.not_understood.extend(oob.gaps());
    found.not_understood.push("weapons and quality".into());
    Ok(())
}

fn map(contents: &Contents, found: &mut Inspection) -> Result<(), Refusal> {
    match read_map(&contents.name, &contents.bytes)? {
        MapFile::Whole(ground) => {
            found.understood.push(format!(
                "{} by {} hexes, with {} place names",
                ground.map.width(),
                ground.map.height(),
                ground.places.len()
            ));
            found.not_understood.extend(ground.gaps);
        }
        MapFile::Part { parent, corner, width, height } => {
            found
                .understood
                .push(printable(&format!("{width} by {height} hexes of {parent}, from {corner}")));
        }
    }
    Ok(())
}

fn parameters(contents: &Contents, found: &mut Inspection) -> Result<(), Refusal> {
    let pdt = read_pdt(&contents.name, &contents.bytes)?;
    let [first_light, nightfall] = [pdt.first_light, pdt.nightfall()].map(|time| time.format("%H:%M"));
    let parts = [
        Some(format!("first light at {first_light}, and night from {nightfall}")),
        pdt.twilight_visibility
            .map(|hexes| format!("twilight: {} h, with sight of {hexes} hexes", pdt.twilight_hours)),
        pdt.turn_minutes.map(|[day, night]| format!("turns of {day} minutes, and {night} at night")),
        pdt.allowances.map(|[infantry, cavalry, artillery, wagons]| {
            format!(
                "allowances: infantry {infantry}, cavalry {cavalry}, artillery {artillery}, wagons {wagons}"
            )
        }),
        pdt.costs.is_some().then(|| "the costs of terrain, hexsides and slopes".into()),
        Some(format!("lines of weather: {}", pdt.weather.len())),
    ];
    found.understood.extend(parts.into_iter().flatten());
    found.not_understood.extend(pdt.gaps);
    found.not_understood.push("stacking, command, fatigue and weapons".into());
    Ok(())
}
