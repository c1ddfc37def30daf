//! What every book's shots and melees have in common.

use crate::tabletop::prelude::*;

impl<B: Book> Play<'_, B> {
    /// Tells of an attack, which explains the results that are then recorded for both units.
    pub fn engage(&mut self, kind: &str, key: Key, target: Key, verb: &str) {
        // A unit that a roll left in good order may still be harmed by this.
        let is_open_again = |unit: Key, state: State| state == State::Good && (unit == key || unit == target);
        self.position.settled.retain(|settled| !is_open_again(settled.unit, settled.state));
        self.check_fit_to_attack(key);
        let now = Some(self.half_turn());
        for each in [key, target] {
            self[each].engaged = now;
            if kind != "fire" {
                self[each].fought = now;
                self[each].pressed = now;
            }
        }
        self[target].pressed = now;
        self[target].spared = None;
        let way = vec![self[key].body.centre(), self[target].body.centre()];
        self.tell(kind, key, &format!("{verb} {}", self.label(target)), way);
    }

    pub fn shoot(&mut self, key: Key, target: Key, verb: &str) {
        self.spend_shot(key);
        self[target].melee_margin = None;
        self.engage("fire", key, target, verb);
    }

    /// Notes that a unit has fired, whether at a unit or at a building.
    pub fn spend_shot(&mut self, key: Key) {
        if self.position.fired.contains(&key) {
            self.doubt(
                key,
                "has already fired this turn. Do the published rules give it a second shot?",
                None,
            );
        }
        self.check_fit_to_shoot(key);
        self.position.fired.push(key);
    }

    pub fn fight(&mut self, key: Key, target: Key, verb: &str) {
        if !self.touches(key, target) {
            let words = format!(
                "fights {} from {} away. Should it have moved to contact first?",
                self.label(target),
                self.length(self.gap(key, target))
            );
            self.doubt(key, &words, Some(self.between(key, target, B::TOUCH)));
        }
        self.engage("melee", key, target, verb);
    }
}
