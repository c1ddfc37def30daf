//! Surrender. Prisoners stay with their own side, which marches them where the captor orders.

use super::Playing;
use super::marching::step_cost;
use crate::geometry::Hex;
use crate::hexgame::model::{Mover, Presence, State, UnitKey};
use crate::hexgame::play::judgement::Sight;
use crate::hexgame::rules::{Deed, Journey, March};
use crate::ruling::{Event, Side};

impl Playing<'_> {
    pub(super) fn surrender(&mut self, id: &str) {
        let Some(key) = self.own(id) else { return };
        let deed = format!("surrendered at {}", self.judging.unit(key).at);
        self.announce(self.judging.event("surrender", key, &deed));
        self.judging.state.position.take_prisoner(key);
        let half_turn = self.judging.state.in_hand.half_turn();
        let party = self.judging.state.position.edit(key);
        // Being routed or fixed would excuse them from marching.
        party.memory.surrendered = Some(half_turn);
        party.unit.state = State::Disordered;
        party.unit.fixed = false;
        self.judging.changed(key);
        self.judging.state.knowledge[self.side.enemy()].forget(key);
    }

    pub(super) fn order_prisoners(&mut self, id: &str, to: Hex) {
        let Some(key) = self.prisoners(self.side.enemy(), id) else { return };
        self.judging.state.position.edit(key).memory.ordered_to = Some(to);
        self.announce(Event {
            target: Some(to),
            ..self.judging.event("escort", key, &format!("is ordered by its captor to {to}"))
        });
    }

    /// The side's unit of this id, if it has surrendered.
    pub(super) fn prisoners(&self, side: Side, id: &str) -> Option<UnitKey> {
        let unit = self.judging.state.position.find(side, id)?;
        (unit.presence() == Presence::Prisoner).then_some(unit.key)
    }

    /// Prisoners see nothing, and no enemy stops them. Once they reach where they were ordered to, they leave the game.
    pub(super) fn march_prisoners(&mut self, key: UnitKey, path: &[Hex]) {
        let from = self.judging.unit(key).at;
        let mover = Mover::of(self.judging.unit(key));
        let Some(&end) = path.last() else { return };
        let journey = self.judging.journal.journeys.entry(key).or_insert_with(|| Journey::from(from));
        let mut march = March::along(from, path.to_vec());
        for (here, next) in std::iter::once(&from).chain(path).zip(path) {
            journey.spent += step_cost(self.scenario, mover, *here, *next, &mut march);
            journey.path.push(*next);
        }
        self.judging.state.position.edit(key).unit.at = end;
        self.announce(self.judging.event("move", key, &format!("marched as prisoners from {from} to {end}")));
        self.judging.judge_deed(key, &Deed::Move(march));
    }

    fn announce(&mut self, event: Event) {
        self.judging.record(self.side, event, Sight::Announced);
    }
}
