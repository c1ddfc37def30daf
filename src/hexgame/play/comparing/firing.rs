//! Which of the sender's units could have caused an enemy's losses.

use super::assaults::Advance;
use super::tracks::Track;
use super::{Comparing, EnemyMembers};
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Attack, Counter, Mover, Phase, UnitKey};
use crate::hexgame::play::grade::Deduction;
use crate::hexgame::rules::Deed;

const SOLE_FIRER: &str = "The enemy there lost men, and no other unit could have caused that.";

impl Comparing<'_> {
    /// Judges the fire of each unit that alone could have caused a loss. Returns the hexes of the known enemies
    /// who lost men where they stood.
    pub(super) fn judge_fire(
        &mut self,
        enemies: &EnemyMembers,
        tracks: &[Track],
        advances: &[Advance],
    ) -> Vec<Hex> {
        if self.judging.phases() == [Phase::Movement] {
            return Vec::new();
        }
        let mut targets = Vec::new();
        for (family, member) in enemies.iter().filter(|(family, _)| family.is_as_it_was()) {
            let (Some(was), Some(now)) = (self.before(member), &member.now) else { continue };
            // One that may have routed can lose stragglers, and one that gave way lost a melee.
            let was_shot = family.lost > 0 && now.strength < was.strength && now.at == was.at;
            if was_shot && was.arm.fights() && !self.enemy_may_have_routed(was, Some(now)) {
                targets.push((was.at, self.judging.lookout.known.contains(&was.key)));
            }
        }
        targets.sort_unstable();
        targets.dedup();
        for &(target, is_known) in &targets {
            let has_advanced = |key: &UnitKey| advances.iter().any(|advance| advance.key == *key);
            if let Some(key) = self.sole_firer(target, tracks).filter(|key| !has_advanced(key)) {
                self.judge_shot(key, target, is_known);
            } else if is_known && self.book.has_clubs_own_rules() {
                self.judge_possible_firers(target, tracks);
            }
        }
        targets.into_iter().filter(|(_, is_known)| *is_known).map(|(target, _)| target).collect()
    }

    /// The one unit that could have fired at a hex, if there is just one and it is still in range.
    fn sole_firer(&mut self, target: Hex, tracks: &[Track]) -> Option<UnitKey> {
        let mut near: Vec<_> = tracks.iter().filter(|track| track.could_harm(target)).collect();
        // The nearest are tried first, since they need no search and it takes only two to show that there is no
        // sole firer.
        near.sort_by_key(|track| track.to.distance(target).saturating_sub(track.range));
        let mut able = near.into_iter().filter(|track| self.could_reach(track, target));
        let key = able.next()?.key;
        if able.next().is_some() {
            return None;
        }
        let firer: &Counter = self.judging.unit(key);
        let is_in_range = firer.at.distance(target) <= self.longest_shot(firer);
        (firer.on_map() && is_in_range).then_some(key)
    }

    /// Whether its points would take it within range and on to where it stands.
    pub(super) fn could_reach(&mut self, track: &Track, target: Hex) -> bool {
        if [track.from, track.to].iter().any(|hex| hex.distance(target) <= track.range) {
            return true;
        }
        let mut leg =
            |end| self.cost_between(Mover::quickest(track.arm), (end, target), track.range, track.points);
        let (Some(there), Some(back)) = (leg(track.from), leg(track.to)) else { return false };
        // The way back may be downhill, so only half its cost is counted.
        there + back / 2 <= track.points
    }

    fn judge_shot(&mut self, key: UnitKey, target: Hex, is_known: bool) {
        let deduction = Deduction {
            how: SOLE_FIRER,
            // In defence the game may fire by itself.
            is_likely: self.judging.phase == Phase::DefensiveFire || !self.is_start_certain(),
        };
        let deed = Deed::Fire { target };
        self.judging.engage(Attack::Fire, &[key], None);
        if let Some(fight) = self.judging.last_fight(key) {
            fight.target = Some(target);
        }
        self.judging.note_encounters(Attack::Fire, key, target);
        self.judge_deduced(key, &deed, deduction);
        let firer = self.judging.unit(key);
        let may_have_been_a_melee = firer.arm == Arm::Cavalry
            && firer.at.distance(target) == 1
            && self.judging.phase != Phase::DefensiveFire;
        if may_have_been_a_melee {
            self.judge_deduced(key, &Deed::Melee { target }, Deduction { is_likely: true, ..deduction });
        } else if is_known && !self.judging.is_narrow() {
            // The event tells of an enemy's losses, so it is listed only if the sender is shown exact strengths.
            self.record_deduced("fire", key, &deed, deduction);
        }
        self.judging.journal.done.add(&[key], &deed);
    }
}
