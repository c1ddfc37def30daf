//! Finds the parts of a written result that no attack or recovery explains.

use crate::hexgame::model::{Attacked, Change};
use crate::hexgame::rules::prelude::*;

pub struct Suspicions {
    /// The result moves the unit, and no attack that was written down explains that. The unit then sees nothing new.
    pub blinds: bool,
    /// Where the result moves the unit, unless an attack or a rout from the enemy's fire explains that.
    pub moved_to: Option<Hex>,
    /// Each follows "has a result that".
    pub(super) others: Vec<String>,
}

pub fn suspicions(facts: Facts, unit: &Counter, change: &Change) -> Suspicions {
    let facts = facts.with_hindsight();
    let is_own = unit.side == facts.side;
    let is_routed = change.state.unwrap_or(unit.state) == State::Routed;
    // The game tests for rout as a side's turn opens, so last turn's fight may explain one now.
    let half_turns_back = if is_own && is_routed { 1 } else { 0 };
    let fight = unit.memory.attacked.filter(|fight| {
        let is_known_to_sender = fight.felt || !is_own;
        facts.half_turn() - fight.half_turn <= half_turns_back && is_known_to_sender
    });
    let firer = if is_own { possible_firer(facts, unit) } else { None };

    let mut found = Suspicions { blinds: false, moved_to: None, others: Vec::new() };
    if let Some(to) = change.at
        && to != unit.at
    {
        let is_thrown_back = fight.is_some_and(|fight| {
            let furthest = if is_routed { facts.terms.rout_hexes } else { longest_retreat(facts, fight) };
            fight.at.distance(to) <= furthest
        });
        let has_run = is_routed && firer.is_some_and(|firer| runs_from(facts, unit, firer, to));
        found.blinds = !is_thrown_back;
        if !is_thrown_back && !has_run {
            found.moved_to = Some(to);
        }
    }
    if let Some(strength) = change.strength
        && strength > unit.strength
    {
        found.others.push(format!("raises its strength from {} to {strength}", unit.strength));
    }
    if is_own {
        // The sender's game may show a firer beyond sure sight.
        let may_be_hit = fight.is_some() || firer.is_some() || facts.sure_range().is_some();
        found.others.extend(excuses(facts, unit, change, may_be_hit).into_iter().map(String::from));
    } else if fight.is_none() {
        found.others.extend(harms(unit, change));
    }
    if change.captured && !fight.is_some_and(|fight| fight.in_melee) {
        found.others.push("captures it".into());
    }
    found
}

/// How far a fight can move a unit that does not rout.
fn longest_retreat(facts: Facts, fight: Attacked) -> u32 {
    if fight.in_melee { facts.terms.retreat_hexes } else { facts.terms.retreat_hexes.min(1) }
}

/// Whether going to `to` looks like a rout from `firer`. A unit runs only once, and more or less straight away.
fn runs_from(facts: Facts, unit: &Counter, firer: &Counter, to: Hex) -> bool {
    let run = unit.at.distance(to);
    let is_first_run = facts.results_so_far(unit).all(|earlier| earlier.at.is_none());
    let is_away = firer.at.distance(to) + 1 >= firer.at.distance(unit.at) + run.max(2);
    is_first_run && run <= facts.terms.rout_hexes && is_away
}

/// An enemy whose defensive fire could have reached the unit in this phase.
fn possible_firer<'a>(facts: Facts<'a>, unit: &Counter) -> Option<&'a Counter> {
    let journey = facts.journey(unit);
    let travelled = journey.start.distance(unit.at).max(journey.path.len() as u32);
    facts.enemy_within(unit.at, facts.scenario.longest_range + travelled, |enemy| {
        let range = facts.range(enemy);
        let mut visited = journey.path.iter().chain([&journey.start, &unit.at]);
        range > 0 && visited.any(|hex| enemy.at.distance(*hex) <= range)
    })
}

/// The changes to one of the sender's own units that would free it from a rule, and that nothing explains.
fn excuses(facts: Facts, unit: &Counter, change: &Change, may_be_hit: bool) -> Vec<&'static str> {
    let routs = change.state == Some(State::Routed) && unit.state != State::Routed;
    let rallies = change.state.is_some_and(|state| state < unit.state);
    let recovers = rallies
        || change.fatigue.is_some_and(|fatigue| fatigue < unit.fatigue)
        || change.ammo.is_some_and(|ammo| ammo < unit.ammo);
    // The game tests for rally and rout once, as the turn opens.
    let has_changed_state = facts.results_so_far(unit).any(|earlier| earlier.state.is_some());
    let began_routed = facts.as_it_began(unit).is_some_and(|began| began.state == State::Routed);
    let may_share_panic =
        || facts.friend_within(unit, unit.at, 1, |friend| friend.state == State::Routed).is_some();

    let mut claims = Vec::new();
    if rallies && has_changed_state && facts.phase == Phase::Movement {
        claims.push("rallies it in the phase in which it was shaken");
    }
    if routs && began_routed && has_changed_state && may_be_hit && facts.journey(unit).path.is_empty() {
        claims.push("routs it again where it has just rallied");
    }
    if change.eliminates() && !may_be_hit {
        claims.push("eliminates it");
    }
    if routs && !may_be_hit && !may_share_panic() {
        claims.push("routs it");
    }
    if recovers && facts.phase != Phase::Movement {
        claims.push("has it recover after the movement phase");
    }
    if isolates(unit, change) && !facts.cut_off(unit) {
        claims.push("calls it isolated");
    }
    claims
}

/// Each way in which a result harms an enemy.
fn harms(unit: &Counter, change: &Change) -> Vec<String> {
    let mut claims = Vec::new();
    if let Some(left) = change.strength
        && (1..unit.strength).contains(&left)
    {
        claims.push(format!("costs it {}", unit.count(unit.strength - left)));
    }
    if let Some(state) = change.state
        && state > unit.state
    {
        claims.push(format!("leaves it {state}"));
    }
    if change.eliminates() {
        claims.push("eliminates it".into());
    }
    if change.fatigue.is_some_and(|fatigue| fatigue > unit.fatigue) {
        claims.push("tires it".into());
    }
    if change.ammo.is_some_and(|ammo| ammo > unit.ammo) {
        claims.push("uses up its ammunition".into());
    }
    if isolates(unit, change) {
        claims.push("calls it isolated".into());
    }
    claims
}

fn isolates(unit: &Counter, change: &Change) -> bool {
    change.isolated == Some(true) && unit.isolated != Some(true)
}
