//! What a reader calls a unit: its name and brigade, its kind, or nothing.

use super::places::{landmark, place};
use crate::hexgame::model::{Counter, Presence};
use crate::hexgame::play::{Battle, Judgement, Ruling};
use crate::hexgame::rules::{Mention, Part};
use crate::input::{capital, listed};
use crate::ruling::{Related, Side, brigade_name};

const UNKNOWN: &str = "an enemy unit that your side is not shown";

/// The units that a finding is about, as its reader knows them.
pub struct Subject {
    pub acquaintance: Acquaintance,
    /// "1/51e (2e Brigade, 4e Division), at (22, 7), near Gamarra,"
    pub with_brigade: String,
    pub without_brigade: String,
    /// Their brigade, if they are all of one.
    pub brigade: Option<String>,
    /// The brigade and the place as a sentence of their own.
    pub whereabouts: String,
}

/// Whose knowledge a finding is written with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Knows {
    /// The umpire, or either side with no fog.
    Everything,
    As(Side),
}

/// How well a reader knows a unit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Acquaintance {
    /// It is his own, or he knows everything.
    Whole,
    ByName,
    ByKind,
    Unknown,
}

/// Words the findings of one move for one reader. Most of its methods are in `sentences.rs`.
#[derive(Clone, Copy)]
pub struct FindingWriter<'a> {
    pub battle: &'a Battle,
    pub judgement: &'a Judgement,
    pub knows: Knows,
}

impl<'a> FindingWriter<'a> {
    pub fn counter(self, unit: Mention) -> &'a Counter {
        &self.battle.state.position[unit.key]
    }

    /// How well the reader knows a unit.
    pub fn acquaintance(self, unit: Mention) -> Acquaintance {
        let Knows::As(side) = self.knows else { return Acquaintance::Whole };
        if unit.side == side {
            Acquaintance::Whole
        } else if self.counter(unit).presence() == Presence::Prisoner {
            Acquaintance::ByName
        } else if !self.judgement.known.contains(&unit.key) {
            Acquaintance::Unknown
        } else if self.judgement.is_narrow {
            Acquaintance::ByKind
        } else {
            Acquaintance::ByName
        }
    }

    pub fn name(self, unit: Mention) -> String {
        match self.acquaintance(unit) {
            Acquaintance::Whole | Acquaintance::ByName => self.counter(unit).label().into(),
            Acquaintance::ByKind => self.kind_with_side(unit),
            Acquaintance::Unknown => UNKNOWN.into(),
        }
    }

    /// To begin a sentence. A unit's own name is left as it is.
    pub fn opening_name(self, unit: Mention) -> String {
        match self.acquaintance(unit) {
            Acquaintance::Whole | Acquaintance::ByName => self.name(unit),
            Acquaintance::ByKind | Acquaintance::Unknown => capital(&self.name(unit)),
        }
    }

    /// "a French battalion". "Enemy" would mean a different side to each reader.
    pub fn kind_with_side(self, unit: Mention) -> String {
        let side = capital(&self.battle.scenario.sides[unit.side]);
        let article = if side.starts_with(['A', 'E', 'I', 'O', 'U']) { "an" } else { "a" };
        format!("{article} {side} {}", unit.kind)
    }

    /// A unit as a finding's `related` lists it. `None` if the reader does not know of it.
    pub fn cite(self, unit: Mention) -> Option<Related> {
        let id = match self.acquaintance(unit) {
            Acquaintance::Whole | Acquaintance::ByName => Some(self.counter(unit).id.clone()),
            Acquaintance::ByKind => None,
            Acquaintance::Unknown => return None,
        };
        Some(Related { side: self.battle.scenario.sides[unit.side].clone(), id, at: unit.at })
    }

    /// The subject of a finding's sentence. `units` are all of one side.
    pub fn subject(self, ruling: &Ruling, units: &[Mention]) -> Subject {
        let scenario = &self.battle.scenario;
        let plain = |acquaintance, name: String| Subject {
            acquaintance,
            with_brigade: name.clone(),
            without_brigade: name,
            brigade: None,
            whereabouts: String::new(),
        };
        let Some(&first) = units.first() else { return plain(Acquaintance::Whole, String::new()) };
        match self.acquaintance(first) {
            Acquaintance::Whole => {}
            // The reader may have seen this enemy, but not where the move took it.
            _ if ruling.seen_at.is_none() => return plain(Acquaintance::Unknown, capital(UNKNOWN)),
            other => {
                return plain(other, format!("{}, {},", self.opening_name(first), place(scenario, first.at)));
            }
        }
        let brigades = self.by_command(units);
        let is_one_stack = units.iter().all(|unit| unit.at == first.at);
        let stack =
            if is_one_stack { [", ", &place(scenario, first.at), ","].concat() } else { String::new() };
        let describe = |members: &[Mention], brigade: Option<&str>| {
            let landmark = if is_one_stack { None } else { landmark(scenario, members[0].at) };
            let names = self.names(members);
            match (brigade, landmark.as_deref()) {
                (Some(brigade), Some(landmark)) => [&names, " (", brigade, "; ", landmark, ")"].concat(),
                (Some(aside), None) | (None, Some(aside)) => [&names, " (", aside, ")"].concat(),
                (None, None) => names,
            }
        };
        let [(command, members)] = &brigades[..] else {
            let each = brigades
                .iter()
                .map(|(command, members)| describe(members, command.map(brigade_name).as_deref()));
            return plain(Acquaintance::Whole, listed(each) + &stack);
        };
        let brigade = command.map(brigade_name);
        // On a small typed map with no named places, a club's own message needs no help.
        let is_hard_to_find = scenario.source.is_some() || !scenario.places.is_empty();
        let is_wanted = ruling.breach.deed.0.contains(&Part::Whereabouts);
        let mut whereabouts = String::new();
        if is_hard_to_find && is_wanted {
            let place = place(scenario, first.at);
            whereabouts = match &brigade {
                Some(brigade) => format!(" It belongs to {brigade}, and stands {place}."),
                None => format!(" It stands {place}."),
            };
        }
        Subject {
            acquaintance: Acquaintance::Whole,
            with_brigade: describe(members, brigade.as_deref()) + &stack,
            without_brigade: describe(members, None) + &stack,
            brigade,
            whereabouts,
        }
    }

    /// The units of each command, in the order in which the commands are first met.
    fn by_command(self, units: &[Mention]) -> Vec<(Option<&'a str>, Vec<Mention>)> {
        let mut commands: Vec<(Option<&str>, Vec<Mention>)> = Vec::new();
        for unit in units {
            let command = self.counter(*unit).command.as_deref();
            match commands.iter_mut().find(|(other, _)| *other == command) {
                Some((_, members)) => members.push(*unit),
                None => commands.push((command, vec![*unit])),
            }
        }
        commands
    }

    /// The companies of a battalion share a name, which is then given once with their number.
    fn names(self, units: &[Mention]) -> String {
        if let [only] = units {
            return self.counter(*only).label().into();
        }
        let mut counts: Vec<(&str, usize)> = Vec::new();
        for name in units.iter().map(|unit| self.counter(*unit).label()) {
            match counts.iter_mut().find(|(other, _)| *other == name) {
                Some((_, count)) => *count += 1,
                None => counts.push((name, 1)),
            }
        }
        listed(
            counts.into_iter().map(|(name, count)| {
                if count == 1 { name.into() } else { format!("{name} ({count} counters)") }
            }),
        )
    }
}
