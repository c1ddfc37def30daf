//! Records what the players' game did to a unit.

use super::Playing;
use crate::geometry::Hex;
use crate::hexgame::model::{Action, Arm, Assumption, Attack, Change, Phase, State, Subject, Unit, UnitKey};
use crate::hexgame::play::judgement::Sight;
use crate::hexgame::play::judging::effects;
use crate::hexgame::rules::{Deed, Hit, suspicions};
use crate::ruling::{Event, Harm};

impl Playing<'_> {
    pub(super) fn apply_result(&mut self, subject: &Subject, change: &Change) -> Option<()> {
        let key = self.subject(subject)?;
        let unit = self.judging.unit(key);
        let own = unit.side == self.side;
        let from = unit.at;
        let left =
            change.loses.filter(|_| unit.arm != Arm::Leader).map(|lost| unit.strength.saturating_sub(lost));
        // Only a unit named by its hex can be of the wrong arm: the file could not be vetted for that.
        let change = Change {
            captured: change.captured && unit.arm == Arm::Wagon && !change.eliminates() && left != Some(0),
            strength: change.strength.filter(|strength| *strength == 0 || unit.arm != Arm::Leader).or(left),
            loses: None,
            at: change.at.filter(|to| *to != from),
            ..*change
        };
        self.judging.judge_deed(key, &Deed::Result(change));
        self.record_result(key, &change);
        let suspicions = self.judging.with_facts(|facts| suspicions(facts, facts.unit(key), &change));
        if own && self.judging.phase == Phase::Movement && suspicions.moved_to.is_none() {
            self.allow_for_defensive_fire(key, &change);
        }
        // Where units stand is still to be judged, and nobody is blamed for where the fighting put this one.
        if own
            && change.at.is_some()
            && suspicions.moved_to.is_none()
            && self.judging.is_paused(Phase::Movement)
        {
            let before = self.judging.unit(key).clone();
            self.judging.journal.halted.entry(key).or_insert(before);
        }
        self.judging.journal.results.entry(key).or_default().push(change);
        let reshapes =
            change.at.is_some() || change.eliminates() || change.captured || change.state.is_some();

        let has_meleed = self.judging.journal.has_made(key, Attack::Melee);
        let half_turn = self.judging.state.in_hand.half_turn();
        let counter = self.judging.state.position.edit(key);
        if counter.in_good_order() && change.state == Some(State::Disordered) && !has_meleed {
            counter.memory.shaken_by_fire = Some(half_turn);
        }
        if let Some(attacked) =
            counter.memory.attacked.as_mut().filter(|attacked| !own && attacked.half_turn == half_turn)
        {
            attacked.felt = true;
            counter.unit.fixed = false;
        }
        counter.blind |= suspicions.blinds;
        let in_melee =
            counter.memory.attacked.is_some_and(|fight| fight.in_melee && fight.half_turn == half_turn);
        if in_melee
            && self.judging.phase == Phase::Melee
            && (change.state > Some(counter.state) || !own && change.at.is_some())
        {
            counter.memory.lost_melee = Some(half_turn);
        }
        change.fatigue.into_iter().for_each(|fatigue| counter.memory.note_fatigue(fatigue));
        alter(&mut counter.unit, &change);

        if change.eliminates() || change.captured {
            self.judging.state.position.remove(key);
        } else if let Some(to) = change.at {
            self.judging.state.position.place(key, to);
            self.stranded.remove(&key);
        }
        if reshapes {
            self.judging.forget_regions();
        }
        if own {
            self.judging.lookout.own_unit_changed(self.judging.state, key);
        } else {
            self.judging.lookout.enemy_changed(self.judging.state, key, change.at.is_some());
        }
        if change.captured {
            self.take_wagon(key, change.at.unwrap_or(from));
        }
        Some(())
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
        if let Some(journey) =
            self.judging.journal.journeys.get(&key).filter(|journey| hurts && !journey.path.is_empty())
        {
            self.judging.journal.hits.entry(key).or_insert(Hit {
                before,
                steps: journey.path.len(),
                spent: journey.spent,
            });
        }
    }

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
                )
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
                let skipped = || {
                    format!("The result for {hex} was skipped, because this side sees no such enemy there.")
                };
                found.copied().or_else(|| self.note(None, skipped()))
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

    /// It keeps its id, unless the captor uses that too.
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
