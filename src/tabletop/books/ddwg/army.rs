//! Objectives, buildings, and the fate of guns.

use super::{Arm, Ddwg};
use crate::ruling::Side;
use crate::tabletop::prelude::*;
use crate::tabletop::results::Outcome;
use crate::tabletop::scenario::Feature;

/// Why it is contested, if it is.
fn contest(play: &Play<Ddwg>, objective: &Feature) -> Option<&'static str> {
    let present = |side| {
        play.army(side).into_iter().filter(|key| {
            play[*key].body.bounds().meets(objective.shape.bounds)
                && !play[*key].traits.arm.is_staff()
                && play[*key].body.inset(Ddwg::TOUCH).meets(&objective.shape)
        })
    };
    let melee = |key: Key| play[key].traits.lately.melee.filter(|(_, last)| last + 1 >= play.half_turn());
    let has_just_attacked = |key: Key| {
        play[key].traits.lately.charged.is_some_and(|(_, when)| when == play.half_turn())
            || melee(key).is_some_and(|(first, last)| first == last)
    };
    if Side::BOTH
        .into_iter()
        .flat_map(present)
        .any(|key| melee(key).is_some_and(|(first, last)| last > first))
    {
        return Some("a melee over it has gone into a second bound");
    }
    Side::BOTH
        .into_iter()
        .all(|side| present(side).any(|key| !has_just_attacked(key)))
        .then_some("both sides occupy it")
}

pub fn hold(play: &mut Play<Ddwg>, key: Key, is_said_contested: bool) -> Option<()> {
    let nearest = play
        .features(&[Terrain::Objective])
        .min_by_key(|objective| objective.shape.distance(&play[key].body.outline()));
    let objective = nearest.or_else(|| play.refuse("the table has no objective"))?;
    let fault = match (contest(play, objective), is_said_contested) {
        (Some(why), false) => format!("claims an objective that is contested: {why}."),
        (None, true) => {
            "says that an objective is contested. An attack contests it only from its second bound.".into()
        }
        (None, false) if !play[key].body.outline().meets(&objective.shape) => {
            "claims an objective that it does not occupy.".into()
        }
        _ => return Some(()),
    };
    play.breach("objective-contested", key, &fault, None);
    Some(())
}

pub fn note_objectives(play: &mut Play<Ddwg>) {
    for objective in play.features(&[Terrain::Objective]) {
        if let Some(why) = contest(play, objective) {
            let words =
                format!("{} is contested: {why}.", objective.name.as_deref().unwrap_or("An objective"));
            play.find_that(Level::Note, "objective-contested", None, &words, None);
        }
    }
}

/// The units in each building that holds too many of the side's figures.
fn crowds(play: &Play<Ddwg>) -> Vec<Vec<Key>> {
    let army = play.army(play.side());
    let inside = |building: &Feature| -> Vec<Key> {
        army.iter().copied().filter(|key| building.shape.holds(play[*key].body.centre())).collect()
    };
    let most = play.settings.building_capacity.figures as u32;
    play.features(&[Terrain::Building]).map(inside).filter(|crowd| figures_of(play, crowd) > most).collect()
}

fn figures_of(play: &Play<Ddwg>, keys: &[Key]) -> u32 {
    keys.iter().map(|key| play[*key].strength).sum()
}

/// Those who came in during this bound are blamed, or else all who are there.
fn blame_crowd(play: &mut Play<Ddwg>, crowd: &[Key]) {
    let most = play.settings.building_capacity.figures;
    let words = format!("makes {} figures in one building, which holds {most}.", figures_of(play, crowd));
    let newcomers: Vec<_> =
        crowd.iter().copied().filter(|key| play[*key].traits.lately.this_bound.began.is_some()).collect();
    for key in if newcomers.is_empty() { crowd } else { &newcomers } {
        play.breach("building-capacity", *key, &words, None);
    }
}

pub fn check_buildings(play: &mut Play<Ddwg>) {
    crowds(play).iter().for_each(|crowd| blame_crowd(play, crowd));
}

/// At the end of each bound. A crowd that both sides accepted in the set-up may stay as it is.
pub fn check_buildings_in_play(play: &mut Play<Ddwg>) {
    for crowd in crowds(play) {
        let is_as_set_up = crowd.iter().all(|key| play[*key].body == play.scenario.units[*key].body);
        if !(is_as_set_up && play.scenario.accept_illegal_set_up) {
            blame_crowd(play, &crowd);
        }
    }
}

/// For a unit that is shot at or attacked.
pub fn note_cover(play: &mut Play<Ddwg>, key: Key) {
    let centre = play[key].body.centre();
    let shelter =
        play.features(&[Terrain::Town, Terrain::Building]).find(|feature| feature.shape.holds(centre));
    if let Some(shelter) = shelter {
        let place = if shelter.kind == Terrain::Town { "a built-up area" } else { "a building" };
        play.note("building-capacity", key, &format!("is in {place}, and so counts as in cover."));
    }
}

pub fn judge_result(play: &mut Play<Ddwg>, key: Key, outcome: &Outcome) {
    const RULE: &str = "battalion-gun-fate";
    let has_lost_last_gunner = play[key].strength == 0 && outcome.strength.or(outcome.loses).is_some();
    match play[key].traits.arm {
        Arm::Battery if play[key].state == State::Lost && !outcome.captured => {
            play.breach(RULE, key, "is recorded as lost. A battery's guns are lost only by capture.", None);
        }
        Arm::BattalionGun if has_lost_last_gunner => {
            play.settle(RULE, key, State::Lost, "has lost its last gunner, and is lost.");
        }
        _ => {}
    }
    settle_guns(play, key);
}

pub fn guns_of(play: &Play<Ddwg>, key: Key) -> Vec<Key> {
    play.friends(key)
        .into_iter()
        .filter(|gun| {
            play[*gun].traits.arm == Arm::BattalionGun
                && play[*gun].traits.parent.as_ref() == Some(&play[key].id)
        })
        .collect()
}

pub fn settle_guns(play: &mut Play<Ddwg>, key: Key) {
    let is_destroyed = play.is_wiped_out(key) && !play.is_old_turn;
    if is_destroyed || matches!(play[key].state, State::Routed | State::Lost) {
        for gun in guns_of(play, key) {
            play.settle(
                "battalion-gun-fate",
                gun,
                State::Lost,
                &format!("is lost with {}.", play.label(key)),
            );
        }
    }
}
