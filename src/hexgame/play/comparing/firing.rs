//! Which of the sender's units could have caused an enemy's losses.

use super::Comparing;
use super::assaults::Advance;
use super::{Enemies, Own};
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Assumption, Attack, Counter, Formation, Mover, Phase, Unit, UnitKey};
use crate::hexgame::play::grade::Deduction;
use crate::hexgame::rules::Deed;

/// Where one of the sender's fighting units may have been in this move.
pub struct Track {
    pub key: UnitKey,
    pub arm: Arm,
    from: Hex,
    to: Hex,
    /// The most points, and so the most hexes, that it can have covered. 0 if it ends where it began.
    points: u32,
    /// The furthest that it may fire. 0 for guns that stayed limbered.
    pub range: u32,
    /// Its strength, in men.
    pub weight: u32,
}

impl Track {
    /// The fewest hexes that it would have gone, had it passed through `hex`.
    pub fn length_by(&self, hex: Hex) -> u32 {
        self.from.distance(hex) + self.to.distance(hex)
    }

    pub fn has_moved(&self) -> bool {
        self.from != self.to
    }

    /// Going by distance alone.
    pub fn came_within(&self, reach: u32, hex: Hex) -> bool {
        self.length_by(hex) <= self.points + 2 * reach
    }

    pub fn could_harm(&self, hex: Hex) -> bool {
        self.range > 0 && self.came_within(self.range, hex)
    }

    /// The most men that its fire is likely to kill in a turn. It is our own generous figure.
    pub fn most_killed(&self) -> u32 {
        const LEAST: u32 = 60;
        const MUSKETS_TO_A_KILL: u32 = 6;
        let killed = if self.arm == Arm::Artillery { self.weight } else { self.weight / MUSKETS_TO_A_KILL };
        killed.max(LEAST)
    }
}

const SOLE_FIRER: &str = "The enemy there lost men, and no other unit could have caused that.";

impl Comparing<'_> {
    pub(super) fn track(&self, Own { member, key, .. }: Own) -> Option<Track> {
        let was = self.before(member).map(|counter| &counter.unit);
        let now = member.now.as_ref();
        let first = was.or(now).filter(|unit| unit.arm.fights())?;
        let last = now.or(was)?;
        let stayed = was.zip(now).is_some_and(|(was, now)| was.at == now.at);
        let is_limbered = now.is_some() && [first, last].iter().all(|unit| unit.is_in(Formation::Limbered));
        Some(Track {
            key,
            arm: first.arm,
            from: first.at,
            to: last.at,
            points: if stayed { 0 } else { self.most_points(first.arm).max(first.at.distance(last.at)) },
            range: if is_limbered { 0 } else { self.longest_shot(first).max(1) },
            weight: first.weight(),
        })
    }

    /// A range that is a guess may be half as long again.
    pub(super) fn longest_shot(&self, unit: &Unit) -> u32 {
        let range = self.scenario.parameters.fire_range(unit);
        let guess = if unit.arm == Arm::Artillery { Assumption::Range } else { Assumption::Weapon };
        if self.judging.state.is_guess(self.scenario, guess, &[unit]) { range + range / 2 } else { range }
    }

    /// Judges the fire of each unit that alone could have caused a loss. Returns the hexes of the known enemies
    /// who lost men where they stood.
    pub(super) fn judge_fire(
        &mut self,
        enemies: &Enemies,
        tracks: &[Track],
        advances: &[Advance],
    ) -> Vec<Hex> {
        if self.judging.phases() == [Phase::Movement] {
            return Vec::new();
        }
        let mut targets = Vec::new();
        for (family, member) in enemies.iter().filter(|(family, _)| family.is_as_it_was()) {
            let Some((was, now)) = self.before(member).zip(member.now.as_ref()) else { continue };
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

    fn sole_firer(&mut self, target: Hex, tracks: &[Track]) -> Option<UnitKey> {
        let mut near: Vec<_> = tracks.iter().filter(|track| track.could_harm(target)).collect();
        // The nearest need no search, and two of them settle it.
        near.sort_by_key(|track| track.to.distance(target).saturating_sub(track.range));
        let mut able = near.into_iter().filter(|track| self.could_reach(track, target));
        let key = able.next().filter(|_| able.next().is_none())?.key;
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
        // The way back may be downhill, so only half its cost is counted.
        leg(track.from).zip(leg(track.to)).is_some_and(|(there, back)| there + back / 2 <= track.points)
    }

    fn judge_shot(&mut self, key: UnitKey, target: Hex, is_known: bool) {
        let deduction = Deduction {
            how: SOLE_FIRER,
            // In defence the game may fire by itself.
            is_likely: self.judging.phase == Phase::DefensiveFire || !self.is_start_certain(),
        };
        let deed = Deed::Fire { target };
        self.judging.engage(Attack::Fire, &[key], None);
        let fights = self.judging.journal.fights.entry(key).or_default();
        fights.last_mut().into_iter().for_each(|fight| fight.target = Some(target));
        self.judging.note_encounters(Attack::Fire, key, target);
        self.judge_deduced(key, &deed, deduction);
        let firer = self.judging.unit(key);
        if firer.arm == Arm::Cavalry
            && firer.at.distance(target) == 1
            && self.judging.phase != Phase::DefensiveFire
        {
            self.judge_deduced(key, &Deed::Melee { target }, Deduction { is_likely: true, ..deduction });
        } else if is_known && !self.judging.is_narrow() {
            // It tells of an enemy's losses, which his strength shows only where it is known exactly.
            self.record_deduced("fire", key, &deed, deduction);
        }
        self.judging.journal.done.add(&[key], &deed);
    }
}
