//! Moves, evades, routs and surrenders.

use super::sight::is_target;
use super::{Arm, Ddwg, Formation, charges, command, distance, fate_of_guns};
use crate::tabletop::body::{Body, FAR};
use crate::tabletop::play::Outcome;
use crate::tabletop::prelude::*;

pub fn judge_travel(play: &mut Play<Ddwg>, Travel { key, trace, manner }: &Travel) {
    let key = *key;
    let now = play.half_turn();
    let has_moved = !trace.legs.is_empty() || trace.start.pose != trace.end.pose;
    if has_moved {
        play[key].traits.lately.moved = Some(now);
    }
    let is_flight = matches!(manner, Manner::Compelled | Manner::Recorded) && trace.length() > 0;
    if is_flight && play[key].state == State::Routed {
        let rout = &mut play[key].traits.lately.rout;
        *rout = Some((rout.map_or(now, |(first, _)| first), now));
    }
    match play[key].traits.arm {
        Arm::Battery => check_water(play, key, trace),
        Arm::Commander => command::note_arrival(play, key, trace.start),
        _ => {}
    }
    if play[key].side == play.side() {
        let began = *play[key].traits.lately.this_bound.began.get_or_insert(trace.start);
        note_approach(play, key, trace);
        charges::check_contacts(play, key, began);
    }
}

/// A result can rally a unit or give it up, as the orders for those do.
pub fn judge_result(play: &mut Play<Ddwg>, key: Key, outcome: &Outcome, was: State) {
    if outcome.captured && matches!(play[key].traits.arm, Arm::Infantry | Arm::Cavalry) {
        check_surrender(play, key);
    }
    if was != State::Good && play[key].state == State::Good {
        check_rally(play, key);
    }
    if play[key].state != State::Routed {
        play[key].traits.lately.rout = None;
    }
}

/// Notes for each enemy what a move means to its shooting.
fn note_approach(play: &mut Play<Ddwg>, key: Key, trace: &Trace) {
    let ahead = trace.end.ahead(0, FAR);
    let [start, end] = [trace.start, trace.end].map(|body| body.outline());
    let is_approached =
        |enemy: Shape| ahead.meets(&enemy) && enemy.distance(&end) < enemy.distance(&start) - ROUNDING;
    for enemy in play.enemies(key) {
        let is_new_target = !play[key].traits.arm.is_staff()
            && is_target(play, enemy, key)
            && !play.with_unit_at(key, trace.start, |play| is_target(play, enemy, key));
        let comes_on =
            ahead.bounds.meets(play[enemy].body.bounds()) && is_approached(play[enemy].body.outline());
        let lately = &mut play[enemy].traits.lately;
        if is_new_target {
            lately.first_target.get_or_insert(key);
        }
        if comes_on {
            lately.advancing.push(key);
        }
    }
}

fn check_water(play: &mut Play<Ddwg>, key: Key, trace: &Trace) {
    let has_crossing_at = |point| {
        let mut ways = play.features(&[Terrain::Ford, Terrain::Bridge]);
        ways.any(|way| way.shape.is_within(&Shape::line(vec![point]), Ddwg::TOUCH))
    };
    let wades = |water: &Shape| {
        trace.sweeps(ROUNDING).any(|swept| swept.crossings(water).any(|point| !has_crossing_at(point)))
    };
    let waters = play.ground_in(trace.bounds(), &[Terrain::Stream, Terrain::River]);
    if waters.iter().any(|water| wades(&water.shape)) {
        play.breach("artillery-crosses-water", key, "crossed water where there is no ford or bridge.", None);
    }
}

pub fn march(
    play: &mut Play<Ddwg>,
    key: Key,
    steps: &[Step],
    is_march: bool,
    is_manhandled: bool,
) -> Result<(), OrderFault> {
    let trace = play.march(key, steps, "moved", Manner::Chosen)?;
    if is_manhandled {
        play[key].traits.lately.manhandled = Some(play.half_turn());
    }
    play[key].traits.lately.this_bound.is_marching |= is_march;
    distance::check(play, key, &trace);
    Ok(())
}

pub fn form(play: &mut Play<Ddwg>, key: Key, formation: Formation) -> Result<(), OrderFault> {
    let unit = &mut play[key];
    unit.traits.formation = formation;
    let abreast = match formation {
        Formation::Column => 1,
        Formation::Square => unit.body.square_side(),
        Formation::Line | Formation::Skirmish => unit.body.stands,
    };
    play.put(key, Body { abreast, ..play[key].body })?;
    play.tell("form", key, &format!("formed {formation}"), Vec::new());
    if !play[key].traits.arm.can_take(formation) {
        play.doubt_formation(key, formation);
    }
    Ok(())
}

pub fn evade(play: &mut Play<Ddwg>, key: Key, steps: &[Step]) -> Result<(), OrderFault> {
    let trace = play.march_unmeasured(key, steps, "evaded")?;
    // With no charge to run from, it is held to an ordinary move.
    if !play.is_recent(play[key].traits.lately.was_charged) {
        let cost = distance::rush(play, key, &trace);
        if let Some(rate) = Ddwg::best_rate(play, key) {
            play.check_free_move(key, &trace, cost, rate);
        }
    }
    play[key].traits.lately.evaded = Some(play.half_turn());
    if play[key].traits.formation == Formation::Skirmish && play.is_on("battalion-gun-fate") {
        for gun in fate_of_guns::guns_of(play, key) {
            let mut body = play[gun].body;
            let (right, ahead) = trace.start.pose.local(body.pose.at);
            body.pose = trace.end.pose.shifted(right, ahead);
            play.put(gun, body)?;
            play.note("battalion-gun-fate", gun, &format!("evades with {}.", play.label(key)));
        }
    }
    Ok(())
}

pub fn rout(play: &mut Play<Ddwg>, key: Key, steps: &[Step]) -> Result<(), OrderFault> {
    play.rout(key, steps)?;
    fate_of_guns::settle_guns(play, key);
    Ok(())
}

fn check_surrender(play: &mut Play<Ddwg>, key: Key) {
    let body = play[key].body;
    let reach = play.settings.early_surrender.surrounded_paces.0;
    let half = body.half_width();
    let depth = body.depth();
    let beside = |side: i64| body.pose.shifted(side * (half + reach / 2), 0).rectangle(reach / 2, -depth, 0);
    let ways_out =
        [body.ahead(0, reach), body.pose.rectangle(half, -depth - reach, -depth), beside(-1), beside(1)];
    let is_surrounded = ways_out
        .iter()
        .all(|way| play.enemies(key).into_iter().any(|enemy| way.meets(&play[enemy].body.outline())));
    // A rout is continued in a later bound, however many orders its first bound took.
    let has_fled = play[key].traits.lately.rout.is_some_and(|(first, last)| last > first);
    if !is_surrounded && !has_fled {
        let words = "surrenders, though it is not surrounded and has not continued a rout.";
        play.breach("early-surrender", key, words, None);
    }
}

pub fn surrender(play: &mut Play<Ddwg>, key: Key) {
    check_surrender(play, key);
    play.tell("surrender", key, "surrendered", Vec::new());
    play[key].state = State::Lost;
    fate_of_guns::settle_guns(play, key);
}

fn check_rally(play: &mut Play<Ddwg>, key: Key) {
    if play[key].traits.lately.evaded == Some(play.half_turn()) {
        play.breach("rally-after-evade", key, "evaded in this bound, so may not rally in it.", None);
    }
}

pub fn rally(play: &mut Play<Ddwg>, key: Key) {
    check_rally(play, key);
    play[key].engaged = Some(play.half_turn());
    play.tell("rally", key, "rallied", Vec::new());
}
