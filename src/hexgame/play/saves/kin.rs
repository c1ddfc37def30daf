//! Pairs the counters of one unit with the save's lines for it, in the way that has them do least.

use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;

use super::family::{Family, Member};
use crate::hexgame::model::{
    Arm, Assumption, Counter, EXTENDED_TAG, FLAG_TAG, FlagTable, Formation, Position, Presence, SavedCounter,
    Unit, UnitKey,
};
use crate::hexgame::play::Battle;
use crate::input::limits;

/// The id in the order of battle of the unit that a counter is part of. An import adds "-2" or "-s1" to it for each
/// part, but orders name their detachments freely, so this goes by the counter's parents.
pub fn leaf_of<'a>(position: &'a Position, counter: &'a Counter) -> &'a str {
    let forebears =
        std::iter::successors(Some(counter), |child| position.find(child.side, child.parent.as_ref()?));
    let eldest = forebears.take(4).last().unwrap_or(counter);
    let id = eldest.parent.as_ref().unwrap_or(&eldest.id);
    let is_number = |suffix: &str| suffix.trim_start_matches('s').parse::<u32>().is_ok();
    id.rsplit_once('-').filter(|(_, suffix)| is_number(suffix)).map_or(id, |(leaf, _)| leaf)
}

/// All that the position and the save hold of one unit of the order of battle, before they are paired.
pub struct Kin<'a> {
    pub battle: &'a Battle,
    pub table: &'a FlagTable,
    /// The unit's id in the order of battle.
    pub leaf: &'a str,
    /// On the map or not. There is at least one.
    pub counters: Vec<&'a Counter>,
    pub lines: Vec<&'a SavedCounter>,
}

impl Kin<'_> {
    /// `None` if none of it is in play.
    pub fn family(&self) -> Option<Family> {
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

        let members = self.members(&candidates);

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

    /// Pairs the lines with `candidates`. Formed bodies are paired among themselves, and so are loose detachments.
    fn members(&self, candidates: &[&Counter]) -> Vec<Member> {
        let mut members = Vec::with_capacity(self.lines.len());
        for are_loose in [false, true] {
            let old: Vec<_> =
                candidates.iter().copied().filter(|counter| is_loose(counter) == are_loose).collect();
            let new: Vec<_> = self
                .lines
                .iter()
                .copied()
                .filter(|line| line.flags(self.table).is_loose() == are_loose)
                .collect();
            let partners = self.pair(&old, &new);
            let left_over =
                old.iter().filter(|counter| counter.on_map() && !partners.contains(&Some(counter.key)));
            members.extend(left_over.map(|counter| Member { was: Some(counter.key), now: None, line: 0 }));
            for (line, was) in new.into_iter().zip(partners) {
                let unit = match was {
                    Some(key) => self.battle.state.position[key].unit.clone(),
                    None => self.newcomer(line, &members),
                };
                members.push(Member { was, now: Some(as_saved(unit, line, self.table)), line: line.line });
            }
        }
        adopt_detachments(&mut members);
        members
    }

    /// Whether the lines show the unit just as the arbiter holds it.
    pub fn is_as_held(&self) -> bool {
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
        spare.is_empty() || has(Presence::Expected) || (may_be_captured && has(Presence::Gone))
    }

    fn shows(&self, line: &SavedCounter, counter: &Counter) -> bool {
        let is_senders = counter.side == self.battle.state.in_hand.sender();
        // The held counter may have been read before a flag's meaning was agreed.
        let agrees = |table: &FlagTable| {
            let saved = as_saved(counter.unit.clone(), line, table);
            let is_in_same_condition =
                saved.fatigue == counter.fatigue && saved.formation == counter.formation;
            saved.strength == counter.strength && (is_senders || is_in_same_condition)
        };
        line.at == counter.at && [self.table, &self.battle.scenario.flags].into_iter().any(agrees)
    }

    /// For each line, the counter that it was.
    fn pair(&self, old: &[&Counter], new: &[&SavedCounter]) -> Vec<Option<UnitKey>> {
        // The weights put a counter's being on the map first, then its distance, and then its strength.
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

    /// The unit for a line that no counter was paired with. It is copied from the likest of its kin, and given a
    /// free id.
    fn newcomer(&self, line: &SavedCounter, members: &[Member]) -> Unit {
        let likeness =
            |counter: &&&Counter| (!counter.on_map(), is_loose(counter), counter.at.distance(line.at));
        let mut unit = self.counters.iter().min_by_key(likeness).unwrap_or(&self.counters[0]).unit.clone();
        // Independent companies skirmish too, but never had a battalion.
        let is_independent =
            self.counters.iter().all(|counter| is_loose(counter) && counter.parent.is_none());
        let is_detachment = line.flags(self.table).is_loose() && !is_independent;
        let is_free = |id: &String| {
            let holder = self.battle.state.position.find(unit.side, id);
            let mut in_save = members.iter().filter_map(|member| member.now.as_ref());
            holder.is_none_or(|holder| holder.presence() == Presence::Gone)
                && in_save.all(|other| other.id != *id)
        };
        let id = |number: u32| {
            if is_detachment {
                format!("{}-s{number}", self.leaf)
            } else if number == 1 {
                self.leaf.to_owned()
            } else {
                format!("{}-{number}", self.leaf)
            }
        };
        unit.id = (1..).map(id).find(is_free).unwrap_or_default();
        let is_second_half = line.flags(self.table).is_half_a_line() && unit.id != self.leaf;
        unit.parent = (is_detachment || is_second_half).then(|| self.leaf.into());
        let kind = if unit.arm == Arm::Cavalry { " squadron" } else { " skirmishers" };
        unit.name = unit.name.map(|name| {
            let name = if is_independent { &name } else { name.trim_end_matches(kind) };
            format!("{name}{}", if is_detachment { kind } else { "" })
        });
        unit
    }
}

/// A unit's strength, with a leader counted as one, so that a second copy of him shows as growth.
fn heads(unit: &Unit) -> u32 {
    unit.strength.max(1)
}

/// Whether it is in a detachment's formation, such as skirmishers.
fn is_loose(unit: &Unit) -> bool {
    unit.formation.is_some_and(|formation| unit.arm.detachments().contains(&formation))
}

/// `unit`, changed to agree with its line in the save.
fn as_saved(mut unit: Unit, line: &SavedCounter, table: &FlagTable) -> Unit {
    let flags = line.flags(table);
    let formation = flags.formation(unit.arm);
    let is_ship = unit.arm == Arm::Artillery && unit.assumed.contains(&Assumption::Arm);
    // A save cannot tell a piquet from a squadron.
    let is_still_a_piquet = unit.is_in(Formation::Piquet) && formation == Some(Formation::Squadron);
    if !is_ship && !is_still_a_piquet {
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

/// Gives each detachment a parent. Of a battalion in several parts, that is the nearest.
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
        if bodies.len() > 1 {
            unit.assumed.push(Assumption::Parent);
        }
    }
}
