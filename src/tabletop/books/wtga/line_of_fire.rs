//! What lies between a firer and its target, and the arc of guns in a town.

use super::{Arm, Formation, Wtga};
use crate::tabletop::body::{Body, FAR};
use crate::tabletop::prelude::*;

const RULE: &str = "fire-blocked";
/// The arbiter's own margin. A unit with more of its own town than this before it is not lining the edge.
const NEAR_THE_EDGE: i64 = 2 * ONE;

pub fn check(play: &mut Play<Wtga>, key: Key, target: Key) {
    check_screens(play, key, target);
    check_dead_zone(play, key, target);
}

fn check_screens(play: &mut Play<Wtga>, key: Key, target: Key) {
    let between = play[key].body.bounds().with(play[target].body.bounds());
    let is_inside = |end: Key, town: &Shape| play[end].body.inset(ROUNDING).is_inside(town);
    // A town does not block the fire of those in it, nor fire at them. One that is deployed lines all its edges.
    let (mut blocking, mut occupied) = (Vec::new(), Vec::new());
    if play[key].traits.arm == Arm::Infantry {
        for town in play.ground_in(between, &[Terrain::Town]) {
            let inside: Vec<_> =
                [key, target].into_iter().filter(|end| is_inside(*end, &town.shape)).collect();
            if inside.is_empty() {
                blocking.push(&town.shape);
            } else if inside.iter().all(|end| play[*end].traits.formation != Formation::Deployed) {
                occupied.push(&town.shape);
            }
        }
    }
    // Each battery is grown a little, so that no line slips between two whose stands touch.
    let guns: Vec<_> = play
        .near(key, between)
        .into_iter()
        .filter(|other| play[*other].side == play[key].side && play[*other].traits.arm == Arm::Artillery)
        .map(|friend| play[friend].body.inset(-Wtga::TOUCH / 2 - ROUNDING))
        .collect();
    let mut lines = play[key].body.sight_lines(&play[target].body);
    lines.retain(|line| line.length_in(&blocking) <= Wtga::TOUCH && !guns.iter().any(|gun| line.meets(gun)));
    match lines.iter().map(|line| line.length_in(&occupied)).min() {
        None => play.breach(RULE, key, "has no line of fire past a town or its own side's guns.", None),
        Some(depth) if depth > NEAR_THE_EDGE + ROUNDING => {
            let words = format!(
                "fires through {} of a town that it or its target stands in. Do the published rules allow that?",
                play.length(depth)
            );
            play.query(RULE, key, &words);
        }
        Some(_) => {}
    }
}

/// The ground just below a flat top cannot be seen from well back on it, nor see up there.
fn check_dead_zone(play: &mut Play<Wtga>, key: Key, target: Key) {
    let hill_over = |upper: Key, lower: Key| {
        let hill = play.wholly_in(upper, &[Terrain::Hill])?;
        if play[lower].body.outline().meets(&hill.shape) { None } else { Some(&hill.shape) }
    };
    let (hill, upper, lower) = match (hill_over(key, target), hill_over(target, key)) {
        (Some(hill), _) => (hill, key, target),
        (None, Some(hill)) => (hill, target, key),
        (None, None) => return,
    };
    let Some(Fixed(depth)) = play.need(RULE, play.data().dead_zone, "the depth of a hill's dead zone") else {
        return;
    };
    let edge = Shape::line([&hill.points[..], &hill.points[..1]].concat());
    let back = play[upper].body.outline().distance(&edge);
    let below = play[lower].body.outline().distance(&edge);
    if back > depth + ROUNDING && below < depth - ROUNDING {
        let words = format!(
            "fires through a hill's dead zone: {} is {} from its edge.",
            play.label(lower),
            play.length(below)
        );
        let measure = Measure { line: play.shortest_line(key, target), length: below, limit: depth };
        play.breach(RULE, key, &words, Some(measure));
    }
}

pub fn check_arc(play: &mut Play<Wtga>, key: Key, target: Key) {
    const RULE: &str = "deployed-artillery-arc";
    let body = play[key].body;
    let outline = play[target].body.outline();
    // Straight ahead is in any arc, and behind is in none.
    if body.ahead(-ROUNDING, FAR).meets(&outline) {
        return;
    }
    let is_behind = body.extent(&play[target].body).furthest < 0;
    if !is_behind {
        let Some(angle) = play.need(RULE, play.data().gun_arc, "the guns' arc of fire") else { return };
        if arc_of_fire(&body, angle.0.clamp(0, RIGHT_ANGLE - ONE)).meets(&outline) {
            return;
        }
    }
    play.breach(RULE, key, "is in a town, and fires only along its own facing.", None);
}

/// The ground ahead, widening by `angle` from each front corner.
fn arc_of_fire(body: &Body, angle: i64) -> Shape {
    let edge = |side: i64| {
        let corner = side * body.half_width();
        [body.pose.point(corner, 0), body.pose.pivoted(corner, 0, side * angle).point(corner, FAR)]
    };
    Shape::hull([edge(-1), edge(1)].concat())
}
