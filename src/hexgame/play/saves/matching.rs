//! Matches a save's counters with the position before.
//!
//! A counter names only its unit in the order of battle, and all parts of a unit repeat that name.
//! So each such family is matched by itself, in the way that has its members do least.

use crate::hexgame::model::EXTENDED_TAG;
use std::collections::BTreeMap;

use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;

use crate::geometry::Hex;
use crate::hexgame::model::{
    Arm, Assumption, Counter, FLAG_TAG, FlagTable, Formation, Position, Presence, SavedCounter, Snapshot,
    Unit, UnitKey,
};
use crate::hexgame::play::Battle;
use crate::input::{Refusal, limits};

/// The parts of one unit of the order of battle.
pub struct Family {
    pub members: Vec<Member>,
    /// Where its members stood.
    pub origins: Vec<Hex>,
    pub lost: u32,
    /// Its strength before and now, if it rose.
    pub grew: Option<(u32, u32)>,
}

impl Family {
    /// No part has been detached, has rejoined or has gone.
    pub fn is_as_it_was(&self) -> bool {
        self.members.iter().all(|member| member.was.is_some() && member.now.is_some())
    }
}

/// One with no `was` is new, and one with no `now` has left the map or rejoined.
pub struct Member {
    pub was: Option<UnitKey>,
    pub now: Option<Unit>,
    /// Its line in the save, which gives the order of a stack.
    pub line: usize,
}

pub struct Matching {
    pub families: Vec<Family>,
    /// Whether the save has counters of units that the scenario lacks.
    pub has_strangers: bool,
}

/// A failure may be the arbiter's gap. It depends only on the file and on the sender's own army.
pub fn match_counters(battle: &Battle, snapshot: &Snapshot) -> Result<Matching, Refusal> {
    let position = &battle.state.position;
    let sender = battle.state.in_hand.sender();
    let mut kin: BTreeMap<&str, (Vec<&Counter>, Vec<&SavedCounter>)> = BTreeMap::new();
    let mut refusal = Refusal::default();
    for line in &snapshot.counters {
        let lines = &mut kin.entry(&line.leaf).or_default().1;
        lines.push(line);
        let mut fault = |cause: String| refusal.add(&snapshot.file, format!("line {}", line.line), cause);
        if !battle.scenario.map.contains(line.at) {
            fault("this counter is off the map".into());
        } else if lines.len() == limits::FAMILY + 1 {
            fault(format!("this is over the limit of {} counters of one unit", limits::FAMILY));
        }
    }
    refusal.or(())?;
    for counter in position.counters() {
        kin.entry(leaf_of(position, counter)).or_default().0.push(counter);
    }

    let must_stay =
        |counter: &Counter| !super::is_due_to_withdraw(&battle.scenario, counter, snapshot.heading.time);
    let is_fielded = |counters: &[&Counter]| {
        counters.iter().any(|counter| counter.side == sender && counter.on_map() && must_stay(counter))
    };
    let (found, missing): (Vec<_>, Vec<_>) =
        kin.values().filter(|(counters, _)| is_fielded(counters)).partition(|(_, lines)| !lines.is_empty());
    if missing.len() > found.len().max(1) {
        let cause = format!(
            "its counters do not match the position: it lacks {} of this side's {} units",
            missing.len(),
            missing.len() + found.len()
        );
        return Err(Refusal::of(&snapshot.file, "", cause));
    }

    let table = &battle.state.flags(&battle.scenario);
    // An import leaves out guns that were captured before it.
    let is_in_play = |line: &&SavedCounter| line.flags(table).captured() != Some(true);
    let has_strangers =
        kin.values().any(|(counters, lines)| counters.is_empty() && lines.iter().any(is_in_play));
    kin.retain(|_, (counters, _)| {
        !counters.is_empty() && counters.iter().all(|counter| counter.presence() != Presence::Prisoner)
    });
    let mut families: Vec<_> = kin
        .into_iter()
        .filter_map(|(leaf, (counters, lines))| Kin { battle, table, leaf, counters, lines }.family())
        .collect();
    super::captures::settle(position, snapshot, table, &mut families);
    Ok(Matching { families, has_strangers })
}

/// Whether a position is the one that the arbiter holds, as an honest copy of the last save always is.
/// The sender's fatigue and formations are left aside, since his game changes them as his turn opens.
pub fn is_held_position(battle: &Battle, snapshot: &Snapshot) -> bool {
    let position = &battle.state.position;
    let table = &battle.state.flags(&battle.scenario);
    let mut kin: BTreeMap<&str, (Vec<&Counter>, Vec<&SavedCounter>)> = BTreeMap::new();
    for counter in position.counters() {
        kin.entry(leaf_of(position, counter)).or_default().0.push(counter);
    }
    // Counters that the scenario lacks were left out of the held position too.
    for line in &snapshot.counters {
        kin.entry(&line.leaf).and_modify(|(_, lines)| lines.push(line));
    }
    kin.into_iter().all(|(leaf, (counters, lines))| Kin { battle, table, leaf, counters, lines }.is_as_held())
}

/// An import numbers the parts of a unit "-2" and "-s1". A turn file names its detachments freely.
fn leaf_of<'a>(position: &'a Position, counter: &'a Counter) -> &'a str {
    let forebears =
        std::iter::successors(Some(counter), |child| position.find(child.side, child.parent.as_ref()?));
    let eldest = forebears.take(4).last().unwrap_or(counter);
    let id = eldest.parent.as_ref().unwrap_or(&eldest.id);
    let is_number = |suffix: &str| suffix.trim_start_matches('s').parse::<u32>().is_ok();
    id.rsplit_once('-').filter(|(_, suffix)| is_number(suffix)).map_or(id, |(leaf, _)| leaf)
}

struct Kin<'a> {
    battle: &'a Battle,
    table: &'a FlagTable,
    leaf: &'a str,
    /// On the map or not. There is at least one.
    counters: Vec<&'a Counter>,
    lines: Vec<&'a SavedCounter>,
}

impl Kin<'_> {
    /// `None` if none of it is in play.
    fn family(&self) -> Option<Family> {
        let present: Vec<_> = self.counters.iter().copied().filter(|counter| counter.on_map()).collect();
        let expected =
            || self.counters.iter().copied().filter(|counter| counter.presence() == Presence::Expected);
        // The game may keep captured guns on the map, perhaps under a flag that has not been decoded.
        let may_be_captured = |line: &&SavedCounter| {
            let flags = line.flags(self.table);
            flags.captured().unwrap_or_else(|| flags.undecoded().next().is_some())
        };
        let is_relic = expected().next().is_none() && self.lines.iter().all(may_be_captured);
        if present.is_empty() && (self.lines.is_empty() || is_relic) {
            return None;
        }
        let is_due = |counter: &&Counter| {
            present.is_empty()
                || self
                    .battle
                    .scenario
                    .group_of(counter)
                    .is_some_and(|group| group.time <= self.battle.state.time)
        };
        let candidates: Vec<_> = present.iter().copied().chain(expected().filter(is_due)).collect();

        let mut members = Vec::with_capacity(self.lines.len());
        for is_loose in [false, true] {
            let old: Vec<_> =
                candidates.iter().copied().filter(|counter| self::is_loose(counter) == is_loose).collect();
            let new: Vec<_> = self
                .lines
                .iter()
                .copied()
                .filter(|line| line.flags(self.table).is_loose() == is_loose)
                .collect();
            let partners = self.pair(&old, &new);
            let left_over =
                old.iter().filter(|counter| counter.on_map() && !partners.contains(&Some(counter.key)));
            members.extend(left_over.map(|counter| Member { was: Some(counter.key), now: None, line: 0 }));
            for (line, was) in new.into_iter().zip(partners) {
                let unit = was.map_or_else(
                    || self.newcomer(line, &members),
                    |key| self.battle.state.position[key].unit.clone(),
                );
                members.push(Member { was, now: Some(as_saved(unit, line, self.table)), line: line.line });
            }
        }
        adopt_detachments(&mut members);

        let position = &self.battle.state.position;
        let before: u32 =
            members.iter().filter_map(|member| member.was).map(|key| heads(&position[key])).sum();
        let now: u32 = members.iter().filter_map(|member| member.now.as_ref()).map(heads).sum();
        // A company that came on with its battalion may have rejoined it at once.
        let most: u32 = present.iter().copied().chain(expected()).map(|counter| heads(counter)).sum();
        // The game replaces a leader who has fallen.
        let most = if self.counters[0].arm == Arm::Leader { most.max(1) } else { most };
        Some(Family {
            members,
            origins: present.iter().map(|counter| counter.at).collect(),
            lost: before.saturating_sub(now),
            grew: (now > most).then_some((most, now)),
        })
    }

    fn is_as_held(&self) -> bool {
        let has = |presence| self.counters.iter().any(|counter| counter.presence() == presence);
        if has(Presence::Prisoner) {
            return true;
        }
        let mut spare = self.lines.clone();
        for counter in self.counters.iter().filter(|counter| counter.on_map()) {
            let Some(index) = spare.iter().position(|line| self.shows(line, counter)) else { return false };
            spare.swap_remove(index);
        }
        // The game brings reinforcements on by itself, and keeps what was captured on its map.
        let may_be_captured = !matches!(self.counters[0].arm, Arm::Infantry | Arm::Cavalry);
        spare.is_empty() || has(Presence::Expected) || may_be_captured && has(Presence::Gone)
    }

    fn shows(&self, line: &SavedCounter, counter: &Counter) -> bool {
        let is_senders = counter.side == self.battle.state.in_hand.sender();
        // The held counter may have been read before a flag's meaning was agreed.
        let agrees = |table: &FlagTable| {
            let saved = as_saved(counter.unit.clone(), line, table);
            saved.strength == counter.strength
                && (is_senders || saved.fatigue == counter.fatigue && saved.formation == counter.formation)
        };
        line.at == counter.at && [self.table, &self.battle.scenario.flags].into_iter().any(agrees)
    }

    /// For each line, the counter that it was.
    fn pair(&self, old: &[&Counter], new: &[&SavedCounter]) -> Vec<Option<UnitKey>> {
        const HEX: i64 = 1 << 20;
        const LAST_RESORT: i64 = 1 << 44;
        let cost = |counter: &Counter, line: &SavedCounter| {
            // The halves of a line that closes up go on under the battalion's own id.
            let reluctance = 2 * i64::from(!counter.on_map()) + i64::from(counter.id != self.leaf);
            reluctance * LAST_RESORT
                + i64::from(counter.at.distance(line.at)).pow(2) * HEX
                + i64::from(counter.strength.abs_diff(line.strength))
        };
        let old = &old[..old.len().min(2 * limits::FAMILY)];
        if old.is_empty() || new.is_empty() {
            return vec![None; new.len()];
        }
        if let ([counter], [_]) = (old, new) {
            return vec![Some(counter.key)];
        }
        // The columns past the last counter stand for being new.
        let costs = Matrix::from_fn(new.len(), old.len().max(new.len()), |(line, counter)| {
            old.get(counter).map_or(0, |counter| cost(counter, new[line]))
        });
        kuhn_munkres_min(&costs)
            .1
            .into_iter()
            .map(|index| old.get(index).map(|counter| counter.key))
            .collect()
    }

    fn newcomer(&self, line: &SavedCounter, members: &[Member]) -> Unit {
        let likeness =
            |counter: &&&Counter| (!counter.on_map(), is_loose(counter), counter.at.distance(line.at));
        let mut unit = self.counters.iter().min_by_key(likeness).unwrap_or(&self.counters[0]).unit.clone();
        // Independent companies skirmish too, but never had a battalion.
        let is_independent =
            self.counters.iter().all(|counter| is_loose(counter) && counter.parent.is_none());
        let is_detachment = line.flags(self.table).is_loose() && !is_independent;
        let is_free = |id: &String| {
            self.battle
                .state
                .position
                .find(unit.side, id)
                .is_none_or(|holder| holder.presence() == Presence::Gone)
                && members.iter().filter_map(|member| member.now.as_ref()).all(|other| other.id != *id)
        };
        let id = |number: u32| match number {
            _ if is_detachment => format!("{}-s{number}", self.leaf),
            1 => self.leaf.to_owned(),
            _ => format!("{}-{number}", self.leaf),
        };
        unit.id = (1..).map(id).find(is_free).unwrap_or_default();
        let is_part = is_detachment || line.flags(self.table).is_half_a_line() && unit.id != self.leaf;
        unit.parent = is_part.then(|| self.leaf.into());
        let kind = if unit.arm == Arm::Cavalry { " squadron" } else { " skirmishers" };
        unit.name = unit.name.map(|name| {
            let name = if is_independent { &name } else { name.trim_end_matches(kind) };
            format!("{name}{}", if is_detachment { kind } else { "" })
        });
        unit
    }
}

/// A leader has no strength, but there must not be two of him.
fn heads(unit: &Unit) -> u32 {
    unit.strength.max(1)
}

fn is_loose(unit: &Unit) -> bool {
    unit.formation.is_some_and(|formation| unit.arm.detachments().contains(&formation))
}

fn as_saved(mut unit: Unit, line: &SavedCounter, table: &FlagTable) -> Unit {
    let flags = line.flags(table);
    let formation = flags.formation(unit.arm);
    let is_ship = unit.arm == Arm::Artillery && unit.assumed.contains(&Assumption::Arm);
    if !(is_ship || unit.is_in(Formation::Piquet) && formation == Some(Formation::Squadron)) {
        unit.formation = formation;
    }
    unit.strength = if unit.arm == Arm::Leader { 0 } else { line.strength.max(1) };
    unit.at = line.at;
    unit.facing = line.facing;
    unit.fatigue = line.fatigue_level();
    unit.state = flags.state();
    unit.fixed = flags.is_fixed();
    unit.ammo = flags.ammo().unwrap_or(unit.ammo);
    unit.isolated = flags.isolated().or(unit.isolated);
    unit.assumed
        .retain(|value| !matches!(value, Assumption::Formation | Assumption::State | Assumption::Parent));
    unit.assumed.extend(flags.guesses(unit.arm));
    unit.tags.retain(|tag| !tag.starts_with(FLAG_TAG) && tag != EXTENDED_TAG);
    unit.tags.extend(flags.tags());
    unit
}

/// Of a battalion in several parts, the nearest counts as the parent.
fn adopt_detachments(members: &mut [Member]) {
    if members.len() == 1 {
        return;
    }
    let units = members.iter().filter_map(|member| member.now.as_ref());
    let bodies: Vec<_> =
        units.filter(|unit| !is_loose(unit)).map(|unit| (unit.at, unit.id.clone())).collect();
    for unit in members
        .iter_mut()
        .filter_map(|member| member.now.as_mut())
        .filter(|unit| is_loose(unit) && unit.parent.is_some())
    {
        if let Some((_, id)) = bodies.iter().min_by_key(|(at, _)| at.distance(unit.at)) {
            unit.parent = Some(id.clone());
        }
        unit.assumed.extend((bodies.len() > 1).then_some(Assumption::Parent));
    }
}
