//! What a move costs, and how far a unit may go in a bound.

use super::{Arm, Ddwg, WOODS, lists};
use crate::tabletop::play::stands_on;
use crate::tabletop::prelude::*;

const RULE: &str = "move-distance";
const BUSH: [Terrain; 3] = [Terrain::Bush, Terrain::Ploughed, Terrain::Rough];
const OBSTACLES: [Terrain; 5] =
    [Terrain::Wall, Terrain::Hedge, Terrain::Stream, Terrain::River, Terrain::Town];

/// A move's length, with what the terrain adds.
fn cost_of(play: &mut Play<Ddwg>, trace: &Trace) -> i64 {
    let data = play.data();
    let woods = play.ground_in(trace.bounds(), &WOODS);
    let bush = play.ground_in(trace.bounds(), &BUSH);
    let is_in_woods = |body: &_| stands_on(body, &woods, ROUNDING);
    let in_woods = trace.length_while(is_in_woods);
    let in_bush = trace.length_while(|body| stands_on(body, &bush, ROUNDING) && !is_in_woods(body));
    let obstacles = obstacles_crossed(play, trace);

    let mut cost = trace.length();
    if in_woods > 0
        && let Some(factor) = play.need(RULE, data.open_woods, "the cost of open woods")
    {
        cost += in_woods * (factor.0 - ONE) / ONE;
    }
    if in_bush > 0
        && let Some(factor) = play.need(RULE, data.bush, "the cost of bush")
    {
        cost += in_bush * (factor.0 - ONE) / ONE;
    }
    if obstacles > 0
        && let Some(each) = play.need(RULE, data.obstacle, "the cost of a minor obstacle")
    {
        cost += obstacles * each.0;
    }
    cost
}

/// An obstacle is paid for once, by the move that first reaches across it. Water costs nothing at a bridge.
fn obstacles_crossed(play: &Play<Ddwg>, trace: &Trace) -> i64 {
    let is_crossed = |obstacle: &Shape| {
        trace.start.inset(ROUNDING).crossings(obstacle).next().is_none()
            && trace.sweeps(ROUNDING).any(|swept| swept.crossings(obstacle).next().is_some())
    };
    let bridges = play.ground_in(trace.bounds(), &[Terrain::Bridge]);
    let takes_bridge = bridges.iter().any(|bridge| trace.passes_through(&bridge.shape, 0));
    let mut count = 0;
    for obstacle in play.ground_in(trace.bounds(), &OBSTACLES) {
        let is_bridged = takes_bridge && matches!(obstacle.kind, Terrain::Stream | Terrain::River);
        if !is_bridged && is_crossed(&obstacle.shape) {
            count += 1;
        }
    }
    count
}

/// Pays for an ordinary move, and holds all of the bound's to the unit's rate.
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
        play.check_free_move(key, trace, bound.spent + bound.rushed, allowance);
    }
}

/// Pays for a charge or an evade. Returns all that the unit has used in this bound.
pub fn rush(play: &mut Play<Ddwg>, key: Key, trace: &Trace) -> i64 {
    let cost = cost_of(play, trace);
    let bound = &mut play[key].traits.lately.this_bound;
    bound.rushed += cost;
    bound.spent + bound.rushed
}
