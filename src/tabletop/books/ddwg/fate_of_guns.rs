//! When guns are lost. A battalion gun shares its battalion's fate, and a battery is lost only by capture.

use super::{Arm, Ddwg};
use crate::tabletop::play::Outcome;
use crate::tabletop::prelude::*;

const RULE: &str = "battalion-gun-fate";

pub fn judge_result(play: &mut Play<Ddwg>, key: Key, outcome: &Outcome) {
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

/// A battalion's own guns.
pub fn guns_of(play: &Play<Ddwg>, key: Key) -> Vec<Key> {
    let mut guns = play.friends(key);
    guns.retain(|gun| {
        let traits = &play[*gun].traits;
        traits.arm == Arm::BattalionGun && traits.parent.as_ref() == Some(&play[key].id)
    });
    guns
}

/// A battalion that is routed, lost or wiped out loses its guns.
pub fn settle_guns(play: &mut Play<Ddwg>, key: Key) {
    let is_wiped_out = play.is_wiped_out(key) && !play.quirks.guns_outlive_their_battalion;
    if is_wiped_out || matches!(play[key].state, State::Routed | State::Lost) {
        for gun in guns_of(play, key) {
            play.settle(RULE, gun, State::Lost, &format!("is lost with {}.", play.label(key)));
        }
    }
}
