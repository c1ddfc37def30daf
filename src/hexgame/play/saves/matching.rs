//! Matches a save's counters with the position before.
//!
//! A counter names only its unit in the order of battle, and all parts of a unit repeat that name.
//! So each such family is matched by itself, in the way that has its members do least.

use std::collections::BTreeMap;

use super::family::Family;
use super::kin::{Kin, leaf_of};
use super::withdrawals::is_due_to_withdraw;
use crate::hexgame::model::{Counter, Presence, SavedCounter, Snapshot};
use crate::hexgame::play::Battle;
use crate::input::{Refusal, limits};

pub struct Matching {
    pub families: Vec<Family>,
    /// Whether the save has counters of units that the scenario lacks.
    pub has_strangers: bool,
}

/// A failure may be the arbiter's own fault, so it puts the save in custody. Whether it fails depends only on the file
/// and on the sender's own army, so it tells him nothing hidden.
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

    let must_stay = |counter: &Counter| !is_due_to_withdraw(&battle.scenario, counter, snapshot.heading.time);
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
