//! Remembers attacks, for the rules and for the results that follow them.

use super::Judging;
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Attack, Attacked, Encounter, Phase, UnitKey};
use crate::hexgame::rules::{Deed, Fight, Melee};

impl Judging<'_> {
    pub fn engage(&mut self, attack: Attack, attackers: &[UnitKey], target: Option<Hex>) {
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
        if attack == Attack::Melee {
            let defenders = self.with_facts(|facts| facts.count_defenders(target));
            self.journal.melees.push(Melee { number: self.journal.done.count + 1, defenders });
        }
        attackers.iter().for_each(|key| self.note_encounters(attack, *key, target));
        let mut involved: Vec<_> = self.known_enemies(target, 0).map(|enemy| enemy.key).collect();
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

    /// The attacker remembers each known enemy in the hex.
    pub fn note_encounters(&mut self, attack: Attack, attacker: UnitKey, target: Hex) {
        let enemies: Vec<_> = self.known_enemies(target, 0).map(|enemy| enemy.key).collect();
        let half_turn = self.state.in_hand.half_turn();
        let was_seen = self.lookout.opponent_sees(self.unit(attacker).at);
        let memory = &mut self.state.position.edit(attacker).memory;
        for enemy in enemies {
            memory.note_encounter(Encounter { enemy, attack, half_turn, was_seen, at: Some(target) });
        }
    }

    /// The sender's leaders and wagons beside a hex.
    pub fn bystanders(&self, target: Hex) -> Vec<UnitKey> {
        let near = self.state.position.near(self.side, target, 1);
        let mut keys: Vec<_> = near.filter(|unit| !unit.arm.fights()).map(|unit| unit.key).collect();
        keys.sort_unstable();
        keys
    }

    pub fn judge_bystanders(&mut self, target: Hex) {
        for key in self.bystanders(target) {
            self.judge_deed(key, &Deed::StandsBy { target });
        }
    }

    pub fn mark_attacked(&mut self, key: UnitKey, felt: bool, in_melee: bool) {
        let half_turn = self.state.in_hand.half_turn();
        let counter = self.state.position.edit(key);
        if felt || counter.memory.attacked.is_none_or(|earlier| earlier.half_turn != half_turn) {
            counter.memory.attacked = Some(Attacked { half_turn, at: counter.at, felt, in_melee });
        }
        counter.unit.fixed &= !felt;
    }
}
