//! Refuses orders that make no sense, by walking through them as if every order succeeded.
//!
//! This file refuses orders for another battle, turn or side. `actions.rs` has the faults of each kind of order.
//! An order that only breaks a rule is not refused: it is played, and draws a finding.
//!
//! Vetting reads only the sender's own units and the enemies that he knew before the file. That is what keeps a
//! refusal from being a way to scout.

mod actions;
mod rehearsal;
mod routes;

use self::rehearsal::Rehearsal;
use super::Battle;
use crate::hexgame::model::{Phase, Sighting, TurnFile, UnitKey};
use crate::input::{Refusal, limits, one_of, same_words};
use crate::ruling::Side;

/// Adds every fault to `refusal`. It also fills in the paths of routes, and matches the enemy ids in results with
/// their units.
pub fn vet(battle: &Battle, file: &str, turn: &mut TurnFile, refusal: &mut Refusal) {
    if !check_heading(battle, file, turn, refusal) {
        return;
    }
    let count: usize = turn.phases.iter().map(|(_, orders)| orders.len()).sum();
    if count > limits::ACTIONS {
        refusal.add(file, "phases", format!("{count} actions are over the limit of {}", limits::ACTIONS));
        return;
    }
    let phases = battle.state.in_hand.phases();
    let mut rehearsal = Rehearsal::new(battle, file, refusal);
    for (phase, orders) in &mut turn.phases {
        if !phases.contains(phase) && !orders.is_empty() {
            let cause = format!("this move may hold only {}", one_of(phases));
            rehearsal.refusal.add(file, format!("phases.{phase}"), cause);
        }
        for order in orders {
            rehearsal.place.clone_from(&order.place);
            rehearsal.rehearse(&mut order.action);
            if *phase == Phase::Melee {
                rehearsal.pathfinder.note_retreat(&order.action);
            }
        }
    }
}

/// Adds a fault if the file names another battle, turn or side. Returns whether its orders are still worth vetting.
/// They are not if they start from another position, since their faults would bury this one.
fn check_heading(battle: &Battle, file: &str, turn: &TurnFile, refusal: &mut Refusal) -> bool {
    let scenario = &*battle.scenario;
    let in_hand = battle.state.in_hand;
    if let Some(title) = &turn.battle
        && !same_words(title, &scenario.title)
    {
        let own = &scenario.title;
        let cause =
            format!("this is another game's file: it is for \"{title:.200}\", and this game is \"{own}\"");
        refusal.add(file, "battle", cause);
        return false;
    }
    if let Some(number) = turn.turn
        && number != in_hand.turn
    {
        let is_old = number < in_hand.turn;
        let opening = if is_old { "this is an earlier turn's file: it" } else { "this file" };
        let cause = format!("{opening} is for turn {number}, but the game is at turn {}", in_hand.turn);
        refusal.add(file, "turn", cause);
        if is_old {
            return false;
        }
    }
    let sender = &scenario.sides[in_hand.sender()];
    if let Some(side) = &turn.side
        && side != sender
    {
        refusal.add(file, "side", format!("this file is from \"{side}\", but the move is with \"{sender}\""));
        let is_from_the_enemy = Side::named(side, &scenario.sides).is_some();
        return !is_from_the_enemy;
    }
    true
}

/// The enemies that a side may name in its orders. In the narrow view there are none: it knows them only by their
/// hexes.
pub fn named_enemies(battle: &Battle, side: Side) -> impl Iterator<Item = (UnitKey, &Sighting)> {
    let sightings =
        if battle.has_narrow_view() { None } else { Some(battle.state.knowledge[side].sightings()) };
    sightings.into_iter().flatten()
}
