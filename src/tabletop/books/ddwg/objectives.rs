//! Who holds an objective, and when it is contested.

use super::Ddwg;
use crate::ruling::Side;
use crate::tabletop::prelude::*;
use crate::tabletop::scenario::Feature;

const RULE: &str = "objective-contested";

/// A side's troops that reach into an objective.
fn occupants(play: &Play<Ddwg>, side: Side, objective: &Feature) -> Vec<Key> {
    let mut troops = play.army(side);
    troops.retain(|key| {
        let unit = &play[*key];
        unit.body.bounds().meets(objective.shape.bounds)
            && !unit.traits.arm.is_staff()
            && unit.body.inset(Ddwg::TOUCH).meets(&objective.shape)
    });
    troops
}

/// The first and last bounds of the melee that a unit is still in.
fn present_melee(play: &Play<Ddwg>, key: Key) -> Option<(u32, u32)> {
    let (first, last) = play[key].traits.lately.melee?;
    if play.is_recent(Some(last)) { Some((first, last)) } else { None }
}

/// Whether a unit is in the first bound of an attack, which does not yet contest an objective.
fn has_just_attacked(play: &Play<Ddwg>, key: Key) -> bool {
    play[key].traits.lately.charged.is_some_and(|(_, when)| when == play.half_turn())
        || present_melee(play, key).is_some_and(|(first, last)| first == last)
}

fn why_contested(play: &Play<Ddwg>, objective: &Feature) -> Option<&'static str> {
    let sides = Side::BOTH.map(|side| occupants(play, side, objective));
    let is_in_second_bound = |key: &Key| present_melee(play, *key).is_some_and(|(first, last)| last > first);
    if sides.iter().flatten().any(is_in_second_bound) {
        Some("a melee over it has gone into a second bound")
    } else if sides.iter().all(|troops| troops.iter().any(|key| !has_just_attacked(play, *key))) {
        Some("both sides occupy it")
    } else {
        None
    }
}

/// Judges a claim to the nearest objective, or a claim that it is contested.
pub fn hold(play: &mut Play<Ddwg>, key: Key, is_said_contested: bool) -> Result<(), OrderFault> {
    let outline = play[key].body.outline();
    let nearest =
        play.features(&[Terrain::Objective]).min_by_key(|objective| objective.shape.distance(&outline));
    let objective = nearest.ok_or_else(|| OrderFault::new("the table has no objective"))?;
    let fault = match (why_contested(play, objective), is_said_contested) {
        (Some(why), false) => format!("claims an objective that is contested: {why}."),
        (None, true) => {
            "says that an objective is contested. An attack contests it only from its second bound.".into()
        }
        (None, false) if !outline.meets(&objective.shape) => {
            "claims an objective that it does not occupy.".into()
        }
        _ => return Ok(()),
    };
    play.breach(RULE, key, &fault, None);
    Ok(())
}

pub fn note_contested(play: &mut Play<Ddwg>) {
    for objective in play.features(&[Terrain::Objective]) {
        if let Some(why) = why_contested(play, objective) {
            let words =
                format!("{} is contested: {why}.", objective.name.as_deref().unwrap_or("An objective"));
            play.find_that(Level::Note, RULE, None, &words, None);
        }
    }
}
