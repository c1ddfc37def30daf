//! Writes a position as the players' game would save it.

use crate::geometry::Facing;
use crate::hexgame::model::{Arm, Counter, Formation, Phase, State};
use crate::hexgame::play::Battle;
use crate::ruling::Side;

pub fn save_of(Battle { scenario, state, .. }: &Battle) -> String {
    let allies_to_move = u8::from(scenario.sides[state.in_hand.sender()] == "allied");
    let clock = state.time.format("%Y %-m %-d %-H %-M");
    let phase = match state.in_hand.first_phase {
        Phase::Movement => 0,
        Phase::DefensiveFire => 1,
        _ => 2,
    };
    let heading =
        format!("{clock} {allies_to_move} {phase} {} {}", state.in_hand.turn, scenario.clock.last_turn());
    let files = scenario
        .source
        .as_ref()
        .map_or("A.map\nA.oob".into(), |source| format!("{}\n{}", source.map, source.oob));
    let armies = Side::BOTH.into_iter().flat_map(|side| state.position.stacked(side));
    let counters: String = armies.map(counter_line).collect();
    format!("11\n{}\n{heading}\n0\n0\n0\n{files}\nA.pdt\n0\n0\n0\n0\n{counters}0\n", scenario.title)
}

/// Squares and routs get a flag that has not been decoded.
pub fn counter_line(unit: &Counter) -> String {
    const UNDECODED: u32 = 1 << 3;
    let formation = match unit.formation {
        Some(Formation::Line | Formation::Unlimbered) => 0,
        Some(Formation::Square) => UNDECODED,
        Some(Formation::Skirmish) => 1 << 18 | 1 << 23,
        Some(Formation::Squadron | Formation::Piquet) => 1 << 18 | 1 << 25,
        _ => 1 << 18,
    };
    let state = match unit.state {
        State::Good => 0,
        State::Disordered => 1 << 12,
        State::Routed => UNDECODED,
    };
    format!(
        "1 {} {} 1 {} {} 0 {} {} {}\n",
        leaf(unit.parent.as_ref().unwrap_or(&unit.id)),
        1 << Facing::ALL.iter().position(|facing| *facing == unit.facing).unwrap_or_default(),
        if unit.arm == Arm::Leader { 1 } else { unit.strength },
        u32::from(unit.fatigue) * 100,
        formation | state | u32::from(unit.fixed) << 9,
        unit.at.x,
        unit.at.y,
    )
}

/// An import numbers the parts of a unit, and a save does not.
fn leaf(id: &str) -> &str {
    let is_number = |suffix: &str| suffix.trim_start_matches('s').parse::<u32>().is_ok();
    id.rsplit_once('-').filter(|(_, suffix)| is_number(suffix)).map_or(id, |(leaf, _)| leaf)
}
