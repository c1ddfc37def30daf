//! Has the charges and melees judged that a save shows.

use rustc_hash::FxHashSet;

use super::assaults::{Advance, Charge};
use super::sequence::Stage;
use super::{Assaulted, Comparing, EnemyMembers, Fighting};
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Attack, Counter, State, Unit, UnitKey};
use crate::hexgame::play::grade::Deduction;
use crate::hexgame::rules::{Assault, Deed, March, Occasion};

const RODE_FAR: Deduction =
    Deduction { how: "The save shows it further than one movement phase could take it.", is_likely: true };
const NONE_GOT_AWAY: &str = "The save shows that enemy gone, and his hex taken.";

impl Comparing<'_> {
    /// `marked` are the units that may have supported a melee. Each is taken out once it is found to have.
    pub(super) fn judge_assaults(
        &mut self,
        fighting: &Fighting,
        marked: &mut FxHashSet<UnitKey>,
        enemies: &EnemyMembers,
    ) -> Vec<Assaulted> {
        let Fighting { advances, charges, order, .. } = fighting;
        let won_by = |charge: &Charge| advances.iter().find(|advance| advance.key == charge.key);
        for charge in charges {
            self.judging.engage(Attack::Charge, &[charge.key], won_by(charge).map(|advance| advance.into));
            if let Some(fight) = self.judging.last_fight(charge.key) {
                fight.spent = charge.spent;
            }
            self.judging.unsure.deductions.insert((charge.key, Attack::Charge), RODE_FAR);
        }
        let attacks: Vec<_> = advances.iter().filter_map(|advance| Some((advance, advance.melee?))).collect();
        for stage in order {
            match *stage {
                Stage::Move(key) => self.judge_move_of(key),
                Stage::Melee(target) => {
                    let attackers: Vec<_> =
                        attacks.iter().copied().filter(|(advance, _)| advance.into == target).collect();
                    let supporters = self.take_supporters(marked, target);
                    self.judge_melee(target, &attackers, supporters, charges, enemies);
                }
            }
        }
        for charge in charges.iter().filter(|charge| won_by(charge).is_none()) {
            self.judge_charge(charge);
        }
        attacks
            .iter()
            .map(|(advance, melee)| Assaulted { hex: advance.into, is_proved: !melee.is_likely })
            .collect()
    }

    fn judge_melee(
        &mut self,
        target: Hex,
        attackers: &[(&Advance, Deduction)],
        supporters: Vec<UnitKey>,
        charges: &[Charge],
        enemies: &EnemyMembers,
    ) {
        let keys: Vec<_> = attackers.iter().map(|(advance, _)| advance.key).collect();
        let are_all_gone = self.note_defenders(target, enemies);
        self.judging.engage(Attack::Melee, &keys, Some(target));
        self.judging.journal.assault = Some(Assault {
            target,
            winners: keys.clone(),
            supporters: supporters.clone(),
            are_defenders_gone: are_all_gone,
        });
        let deed = Deed::Melee { target };
        for &(advance, melee) in attackers {
            self.record_deduced("melee", advance.key, &deed, melee);
            self.judge_deduced(advance.key, &deed, melee);
            if self.judging.unit(advance.key).arm == Arm::Cavalry {
                let is_far = charges.iter().any(|charge| charge.key == advance.key);
                self.judge_charge_home(advance, Deduction { is_likely: melee.is_likely || !is_far, ..melee });
            }
        }
        for key in supporters {
            self.judge_supporter(key, target);
        }
        self.judging.journal.done.add(&keys, &deed);
        self.remember_melee(target, &keys);
        // If any defender got away, his retreat was open at the time, whoever stands there now.
        if are_all_gone {
            let is_likely = attackers.iter().all(|(_, melee)| melee.is_likely);
            for key in self.judging.bystanders(target) {
                let deduction = Deduction { how: NONE_GOT_AWAY, is_likely };
                self.judging.unsure.deductions.insert((key, Attack::Melee), deduction);
            }
            self.enter_phase_of(Attack::Melee);
            self.judging.judge_bystanders(target);
        }
    }

    fn remember_melee(&mut self, target: Hex, winners: &[UnitKey]) {
        let half_turn = Some(self.judging.state.in_hand.half_turn());
        let losers: Vec<_> = self.judging.known_enemies(target, 0).map(|enemy| enemy.key).collect();
        let position = &mut self.judging.state.position;
        for key in losers {
            position.edit(key).memory.driven_back = half_turn;
        }
        for &key in winners {
            if position[key].arm == Arm::Cavalry {
                position.edit(key).memory.charged = half_turn;
            }
        }
    }

    /// Notes the most that fire can have done to a hex's defenders before the melee. Returns whether all of them
    /// are gone.
    fn note_defenders(&mut self, target: Hex, enemies: &EnemyMembers) -> bool {
        let mut shaken = Vec::new();
        let mut are_all_gone = true;
        for enemy in self.judging.known_enemies(target, 0).filter(|enemy| enemy.arm.fights()) {
            let member = enemies.iter().find(|(_, member)| member.was == Some(enemy.key));
            let mut hurt = enemy.clone();
            match member.and_then(|(_, member)| member.now.as_ref()) {
                Some(now) => {
                    are_all_gone = false;
                    hurt.unit.strength = now.strength.min(enemy.strength);
                    hurt.unit.state = enemy.state.max(self.worst_state(enemy, now));
                }
                None => hurt.unit.state = enemy.state.max(State::Disordered),
            }
            shaken.push(hurt);
        }
        self.judging.unsure.shaken.insert(target, shaken);
        are_all_gone
    }

    fn worst_state(&self, was: &Counter, now: &Unit) -> State {
        if self.enemy_may_have_routed(was, Some(now)) { State::Routed } else { now.state }
    }

    /// Cavalry that won a melee is likely to have charged first.
    fn judge_charge_home(&mut self, advance: &Advance, deduction: Deduction) {
        let is_open = |hex: &&Hex| !self.book.terms.covered.contains(&self.scenario.map.terrain(**hex));
        let from = *advance.from.iter().find(is_open).unwrap_or(&advance.from[0]);
        let deed = Deed::Charge { march: March::along(from, Vec::new()), target: Some(advance.into) };
        self.judge_deduced(advance.key, &deed, deduction);
    }

    fn judge_charge(&mut self, charge: &Charge) {
        let march = March::along(self.judging.unit(charge.key).at, Vec::new());
        let deed = Deed::Charge { march, target: None };
        self.judge_deduced(charge.key, &deed, RODE_FAR);
        self.judging.journal.done.add(&[charge.key], &deed);
        self.judging.judge(&[charge.key], Occasion::AfterAttacks);
        // A melee that was lost leaves the attacker where he stood, and hurt.
        if self.judging.unsure.hit.contains_key(&charge.key) {
            self.judging.engage(Attack::Melee, &[charge.key], None);
        }
    }
}
