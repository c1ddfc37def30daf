//! Carries out vetted orders, and has each deed judged as it happens.
//!
//! Nothing here can refuse. An order that hidden facts defeat is cut short or skipped, with a note.

mod fighting;
mod marching;
mod organising;
mod prisoners;
mod results;
mod stretches;

use rustc_hash::FxHashSet;

pub use self::stretches::allows_going_back;
use super::judgement::{Judgement, RuleId, Ruling, Topic};
use super::judging::Judging;
use crate::hexgame::model::{Action, Attack, Scenario, TurnFile, UnitKey};
use crate::hexgame::rules::{HexBook, Mention, Message};
use crate::ruling::{Level, Side};

/// The id of the note for an order that could not be carried out. It belongs to no book.
const CUT_SHORT: &str = "order-cut-short";

/// One file's orders while they are carried out.
struct Playing<'a> {
    judging: Judging<'a>,
    scenario: &'a Scenario,
    book: &'a HexBook,
    side: Side,
    turn: &'a TurnFile,
    /// Units that were stopped short, and so are not where their later orders expect them.
    stranded: FxHashSet<UnitKey>,
}

/// Carries out every order, phase by phase.
pub fn play<'a>(judging: Judging<'a>, turn: &'a TurnFile) -> Judgement {
    let Judging { scenario, book, side, .. } = judging;
    let mut playing = Playing { judging, scenario, book, side, turn, stranded: FxHashSet::default() };
    playing.end_set_up_of_attackers();
    let goes_back = allows_going_back(book, playing.judging.state.in_hand);
    for stretch in stretches::of(turn, playing.judging.phases(), goes_back) {
        if stretch.phase != playing.judging.phase {
            playing.judging.enter_phase(stretch.phase, !stretch.orders.is_empty());
        }
        for order in stretch.orders {
            playing.carry_out(&order.action);
        }
        if stretch.ends_phase {
            playing.judging.end_phase();
        } else {
            playing.judging.pause_phase();
        }
    }
    playing.judging.finish()
}

impl Playing<'_> {
    /// A unit that attacks in this file is no longer excused for where the scenario put it. Where it stands is judged
    /// before its attack, so that is noted beforehand.
    fn end_set_up_of_attackers(&mut self) {
        let position = &mut self.judging.state.position;
        for order in self.turn.phases.iter().flat_map(|(_, orders)| orders) {
            let ids = match &order.action {
                Action::Fire { units, .. } | Action::Melee { units, .. } => &units[..],
                Action::Charge { unit, .. } => std::slice::from_ref(unit),
                _ => &[],
            };
            for id in ids {
                if let Some(key) = position.find(self.side, id).map(|unit| unit.key) {
                    position.edit(key).memory.set_up.clear();
                }
            }
        }
    }

    fn carry_out(&mut self, action: &Action) {
        match action {
            Action::Arrive { group, at } => self.bring_on_group(group, *at),
            Action::Move { unit, path, route, facing } => self.make_move(unit, path, route.as_ref(), *facing),
            Action::Charge { unit, path, route, target, overrun_failed } => {
                self.charge(unit, path, route.as_ref(), *target, *overrun_failed)
            }
            Action::Exit { unit } => self.exit(unit),
            Action::Surrender { unit } => self.surrender(unit),
            Action::Escort { unit, to } => self.order_prisoners(unit, *to),
            Action::Face { unit, facing } => self.face(unit, *facing),
            Action::Form { unit, formation, declared } => self.form(unit, *formation, *declared),
            Action::Detach { unit, new_id, strength, formation } => {
                self.detach(unit, new_id, *strength, *formation)
            }
            Action::Rejoin { unit } => self.rejoin(unit),
            Action::Restack { unit } => self.restack(unit),
            Action::Fire { units, target } => self.attack(Attack::Fire, units, *target),
            Action::Melee { units, target } => self.attack(Attack::Melee, units, *target),
            Action::Result { subject, change } => self.apply_result(subject, change),
            Action::Unreadable { .. } => {}
        }
    }

    /// The sender's unit. If an order that went wrong has kept it off the map, this notes that and returns `None`.
    fn own(&mut self, id: &str) -> Option<UnitKey> {
        let unit = self.judging.state.position.find(self.side, id);
        if let Some(unit) = unit.filter(|unit| unit.on_map()) {
            return Some(unit.key);
        }
        let name = unit.map_or(id, |unit| unit.label());
        self.note(None, format!("An order to {name} was skipped, because it is not on the map."));
        None
    }

    /// Tells the sender that an order was cut short or skipped.
    fn note(&mut self, unit: Option<UnitKey>, words: String) {
        self.add_note(unit, Message::new(words));
    }

    fn add_note(&mut self, unit: Option<UnitKey>, message: Message) {
        let topic = unit.map_or(Topic::File, |key| Topic::Unit(Mention::of(self.judging.unit(key))));
        let note = Ruling::plain(RuleId::Own(CUT_SHORT), topic, Level::Note, message);
        let phase = Some(self.judging.phase);
        self.judging.judgement().rulings.push(Ruling { phase, ..note });
    }
}
