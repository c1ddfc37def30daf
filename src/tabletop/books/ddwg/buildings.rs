//! How many figures a building holds, and the cover that it gives.

use super::Ddwg;
use crate::tabletop::prelude::*;
use crate::tabletop::scenario::Feature;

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
    let has_moved = |key: &Key| play[*key].traits.lately.this_bound.began.is_some();
    let newcomers: Vec<_> = crowd.iter().copied().filter(has_moved).collect();
    let blamed = if newcomers.is_empty() { crowd } else { &newcomers };
    for key in blamed {
        play.breach("building-capacity", *key, &words, None);
    }
}

pub fn check_set_up(play: &mut Play<Ddwg>) {
    for crowd in crowds(play) {
        blame_crowd(play, &crowd);
    }
}

/// At the end of each bound. A crowd that both sides accepted in the set-up may stay as it is.
pub fn check_in_play(play: &mut Play<Ddwg>) {
    for crowd in crowds(play) {
        let is_as_set_up = crowd.iter().all(|key| play[*key].body == play.scenario.units[*key].body);
        if !(is_as_set_up && play.scenario.accept_illegal_set_up) {
            blame_crowd(play, &crowd);
        }
    }
}

/// Says so if a unit that is shot at or attacked is in cover.
pub fn note_cover(play: &mut Play<Ddwg>, key: Key) {
    let centre = play[key].body.centre();
    let shelter =
        play.features(&[Terrain::Town, Terrain::Building]).find(|feature| feature.shape.holds(centre));
    if let Some(shelter) = shelter {
        let place = if shelter.kind == Terrain::Town { "a built-up area" } else { "a building" };
        play.note("building-capacity", key, &format!("is in {place}, and so counts as in cover."));
    }
}
