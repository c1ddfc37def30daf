//! How much road a unit takes. Two rules share it.

use crate::hexgame::rules::prelude::*;

/// How far ahead of a hex the unit whose tail it is in may stand.
pub const SEARCH: u32 = 12;

/// Whether it has used the road bonus in this half-turn, and has not since left the road or
/// deployed. A leader takes no room.
pub fn is_in_column(facts: Facts, unit: &Counter) -> bool {
    unit.arm != Arm::Leader
        && unit.memory.road_bonus.is_some_and(|(_, when)| when == facts.half_turn())
        && unit
            .formation
            .is_none_or(|formation| facts.scenario.parameters.movement.road_formations.contains(&formation))
        && facts.scenario.map.has_road(unit.at)
}

/// In hexes, its own included.
pub fn length(facts: Facts, unit: &Counter) -> usize {
    let terms = &facts.terms.road_column;
    let in_a_hex = match unit.arm {
        Arm::Infantry => terms.infantry,
        Arm::Cavalry => terms.cavalry,
        Arm::Artillery => terms.guns,
        Arm::Wagon if !unit.supplies => terms.wagons,
        Arm::Wagon | Arm::Leader => return 1,
    };
    unit.strength.div_ceil(in_a_hex.max(1)) as usize
}
