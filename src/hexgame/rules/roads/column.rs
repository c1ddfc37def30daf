//! How much road a unit takes. Two rules share it.

use crate::hexgame::rules::prelude::*;

/// The longest tail that is looked for. A unit's tail is the road behind it that its men take up.
pub const LONGEST_TAIL: u32 = 12;

/// Whether the unit has used the road bonus in this half-turn, and has not since left the road or
/// deployed. A leader takes no room.
pub fn is_in_column(facts: Facts, unit: &Counter) -> bool {
    let has_used_bonus = unit.memory.road_bonus.is_some_and(|(_, when)| when == facts.half_turn());
    unit.arm != Arm::Leader
        && has_used_bonus
        && facts.scenario.parameters.movement.is_road_formation(unit.formation)
        && facts.scenario.map.has_road(unit.at)
}

/// The hexes of road that the unit takes up, its own included.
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
