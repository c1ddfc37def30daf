//! Remembers attacks, for the rules and for the results that follow them.

use super::Judging;
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Attack, Attacked, Encounter, Phase, UnitKey};
use crate::hexgame::rules::{Deed, Fight, Melee};

/// Whether a unit knows that it was attacked. It does not if it saw no attacker and has come to no harm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Felt {
    Yes,
    No,
}

impl Judging<'_> {
    /// Notes one attack, which the `attackers` make together.
    pub fn engage(&mut self, attack: Attack, attackers: &[UnitKey], target: Option<Hex>) {
        self.attacks[attack as usize] += 1;
        for &key in attackers {
            self.note_fight(attack, key, target);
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
            for key in attackers {
                let stack = self.state.position.near(self.side, self.unit(*key).at, 0);
                involved.extend(stack.filter(|unit| unit.arm == Arm::Leader).map(|leader| leader.key));
            }
            involved.extend(attackers);
        }
        let is_seen = attackers.iter().any(|key| self.lookout.opponent_sees(self.unit(*key).at));
        let felt = if is_seen { Felt::Yes } else { Felt::No };
        for key in involved {
            self.mark_attacked(key, attack, felt);
        }
    }

    /// Notes one attacker's part in the latest attack of this kind.
    fn note_fight(&mut self, attack: Attack, key: UnitKey, target: Option<Hex>) {
        let unit = self.unit(key);
        let fight = Fight {
            attack,
            number: self.attacks[attack as usize],
            target,
            as_regiment: self.book.terms.is_regiment(unit),
            strength: unit.strength,
            fatigue: unit.fatigue,
            from: unit.at,
            spent: self.journal.journeys.get(&key).map_or(0, |journey| journey.spent),
            overran: false,
            overrun_failed: false,
        };
        if attack == Attack::Fire && !self.journal.has_made(key, Attack::Fire) {
            let half_turn = self.state.in_hand.half_turn();
            let memory = &mut self.state.position.edit(key).memory;
            memory.phases_fired_since_unlimbering += 1;
            if self.phase == Phase::OffensiveFire {
                memory.fired_offensively = Some(half_turn);
            }
        }
        self.journal.fights.entry(key).or_default().push(fight);
    }

    /// The unit's part in its latest attack, so that more can be said of it.
    pub fn last_fight(&mut self, key: UnitKey) -> Option<&mut Fight> {
        self.journal.fights.get_mut(&key)?.last_mut()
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

    /// Notes that a unit was caught up in an attack. A fixed unit that feels one is released.
    pub fn mark_attacked(&mut self, key: UnitKey, attack: Attack, felt: Felt) {
        let felt = felt == Felt::Yes;
        let in_melee = attack != Attack::Fire;
        let half_turn = self.state.in_hand.half_turn();
        let counter = self.state.position.edit(key);
        if felt || counter.memory.attacked.is_none_or(|earlier| earlier.half_turn != half_turn) {
            counter.memory.attacked = Some(Attacked { half_turn, at: counter.at, felt, in_melee });
        }
        if felt {
            counter.unit.fixed = false;
        }
    }
}
