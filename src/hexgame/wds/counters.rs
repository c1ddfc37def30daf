//! Turns counter lines into units.

use std::collections::BTreeMap;

use serde::Serialize;

use super::oob::{Leaf, LeafKind};
use crate::geometry::{Facing, Hex};
use crate::hexgame::model::{
    Ammo, Arm, Assumption, CAPTURED_TAG, Class, Flags, Formation, SavedCounter, State,
};

/// A counter's line, with what the order of battle says of it.
pub struct Matched<'a> {
    pub line: &'a SavedCounter,
    pub flags: Flags<'a>,
    pub leaf: &'a Leaf,
    pub side: &'static str,
    /// Which reinforcement it comes with.
    pub arrival: Option<usize>,
    /// A wagon that has changed sides.
    pub is_prize: bool,
}

/// A unit as a scenario file writes it.
#[derive(Serialize)]
pub struct UnitEntry {
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    name: String,
    side: &'static str,
    arm: Arm,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<Class>,
    #[serde(skip_serializing_if = "Option::is_none")]
    formation: Option<Formation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strength: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Hex>,
    facing: Facing,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<State>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fatigue: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ammo: Option<Ammo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    isolated: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fixed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    supplies: bool,
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumed: Vec<Assumption>,
}

impl Matched<'_> {
    pub fn arm(&self) -> Arm {
        self.leaf.kind.arm_and_class().map_or(Arm::Infantry, |(arm, _)| arm)
    }

    /// Independent companies skirmish too, but never had a battalion.
    fn is_detachment(&self) -> bool {
        self.flags.is_loose() && matches!(self.leaf.kind, LeafKind::Troops(letter) if letter != 'S')
    }

    fn entry(&self) -> UnitEntry {
        let known = self.leaf.kind.arm_and_class();
        let (arm, class) = known.unwrap_or((Arm::Infantry, Some(Class::Line)));
        let flags = self.flags;
        let is_ship = self.leaf.kind == LeafKind::Ship;
        let formation = if is_ship { Some(Formation::Unlimbered) } else { flags.formation(arm) };
        let mut assumed = Vec::new();
        if known.is_none() || is_ship {
            assumed.push(Assumption::Arm);
        }
        if known.is_none() || self.leaf.kind == LeafKind::Troops('D') {
            assumed.push(Assumption::Class);
        }
        assumed.extend(flags.guesses(arm));
        let name = match formation {
            Some(Formation::Skirmish) if self.is_detachment() => format!("{} skirmishers", self.leaf.name),
            Some(Formation::Squadron) => format!("{} squadron", self.leaf.name),
            _ => self.leaf.name.clone(),
        };
        let (state, fatigue) = (flags.state(), self.line.fatigue_level());
        UnitEntry {
            id: self.line.leaf.clone(),
            name,
            side: self.side,
            arm,
            class,
            formation,
            strength: (arm != Arm::Leader).then_some(self.line.strength.max(1)),
            at: self.arrival.is_none().then_some(self.line.at),
            facing: self.line.facing,
            command: if self.is_prize { None } else { self.leaf.command.clone() },
            parent: None,
            state: (state != State::Good).then_some(state),
            fatigue: (fatigue > 0).then_some(fatigue),
            ammo: flags.ammo().filter(|ammo| *ammo != Ammo::Normal),
            isolated: flags.isolated(),
            fixed: flags.is_fixed(),
            tags: self.tags(),
            supplies: arm == Arm::Wagon,
            assumed,
        }
    }

    /// Its nation, its kind of troops and its flags, for a club's own rules to ask about.
    fn tags(&self) -> Vec<String> {
        let nation = crate::input::printable(&format!("{:.50}", self.leaf.nation.to_lowercase()));
        let troops = match self.leaf.kind {
            LeafKind::Troops('M') => Some("militia"),
            LeafKind::Troops('P') => Some("pioneers"),
            LeafKind::Troops('D') => Some("dragoons"),
            LeafKind::Troops('K') => Some("cossacks"),
            LeafKind::Troops('A') => Some("heavy-guns"),
            LeafKind::Troops('B') => Some("light-guns"),
            _ => None,
        };
        let mut tags = vec![nation];
        tags.extend(troops.map(String::from));
        if self.is_prize {
            tags.push(CAPTURED_TAG.into());
        }
        tags.extend(self.flags.tags());
        tags.retain(|tag| !tag.trim().is_empty());
        tags
    }
}

/// One entry for each counter, in the same order. Counters of one leaf are told apart by a suffix.
pub fn entries(counters: &[Matched]) -> Vec<UnitEntry> {
    let mut entries: Vec<_> = counters.iter().map(Matched::entry).collect();
    let mut families: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, counter) in counters.iter().enumerate() {
        families.entry(&counter.line.leaf).or_default().push(index);
    }
    for (leaf, members) in families {
        let (detachments, bodies): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|index| counters[*index].is_detachment());
        for (number, &index) in (2..).zip(bodies.iter().skip(1)) {
            entries[index].id = format!("{leaf}-{number}");
            entries[index].parent = counters[index].flags.is_half_a_line().then(|| leaf.into());
        }
        for (number, index) in (1..).zip(detachments) {
            let counter = &counters[index];
            let nearness = |body: &&usize| {
                (
                    counters[**body].arrival != counter.arrival,
                    counters[**body].line.at.distance(counter.line.at),
                )
            };
            // A battalion that is wholly broken up is named though it no longer exists.
            entries[index].parent = Some(
                bodies.iter().min_by_key(nearness).map_or(leaf.into(), |body| entries[*body].id.clone()),
            );
            entries[index].id = format!("{leaf}-s{number}");
            if bodies.len() > 1 {
                entries[index].assumed.push(Assumption::Parent);
            }
        }
    }
    entries
}
