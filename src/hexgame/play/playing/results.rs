//! Records what the players' game did to a unit.

use super::Playing;
use crate::geometry::Hex;
use crate::hexgame::model::{Action, Arm, Assumption, Attack, Change, Phase, State, Subject, Unit, UnitKey};
use crate::hexgame::play::Told;
use crate::hexgame::play::judgement::Happening;
use crate::hexgame::rules::{Deed, Facts, Hit, suspicions};
use crate::ruling::Event;

impl Playing<'_> {
    pub(super) fn apply_result(&mut self, subject: &Subject, change: &Change) -> Option<()> {
        let key = self.subject(subject)?;
        let unit = self.unit(key);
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
        self.judge_deed(key, &Deed::Result(change));
        self.tell_result(key, &change);
        let suspicions = self.with_judge(|judge, _| {
            suspicions(Facts::new(judge.context), &judge.context.state.position[key], &change)
        });
        if own && self.phase == Phase::Movement && suspicions.moved_to.is_none() {
            self.allow_for_defensive_fire(key, &change);
        }
        self.journal.results.entry(key).or_default().push(change);
        let reshapes =
            change.at.is_some() || change.eliminates() || change.captured || change.state.is_some();

        let has_meleed = self.journal.has_made(key, Attack::Melee);
        let half_turn = self.state.in_hand.half_turn();
        let counter = self.state.position.edit(key);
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
            && self.phase == Phase::Melee
            && (change.state > Some(counter.state) || !own && change.at.is_some())
        {
            counter.memory.lost_melee = Some(half_turn);
        }
        change.fatigue.into_iter().for_each(|fatigue| counter.memory.note_fatigue(fatigue));
        alter(&mut counter.unit, &change);

        if change.eliminates() || change.captured {
            self.state.position.remove(key);
        } else if let Some(to) = change.at {
            self.state.position.place(key, to);
            self.stranded.remove(&key);
        }
        if reshapes {
            self.regions = Default::default();
        }
        if own {
            self.lookout.own_unit_changed(self.state, key);
        } else {
            self.lookout.enemy_changed(self.state, key, change.at.is_some());
        }
        if change.captured {
            self.take_wagon(key, change.at.unwrap_or(from));
        }
        Some(())
    }

    /// The game fires at units as they move, and what that does to them is not their fault.
    fn allow_for_defensive_fire(&mut self, key: UnitKey, change: &Change) {
        let before = self.unit(key).clone();
        if change.at.is_some() {
            // Skirmishers are not blamed for a parent that was driven off.
            self.journal.halted.entry(key).or_insert_with(|| before.clone());
        }
        let hurts = change.state > Some(before.state)
            || change.fatigue > Some(before.fatigue)
            || change.strength.is_some_and(|left| left < before.strength);
        if let Some(journey) =
            self.journal.journeys.get(&key).filter(|journey| hurts && !journey.path.is_empty())
        {
            self.journal.hits.entry(key).or_insert(Hit {
                before,
                steps: journey.path.len(),
                spent: journey.spent,
            });
        }
    }

    fn subject(&mut self, subject: &Subject) -> Option<UnitKey> {
        let known = |key: &UnitKey| self.lookout.known.contains(key) && self.unit(*key).on_map();
        match subject {
            Subject::Unit(id) => self.own(id),
            Subject::Enemy(key) if known(key) => Some(*key),
            Subject::Enemy(key) => {
                let id = &self.unit(*key).id;
                self.note(
                    None,
                    format!("The result for {id} was skipped, because this side does not see it."),
                )
            }
            Subject::EnemyAt { hex, nth } => {
                let stack = self.state.position.stack(self.side.enemy(), *hex);
                let stack: Vec<_> = stack.into_iter().map(|enemy| enemy.key).filter(known).collect();
                let newly_met = || stack.iter().find(|key| !self.lookout.known_before_file.contains(key));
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

    /// The opponent reads every result claimed against him, and others as far as he sees them.
    fn tell_result(&mut self, key: UnitKey, change: &Change) {
        let unit = self.unit(key);
        let describe = |to: Option<Hex>| {
            let event = self.event("result", key, &format!("at {}: {}", unit.at, effects(unit, change, to)));
            Event { hexes: [unit.at].into_iter().chain(to).collect(), ..event }
        };
        if unit.side == self.side {
            let to = change.at.filter(|to| self.lookout.opponent_sees(*to));
            let glimpse = self.lookout.opponent_sees(unit.at).then(|| describe(to));
            return self.judgement.tell(self.side, describe(change.at), glimpse);
        }
        let event = describe(change.at);
        let mut told = [Told::Same, Told::Same];
        if self.judgement.is_narrow {
            let text = format!("A result was recorded for {} at {}.", unit.description(), unit.at);
            told[self.side] = Some(Event { text, units: Vec::new(), ..event.clone() }).into();
        }
        self.judgement.happenings.push(Happening { event, told });
    }

    /// It keeps its id, unless the captor uses that too.
    fn take_wagon(&mut self, key: UnitKey, at: Hex) {
        let wagon = self.unit(key).clone();
        let orders = || self.turn.phases.iter().flat_map(|(_, orders)| orders);
        let mut id = wagon.id.clone();
        while self.state.position.find(self.side, &id).is_some()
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
        let new = self.state.position.enlist(unit);
        self.state.position.place(new, at);
        // Taking a wagon is no way to look round from where it stands.
        let counter = self.state.position.edit(new);
        counter.blind = true;
        counter.memory.mustered = 0;
        self.changed(new);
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

/// `to` is where the reader saw it go.
pub(super) fn effects(unit: &Unit, change: &Change, to: Option<Hex>) -> String {
    if change.eliminates() {
        return "eliminated".into();
    }
    let effects = [
        change.strength.map(|strength| format!("{} (was {})", unit.arm.count(strength), unit.strength)),
        change
            .state
            .map(|state| if state == State::Good { "in good order".into() } else { state.to_string() }),
        change.fatigue.map(|fatigue| format!("fatigue {fatigue}")),
        change.ammo.map(|ammo| format!("ammunition {ammo}")),
        change.isolated.map(|isolated| if isolated { "isolated" } else { "not isolated" }.into()),
        change.captured.then(|| "captured".into()),
        change.at.map(|_| to.map_or("moved out of sight".into(), |to| format!("moved to {to}"))),
    ];
    let effects: Vec<String> = effects.into_iter().flatten().collect();
    if effects.is_empty() { "no change".into() } else { effects.join(", ") }
}
