//! Spiking abandoned guns, which takes a unit's whole turn.

use super::{Arm, Wtga};
use crate::tabletop::prelude::*;

const RULE: &str = "spiking-guns";

/// Notes a move, a shot or a combat, none of which goes with spiking guns.
pub fn note_action(play: &mut Play<Wtga>, key: Key) {
    if play[key].traits.this_turn.has_spiked {
        play.breach(RULE, key, "spiked guns this turn, and so must do nothing else.", None);
    }
    play[key].traits.this_turn.has_acted = true;
}

pub fn spike(play: &mut Play<Wtga>, key: Key, guns: Key) {
    let unit = &play[key];
    let are_abandoned_guns = play[guns].traits.arm == Arm::Artillery && play[guns].state == State::Abandoned;
    let is_fit = matches!(unit.traits.arm, Arm::Infantry | Arm::Cavalry) && unit.state == State::Good;
    let faults = [
        (!are_abandoned_guns, "can spike only abandoned guns."),
        (!is_fit, "is not foot or horse in good order, so cannot spike guns."),
        (!play.touches(key, guns), "is not touching the guns that it spikes."),
        (unit.traits.this_turn.has_acted, "has moved, fired or fought this turn, so cannot spike guns."),
    ];
    play.breach_for_first(RULE, key, faults);
    play.engage("spike", key, guns, "spiked");
    play[key].traits.this_turn.has_spiked = true;
    play[guns].state = State::Lost;
}
