//! What towns and entrenchments do to cavalry.

use super::{Arm, Formation, Wtga};
use crate::tabletop::prelude::*;

pub const BUILT: [Terrain; 2] = [Terrain::Town, Terrain::Entrenchment];

/// Disorders cavalry that touches a town on its way.
pub fn judge_travel(play: &mut Play<Wtga>, Travel { key, trace, manner }: &Travel) {
    if play.quirks.only_chosen_moves_disorder && *manner != Manner::Chosen {
        return;
    }
    let has_known_path = *manner != Manner::Recorded;
    let touches = |town: &Shape| {
        trace.end.outline().is_within(town, ROUNDING)
            || (has_known_path && trace.sweeps(0).any(|swept| swept.is_within(town, ROUNDING)))
    };
    let near = play.ground_in(trace.bounds(), &BUILT);
    if let Some(town) = near.into_iter().find(|town| touches(&town.shape)) {
        disorder_cavalry(play, *key, town.kind);
    }
}

pub fn check_deployed_cavalry(play: &mut Play<Wtga>, key: Key) {
    let traits = &play[key].traits;
    let is_deployed = traits.arm == Arm::Cavalry && traits.formation == Formation::Deployed;
    if is_deployed && play.clips(&play[key].body, &[Terrain::Town], ROUNDING).is_some() {
        play.breach("cavalry-in-town", key, "is mounted, and so may not deploy in a town.", None);
    }
}

pub fn disorder_cavalry(play: &mut Play<Wtga>, key: Key, kind: Terrain) {
    if play[key].traits.arm == Arm::Cavalry && play[key].state == State::Good {
        let words = format!("touched the {kind}, and is disordered.");
        play.settle("cavalry-in-town", key, State::Disordered, &words);
    }
}
