//! Units that the players' game takes off the map on schedule.

use chrono::NaiveDateTime;

use super::family::{Family, Member};
use crate::hexgame::model::{GameState, Scenario, Unit};

/// Takes off the map the units that the players' game has withdrawn on schedule, and blames nobody.
pub fn withdraw(scenario: &Scenario, state: &mut GameState, families: &mut Vec<Family>, time: NaiveDateTime) {
    let is_due = |member: &Member| {
        member.was.is_some_and(|key| is_due_to_withdraw(scenario, &state.position[key], time))
    };
    let is_gone = |family: &mut Family| family.is_gone() && family.members.iter().any(is_due);
    let gone: Vec<_> = families.extract_if(.., is_gone).flat_map(|family| family.members).collect();
    for key in gone.into_iter().filter_map(|member| member.was) {
        let side = state.position[key].side;
        state.position.remove(key);
        state.position.edit(key).memory.has_exited = true;
        state.knowledge[side.enemy()].lose_sight_of(key);
    }
}

pub fn is_due_to_withdraw(scenario: &Scenario, unit: &Unit, time: NaiveDateTime) -> bool {
    scenario.first_withdrawals[unit.side].get(&unit.id).is_some_and(|from| *from <= time)
}
