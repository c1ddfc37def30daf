//! Fire, charges and melees. The players' game resolves them, so they change little here.

use super::Playing;
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Attack, Encounter, Phase, Route, UnitKey};
use crate::hexgame::rules::{Deed, Fight};
use crate::ruling::Event;

impl Playing<'_> {
    pub(super) fn charge(
        &mut self,
        id: &str,
        (path, route): (&[Hex], Option<&Route>),
        target: Option<Hex>,
        overrun_failed: bool,
    ) -> Option<()> {
        let key = self.own(id)?;
        let march = self.march(key, path, route, true)?;
        let unit = self.unit(key);
        let contact = target.and_then(|target| unit.at.side_towards(target));
        let target = contact.and(target);
        if let Some(facing) = contact.map(|side| unit.facing.turned_to(side)) {
            self.state.position.edit(key).unit.facing = facing;
            self.changed(key);
        }
        self.engage(Attack::Charge, &[key], target);
        let overran = march.path.iter().any(|hex| self.known_enemies(*hex, 0).next().is_some());
        if let Some(fight) = self.journal.fights.get_mut(&key).and_then(|fights| fights.last_mut()) {
            fight.overran = overran || overrun_failed;
            fight.overrun_failed = overrun_failed;
        }
        self.tell_march("charge", key, &march, target);
        self.judge_deed(key, &Deed::Charge { march, target });
        Some(())
    }

    pub(super) fn attack(&mut self, attack: Attack, ids: &[String], target: Hex) -> Option<()> {
        let keys: Vec<_> = ids.iter().filter_map(|id| self.attacker(attack, id, target)).collect();
        keys.first()?;
        self.engage(attack, &keys, Some(target));
        let (kind, deed) = match attack {
            Attack::Fire => ("fire", Deed::Fire { target }),
            _ => ("melee", Deed::Melee { target }),
        };
        for &key in &keys {
            let text = format!("at {} {}", self.unit(key).at, deed.attacked());
            self.tell(Event { target: Some(target), ..self.event(kind, key, &text) });
        }
        self.judge(&keys, super::Occasion::Deed(&deed));
        Some(())
    }

    /// A unit that was stopped short still attacks if it can reach.
    fn attacker(&mut self, attack: Attack, id: &str, target: Hex) -> Option<UnitKey> {
        let key = self.own(id)?;
        let unit = self.unit(key);
        let reach = if attack == Attack::Fire { self.scenario.parameters.fire_range(unit) } else { 1 };
        if self.stranded.contains(&key) && !(1..=reach).contains(&unit.at.distance(target)) {
            let message = format!(
                "{} was stopped at {}, so its attack on {target} was skipped.",
                unit.label(),
                unit.at
            );
            return self.note(Some(key), message);
        }
        Some(key)
    }

    pub(super) fn engage(&mut self, attack: Attack, attackers: &[UnitKey], target: Option<Hex>) {
        self.attacks[attack as usize] += 1;
        let number = self.attacks[attack as usize];
        for &key in attackers {
            let as_regiment = self.book.terms.is_regiment(self.unit(key));
            let from = self.unit(key).at;
            let spent = self.journal.journeys.get(&key).map_or(0, |journey| journey.spent);
            let fatigue = self.unit(key).fatigue;
            let strength = self.unit(key).strength;
            if attack == Attack::Fire && !self.journal.has_made(key, Attack::Fire) {
                let half_turn = self.state.in_hand.half_turn();
                let memory = &mut self.state.position.edit(key).memory;
                memory.phases_fired_since_unlimbering += 1;
                memory.fired_offensively =
                    (self.phase == Phase::OffensiveFire).then_some(half_turn).or(memory.fired_offensively);
            }
            self.journal.fights.entry(key).or_default().push(Fight {
                attack,
                number,
                target,
                as_regiment,
                strength,
                fatigue,
                from,
                spent,
                overran: false,
                overrun_failed: false,
            });
        }
        let Some(target) = target else { return };
        let mut involved: Vec<_> = self.known_enemies(target, 0).map(|enemy| enemy.key).collect();
        let half_turn = self.state.in_hand.half_turn();
        for &key in attackers {
            let was_seen = self.lookout.opponent_sees(self.unit(key).at);
            let memory = &mut self.state.position.edit(key).memory;
            involved
                .iter()
                .for_each(|&enemy| memory.note_encounter(Encounter { enemy, attack, half_turn, was_seen }));
        }
        if attack != Attack::Fire && !involved.is_empty() {
            // A leader goes where his stack is thrown, whether or not the file lists him.
            let stacks =
                attackers.iter().flat_map(|key| self.state.position.near(self.side, self.unit(*key).at, 0));
            involved.extend(
                stacks
                    .filter(|unit| unit.arm == Arm::Leader)
                    .map(|leader| leader.key)
                    .chain(attackers.iter().copied()),
            );
        }
        let seen = attackers.iter().any(|key| self.lookout.opponent_sees(self.unit(*key).at));
        involved.into_iter().for_each(|key| self.mark_attacked(key, seen, attack != Attack::Fire));
    }
}
