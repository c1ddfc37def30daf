//! Records what the players' game did to a unit.

use super::Playing;
use crate::geometry::Hex;
use crate::hexgame::model::{Action, Arm, Assumption, Attack, Change, Phase, State, Subject, Unit, UnitKey};
use crate::hexgame::play::judgement::Sight;
use crate::hexgame::play::judging::effects;
use crate::hexgame::rules::{Deed, Hit, suspicions};
use crate::ruling::{Event, Harm};

impl Playing<'_> {
    pub(super) fn apply_result(&mut self, subject: &Subject, change: &Change) {
        let Some(key) = self.subject(subject) else { return };
        let unit = self.judging.unit(key);
        let is_own = unit.side == self.side;
        let from = unit.at;
        let change = fitted_to(unit, change);
        self.judging.judge_deed(key, &Deed::Result(change));
        self.record_result(key, &change);
        let suspicions = self.judging.with_facts(|facts| suspicions(facts, facts.unit(key), &change));
        if is_own && suspicions.moved_to.is_none() {
            if self.judging.phase == Phase::Movement {
                self.allow_for_defensive_fire(key, &change);
            }
            // Where units stand is still to be judged, and nobody is blamed for where the fighting put this one.
            if change.at.is_some() && self.judging.is_paused(Phase::Movement) {
                let before = self.judging.unit(key).clone();
                self.judging.journal.halted.entry(key).or_insert(before);
            }
        }
        self.judging.journal.results.entry(key).or_default().push(change);
        self.remember_result(key, &change);
        let counter = self.judging.state.position.edit(key);
        counter.blind |= suspicions.blinds;
        alter(&mut counter.unit, &change);

        let is_gone = change.eliminates() || change.captured;
        if is_gone {
            self.judging.state.position.remove(key);
        } else if let Some(to) = change.at {
            self.judging.state.position.place(key, to);
            self.stranded.remove(&key);
        }
        if is_gone || change.at.is_some() || change.state.is_some() {
            self.judging.forget_regions();
        }
        if is_own {
            self.judging.lookout.own_unit_changed(self.judging.state, key);
        } else {
            self.judging.lookout.enemy_changed(self.judging.state, key, change.at.is_some());
        }
        if change.captured {
            self.take_wagon(key, change.at.unwrap_or(from));
        }
    }

    /// Notes what later rules will ask of a result: that the unit was shaken by fire, felt an attack or lost a melee.
    /// Call it before the unit is changed.
    fn remember_result(&mut self, key: UnitKey, change: &Change) {
        let has_meleed = self.judging.journal.has_made(key, Attack::Melee);
        let half_turn = self.judging.state.in_hand.half_turn();
        let counter = self.judging.state.position.edit(key);
        let is_enemy = counter.side != self.side;
        if counter.in_good_order() && change.state == Some(State::Disordered) && !has_meleed {
            counter.memory.shaken_by_fire = Some(half_turn);
        }
        if is_enemy
            && let Some(attacked) = &mut counter.memory.attacked
            && attacked.half_turn == half_turn
        {
            attacked.felt = true;
            counter.unit.fixed = false;
        }
        let is_in_melee =
            counter.memory.attacked.is_some_and(|fight| fight.in_melee && fight.half_turn == half_turn);
        let is_beaten = change.state > Some(counter.state) || (is_enemy && change.at.is_some());
        if is_in_melee && is_beaten && self.judging.phase == Phase::Melee {
            counter.memory.lost_melee = Some(half_turn);
        }
        if let Some(fatigue) = change.fatigue {
            counter.memory.note_fatigue(fatigue);
        }
    }

    /// The game fires at units as they move, and what that does to them is not their fault.
    fn allow_for_defensive_fire(&mut self, key: UnitKey, change: &Change) {
        let before = self.judging.unit(key).clone();
        if change.at.is_some() {
            // Skirmishers are not blamed for a parent that was driven off.
            self.judging.journal.halted.entry(key).or_insert_with(|| before.clone());
        }
        let hurts = change.state > Some(before.state)
            || change.fatigue > Some(before.fatigue)
            || change.strength.is_some_and(|left| left < before.strength);
        if hurts
            && let Some(journey) = self.judging.journal.journeys.get(&key)
            && !journey.path.is_empty()
        {
            self.judging.journal.hits.entry(key).or_insert(Hit {
                before,
                steps: journey.path.len(),
                spent: journey.spent,
            });
        }
    }

    /// The unit that a result is for. If the sender sees no such unit, this notes that and returns `None`.
    fn subject(&mut self, subject: &Subject) -> Option<UnitKey> {
        let known =
            |key: &UnitKey| self.judging.lookout.known.contains(key) && self.judging.unit(*key).on_map();
        match subject {
            Subject::Unit(id) => self.own(id),
            Subject::Enemy(key) if known(key) => Some(*key),
            Subject::Enemy(key) => {
                let id = &self.judging.unit(*key).id;
                self.note(
                    None,
                    format!("The result for {id} was skipped, because this side does not see it."),
                );
                None
            }
            Subject::EnemyAt { hex, nth } => {
                let stack = self.judging.state.position.stack(self.side.enemy(), *hex);
                let stack: Vec<_> = stack.into_iter().map(|enemy| enemy.key).filter(known).collect();
                let newly_met =
                    || stack.iter().find(|key| !self.judging.lookout.known_before_file.contains(key));
                let found = match nth {
                    Some(nth) => stack.get(*nth as usize - 1),
                    None => newly_met().or(stack.first()),
                };
                if found.is_none() {
                    let words = format!(
                        "The result for {hex} was skipped, because this side sees no such enemy there."
                    );
                    self.note(None, words);
                }
                found.copied()
            }
        }
    }

    fn record_result(&mut self, key: UnitKey, change: &Change) {
        let unit = self.judging.unit(key);
        let lost = change.strength.map_or(0, |left| unit.strength.saturating_sub(left));
        let harm =
            Harm::of(unit.arm, lost, change.state == Some(State::Routed) && unit.state != State::Routed);
        let describe = |to: Option<Hex>| {
            let event =
                self.judging.event("result", key, &format!("at {}: {}", unit.at, effects(unit, change, to)));
            Event { hexes: [unit.at].into_iter().chain(to).collect(), harm, ..event }
        };
        let sight = if unit.side != self.side {
            Sight::Claimed(unit.kind())
        } else if self.judging.lookout.opponent_sees(unit.at) {
            Sight::Glimpsed(describe(change.at.filter(|to| self.judging.lookout.opponent_sees(*to))).into())
        } else {
            Sight::Unseen
        };
        self.judging.record(unit.side, describe(change.at), sight);
    }

    /// Gives the sender a wagon that he has captured. It keeps its id, unless he uses that too.
    fn take_wagon(&mut self, key: UnitKey, at: Hex) {
        let wagon = self.judging.unit(key).clone();
        let orders = || self.turn.phases.iter().flat_map(|(_, orders)| orders);
        let mut id = wagon.id.clone();
        while self.judging.state.position.find(self.side, &id).is_some()
            || orders().any(|order| matches!(&order.action, Action::Detach { new_id, .. } if *new_id == id))
        {
            id += "-captured";
        }
        let unit = Unit {
            id,
            side: self.side,
            command: None,
            parent: None,
            fixed: false,
            isolated: None,
            ..wagon.unit
        };
        let new = self.judging.state.position.enlist(unit);
        self.judging.state.position.place(new, at);
        // Taking a wagon is no way to look round from where it stands.
        let counter = self.judging.state.position.edit(new);
        counter.blind = true;
        counter.memory.mustered = 0;
        self.judging.changed(new);
    }
}

/// A result as it applies to this unit: a loss becomes the strength that is left, and what cannot apply is dropped.
///
/// Vetting refuses a result that does not suit its unit's arm, but it cannot do so for a unit named only by its hex.
fn fitted_to(unit: &Unit, change: &Change) -> Change {
    let (left, strength) = if unit.arm == Arm::Leader {
        // A leader has no strength, but 0 removes him.
        (None, change.strength.filter(|strength| *strength == 0))
    } else {
        let left = change.loses.map(|lost| unit.strength.saturating_sub(lost));
        (left, change.strength.or(left))
    };
    let is_destroyed = change.eliminates() || left == Some(0);
    Change {
        captured: change.captured && unit.arm == Arm::Wagon && !is_destroyed,
        strength,
        loses: None,
        at: change.at.filter(|to| *to != unit.at),
        ..*change
    }
}

/// A value that a result gives is no longer a guess.
fn alter(unit: &mut Unit, change: &Change) {
    unit.strength = change.strength.unwrap_or(unit.strength);
    unit.state = change.state.unwrap_or(unit.state);
    unit.fatigue = change.fatigue.unwrap_or(unit.fatigue);
    unit.ammo = change.ammo.unwrap_or(unit.ammo);
    unit.isolated = change.isolated.or(unit.isolated);
    unit.assumed.retain(|value| match value {
        Assumption::Strength => change.strength.is_none(),
        Assumption::State => change.state.is_none(),
        Assumption::Fatigue => change.fatigue.is_none(),
        Assumption::Ammo => change.ammo.is_none(),
        _ => true,
    });
}
