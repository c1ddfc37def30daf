//! A move in a sentence or two, fighting first. It is made from one reader's events, so it tells him nothing new.

use std::collections::BTreeSet;

use super::{Event, Evidence, Place, Report, brigade_name};
use crate::geometry::Hex;
use crate::input::{capital, counted_if_any, listed};

/// How many places, and how many commands, a sentence names.
const MOST_NAMED: usize = 2;
/// A place further than this many hexes from an event does not say where it was.
const NEAR: u32 = 12;

impl Report {
    /// `places` are the map's named places. There is none for a move that the reader is not shown, or that was not read.
    pub fn in_short(&self, places: &[Place]) -> Option<String> {
        let is_withheld = self.view == "public" && self.events.is_empty();
        if self.evidence == Evidence::Custody || self.turn.is_none() || is_withheld {
            return None;
        }
        let telling = Telling { report: self, places };
        let sentences = [telling.fighting(), telling.marching().or_else(|| telling.sightings())];
        let text = sentences.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Some(if text.is_empty() { telling.quiet_move() } else { text })
    }
}

struct Telling<'a> {
    report: &'a Report,
    places: &'a [Place],
}

impl Telling<'_> {
    fn events(&self, kinds: &[&str]) -> Vec<&Event> {
        self.report.events.iter().filter(|event| kinds.contains(&event.kind.as_str())).collect()
    }

    /// Whether the reader is the other side, and is shown only some of the move.
    fn is_in_fog(&self) -> bool {
        self.report.partial && self.report.view != "public"
    }

    /// "Fighting near Gamarra, with 2 melees and fire from 9 units: Allied lost 340 men."
    fn fighting(&self) -> Option<String> {
        let attacks = self.events(&["fire", "melee", "charge"]);
        let harmed: Vec<_> = self.report.events.iter().filter(|event| event.harm.is_some()).collect();
        let surrendered = count_units(&self.events(&["surrender"]));
        if attacks.is_empty() && harmed.is_empty() && surrendered == 0 {
            return None;
        }
        let targets = attacks.iter().filter_map(|event| event.target.or(event.hexes.last().copied()));
        let hexes = targets.chain(harmed.iter().filter_map(|event| event.hexes.first().copied()));
        let mut text = format!("There was fighting{}", self.near(hexes));

        let firers = count_units(&self.events(&["fire"]));
        let kinds = [
            counted_if_any(count_attacks(&self.events(&["melee"])), "melee", "melees"),
            counted_if_any(count_attacks(&self.events(&["charge"])), "charge", "charges"),
            counted_if_any(firers, "unit", "units").map(|units| format!("fire from {units}")),
        ];
        let kinds: Vec<_> = kinds.into_iter().flatten().collect();
        if !kinds.is_empty() {
            text += &format!(", with {}", listed(kinds));
        }

        let sides = commonest(harmed.iter().map(|event| event.side.as_str()));
        let mut costs: Vec<_> = sides.into_iter().map(|side| self.cost_to(side, &harmed)).collect();
        costs
            .extend(counted_if_any(surrendered, "unit", "units").map(|units| format!("{units} surrendered")));
        if !costs.is_empty() {
            text += &format!(": {}", costs.join("; "));
        }
        Some(text + ".")
    }

    /// "Allied lost 340 men and 2 guns, and had 1 unit routed"
    fn cost_to(&self, side: &str, harmed: &[&Event]) -> String {
        let (mut men, mut guns, mut routs) = (0, 0, 0);
        for harm in harmed.iter().filter(|event| event.side == side).filter_map(|event| event.harm) {
            men += harm.men as usize;
            guns += harm.guns as usize;
            routs += usize::from(harm.routs);
        }
        let (one, many) = if self.report.is_of_table() { ("figure", "figures") } else { ("man", "men") };
        let lost: Vec<_> = [counted_if_any(men, one, many), counted_if_any(guns, "gun", "guns")]
            .into_iter()
            .flatten()
            .collect();
        let mut parts = Vec::new();
        if !lost.is_empty() {
            parts.push(format!("lost {}", listed(lost)));
        }
        parts.extend(counted_if_any(routs, "unit", "units").map(|units| format!("had {units} routed")));
        format!("{} {}", capital(side), parts.join(", and "))
    }

    /// "French moved 84 units, chiefly 1st Division towards Gamarra, and brought on 12 near Durana."
    fn marching(&self) -> Option<String> {
        let mut moves = self.events(&["move"]);
        moves.retain(|event| event.side == self.report.side && goes_somewhere(event));
        let arrivals = self.events(&["arrive"]);
        let mut parts = Vec::new();
        if let Some(units) = counted_if_any(count_units(&moves), "unit", "units") {
            let verb = if self.is_in_fog() { "was seen to move" } else { "moved" };
            parts.push(format!("{verb} {units}{}", self.chief_marches(&moves)));
        }
        if let Some(units) = counted_if_any(count_units(&arrivals), "unit", "units") {
            parts.push(format!("brought on {units}{}", self.near(ends_of(&arrivals))));
        }
        (!parts.is_empty()).then(|| format!("{} {}.", capital(&self.report.side), parts.join(", and ")))
    }

    /// The commands that moved most, and where to. A side is not told its enemy's commands, so it gets only places.
    fn chief_marches(&self, moves: &[&Event]) -> String {
        let brigades = commonest(moves.iter().filter_map(|event| event.command.as_deref()));
        let by_division = brigades.len() > MOST_NAMED;
        let command_of = |event: &Event| {
            let brigade = event.command.as_deref()?;
            let command = if by_division { parent_of(brigade, &brigades) } else { brigade };
            Some(command.to_owned())
        };
        let commands = commonest(moves.iter().filter_map(|event| command_of(event)));
        if commands.is_empty() {
            return self.near(ends_of(moves));
        }
        let mut marches = Vec::new();
        for command in commands.iter().take(MOST_NAMED) {
            let mut own = moves.to_vec();
            own.retain(|event| command_of(event).as_ref() == Some(command));
            let name = if by_division { last_step(command).into() } else { brigade_name(command) };
            marches.push((name, self.names_near(ends_of(&own)).first().copied()));
        }
        // Two that went to one place name it once.
        if let [(_, first), (_, second)] = &mut marches[..]
            && first == second
        {
            *first = None;
        }
        let chief = listed(marches.into_iter().map(|(name, place)| match place {
            Some(place) => format!("{name} (near {place})"),
            None => name,
        }));
        if commands.len() > MOST_NAMED { format!(", chiefly of {chief}") } else { format!(", of {chief}") }
    }

    /// In the narrow view a side is shown where the enemy stands, and not how he came there.
    fn sightings(&self) -> Option<String> {
        let in_view: Vec<_> = self.report.enemy.iter().filter(|enemy| enemy.in_view).collect();
        if !self.is_in_fog() {
            return None;
        }
        let units = counted_if_any(in_view.len(), "unit is", "units are")?;
        let place = self.near(in_view.iter().map(|enemy| enemy.at));
        Some(format!("Of the {} army, {units} now in view{place}.", capital(&self.report.side)))
    }

    fn quiet_move(&self) -> String {
        let side = capital(&self.report.side);
        if self.is_in_fog() {
            format!("No {side} unit was seen to move.")
        } else {
            format!("No {side} unit changed its place.")
        }
    }

    /// " near Gamarra and Durana", or nothing if the map names no place near.
    fn near(&self, hexes: impl Iterator<Item = Hex>) -> String {
        let names = self.names_near(hexes);
        let named = listed(names.iter().take(MOST_NAMED));
        match names.len() {
            0 => String::new(),
            1..=MOST_NAMED => format!(" near {named}"),
            _ => format!(", mostly near {named}"),
        }
    }

    /// The nearest place to each hex, the commonest first.
    fn names_near(&self, hexes: impl Iterator<Item = Hex>) -> Vec<&str> {
        commonest(hexes.filter_map(|hex| {
            let nearest = self.places.iter().min_by_key(|place| place.at.distance(hex))?;
            (nearest.at.distance(hex) <= NEAR).then_some(nearest.name.as_str())
        }))
    }
}

fn goes_somewhere(event: &Event) -> bool {
    event.hexes.first() != event.hexes.last() || event.way.first() != event.way.last()
}

fn ends_of<'e>(events: &'e [&Event]) -> impl Iterator<Item = Hex> + 'e {
    events.iter().filter_map(|event| event.hexes.last().copied())
}

/// The division of a brigade. A division's own guns and leaders stay with it, which shows in its having parts.
fn parent_of<'c>(command: &'c str, all: &[&str]) -> &'c str {
    let has_parts =
        all.iter().any(|other| other.rsplit_once('/').is_some_and(|(parent, _)| parent == command));
    match command.rsplit_once('/') {
        Some((parent, _)) if !has_parts => parent,
        _ => command,
    }
}

fn last_step(command: &str) -> &str {
    command.rsplit('/').next().unwrap_or(command)
}

fn count_units(events: &[&Event]) -> usize {
    events.iter().flat_map(|event| &event.units).collect::<BTreeSet<_>>().len()
}

/// Units that go for one hex together make one attack.
fn count_attacks(events: &[&Event]) -> usize {
    let targets: BTreeSet<_> = events.iter().filter_map(|event| event.target).collect();
    targets.len() + events.iter().filter(|event| event.target.is_none()).count()
}

/// Each item once, the commonest first.
fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut counts = std::collections::BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0_usize) += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts.into_iter().map(|(item, _)| item).collect()
}
