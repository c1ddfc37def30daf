//! What a move costs, and how far a unit may go in a bound.

use super::{Arm, Ddwg, WOODS, lists};
use crate::tabletop::play::stands_on;
use crate::tabletop::prelude::*;

const RULE: &str = "move-distance";
const BUSH: [Terrain; 3] = [Terrain::Bush, Terrain::Ploughed, Terrain::Rough];
const OBSTACLES: [Terrain; 5] =
    [Terrain::Wall, Terrain::Hedge, Terrain::Stream, Terrain::River, Terrain::Town];

/// Its length, with what the terrain adds.
fn cost_of(play: &mut Play<Ddwg>, trace: &Trace) -> i64 {
    let data = play.data();
    let mut cost = trace.length();
    let woods = play.ground_in(trace.bounds(), &WOODS);
    let bush = play.ground_in(trace.bounds(), &BUSH);
    let in_woods = |body: &_| stands_on(body, &woods, ROUNDING);
    let lengths = [
        trace.length_while(in_woods),
        trace.length_while(|body| stands_on(body, &bush, ROUNDING) && !in_woods(body)),
    ];
    for (length, (factor, what)) in lengths
        .into_iter()
        .zip([(data.open_woods, "the cost of open woods"), (data.bush, "the cost of bush")])
        .filter(|(length, _)| *length > 0)
    {
        cost += play.need(RULE, factor, what).map_or(0, |factor| length * (factor.0 - ONE) / ONE);
    }
    // An obstacle is paid for once, by the move that first reaches across it.
    let is_crossed = |obstacle: &Shape| {
        trace.start.inset(ROUNDING).crossings(obstacle).next().is_none()
            && trace.sweeps(ROUNDING).any(|swept| swept.crossings(obstacle).next().is_some())
    };
    let is_bridged = play
        .ground_in(trace.bounds(), &[Terrain::Bridge])
        .iter()
        .any(|bridge| trace.passes_through(&bridge.shape, 0));
    let obstacles = play
        .ground_in(trace.bounds(), &OBSTACLES)
        .into_iter()
        .filter(|obstacle| {
            is_crossed(&obstacle.shape)
                && !(is_bridged && matches!(obstacle.kind, Terrain::Stream | Terrain::River))
        })
        .count() as i64;
    if obstacles > 0 {
        cost += obstacles
            * play.need(RULE, data.obstacle, "the cost of a minor obstacle").map_or(0, |toll| toll.0);
    }
    cost
}

/// For a `move`.
pub fn check(play: &mut Play<Ddwg>, key: Key, trace: &Trace) {
    let cost = cost_of(play, trace);
    play[key].traits.lately.this_bound.spent += cost;
    let traits = &play[key].traits;
    let bound = traits.lately.this_bound.clone();
    let is_fast = traits.arm == Arm::Infantry && lists::is_prussian(play, key);
    let rate = if is_fast { traits.fast_rate } else { traits.rate };
    let Some(rate) = play.need(RULE, rate, "each unit's rate, and the faster one of Prussian infantry")
    else {
        return;
    };
    let moves = if bound.is_marching { play.settings.move_distance.march_times } else { 1 };
    let allowance = rate.0 * i64::from(moves);
    play.check_distance(RULE, key, trace, bound.spent, allowance);
    if bound.rushed > 0 && !play.has_violation(RULE, key) {
        play.check_free_move(key, trace, [bound.spent + bound.rushed, allowance]);
    }
}

/// For a charge or an evade. Returns all that the unit has used in this bound.
pub fn rush(play: &mut Play<Ddwg>, key: Key, trace: &Trace) -> i64 {
    let cost = cost_of(play, trace);
    let bound = &mut play[key].traits.lately.this_bound;
    bound.rushed += cost;
    bound.spent + bound.rushed
}
