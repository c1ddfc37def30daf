//! Brings the sender's own units from the position before to the save, and judges any change that play cannot make.

use super::{Comparing, Own};
use crate::hexgame::model::{Arm, Assumption, Counter, Light, Unit};
use crate::hexgame::play::judgement::Sight;
use crate::hexgame::play::saves::{Family, Member};
use crate::hexgame::rules::{Deed, Shift};
use crate::ruling::Event;

impl Comparing<'_> {
    /// Puts a unit where the save shows it. Any harm that the enemy may have done it is held back until its
    /// movement and attacks have been judged, since it may have been in good order for those.
    pub(super) fn take_up_position<'s>(&mut self, family: &'s Family, member: &'s Member) -> Option<Own<'s>> {
        let own = Own { family, member, key: member.adopt(self.judging.state)? };
        // A detachment began the move as its battalion was.
        let was = member.was.or_else(|| family.first_before());
        let was = was.map(|key| &self.judging.start.position[key]).filter(|was| was.side == self.side);
        let (Some(was), Some(now)) = (was, &member.now) else { return Some(own) };
        let is_hurt = family.lost > 0 || now.state > was.state || now.fatigue > was.fatigue;
        // In the narrow view it may have been hit by an enemy whom only its game shows.
        if is_hurt && (self.judging.is_narrow() || self.was_exposed(was, now)) {
            let is_whole = family.is_as_it_was();
            self.judging.unsure.hit.insert(own.key, if is_whole { 0 } else { family.lost });
            let counter = self.judging.state.position.edit(own.key);
            counter.unit.state = now.state.min(was.state);
            let is_state_as_before = now.state > was.state && now.undecoded_flags().next().is_none();
            if is_state_as_before && !was.assumed.contains(&Assumption::State) {
                counter.unit.assumed.retain(|value| *value != Assumption::State);
            }
            counter.unit.fatigue = now.fatigue.min(was.fatigue);
            counter.unit.strength = if is_whole { now.strength.max(was.strength) } else { now.strength };
            counter.memory.fatigue_peaks = was.memory.fatigue_peaks;
            counter.memory.note_fatigue(counter.unit.fatigue);
        }
        if was.at != now.at {
            self.judging.state.position.edit(own.key).unit.fixed = false;
        }
        Some(own)
    }

    /// Whether an enemy could have fired at the unit. Only enemies in view count, or the finding would tell of a hidden
    /// one. That loses nothing, since whoever fired was seen.
    fn was_exposed(&self, was: &Unit, now: &Unit) -> bool {
        let went = was.at.distance(now.at);
        let mut near =
            self.judging.state.position.near(self.side.enemy(), now.at, self.scenario.longest_range + went);
        near.any(|enemy| {
            enemy.arm.fights()
                && enemy.at.distance(now.at) <= self.scenario.parameters.fire_range(enemy) + went
                && (self.judging.lookout.known.contains(&enemy.key)
                    || self.scenario.in_sight(now.at, enemy.at, self.judging.lookout.visibility))
        })
    }

    /// Judges what the game never does to the sender's own units: adding men, wiping out fatigue, or removing a unit
    /// that was in no fight.
    pub(super) fn judge_gains(&mut self, Own { family, member, key }: Own) {
        // A family's growth is put down to the first of its counters in the save.
        let first = family.members.iter().find(|member| member.now.is_some());
        let is_first = first.is_some_and(|first| std::ptr::eq(first, member));
        let grew = if is_first { family.grew } else { None };

        let least_fatigue =
            family.members.iter().filter_map(|member| self.before(member)).map(|was| was.fatigue).min();
        let recovered = match (least_fatigue, &member.now) {
            (Some(was), Some(now)) if was > now.fatigue && !self.is_start_lost() => Some((was, now.fatigue)),
            _ => None,
        };
        let is_gone = family.is_gone()
            && self.before(member).is_some_and(|was| was.parent.is_none() && self.was_safe(was));
        if grew.is_none() && recovered.is_none() && !is_gone {
            return;
        }
        let may_have_slept = self.judging.state.outlook(self.scenario).darkest() != Light::Day;
        let shift = Shift { grew, recovered, is_gone, may_have_slept, ..Shift::default() };
        self.judging.judge_deed(key, &Deed::Shift(shift));
    }

    /// Whether a fighting unit could neither have marched off the map nor have come under fire.
    fn was_safe(&self, unit: &Counter) -> bool {
        let can_be_told = self.has_whole_enemy() && !self.is_start_lost();
        let may_have_routed = unit.undecoded_flags().next().is_some();
        if !can_be_told
            || may_have_routed
            || !unit.on_map()
            || !matches!(unit.arm, Arm::Infantry | Arm::Cavalry)
        {
            return false;
        }
        let march = self.most_points(unit.arm);
        let map = &self.scenario.map;
        let from_edge = [unit.at.x, unit.at.y, map.width() - 1 - unit.at.x, map.height() - 1 - unit.at.y];
        if from_edge.into_iter().any(|hexes| hexes.unsigned_abs() <= march) {
            return false;
        }
        let reach = march + self.scenario.longest_range;
        let mut near = self.judging.start.position.near(self.side.enemy(), unit.at, 2 * reach);
        !near.any(|enemy| enemy.at.distance(unit.at) <= march + self.longest_shot(enemy))
    }

    /// Applies the harm that was held back, and lists it among what happened.
    pub(super) fn finish_own(&mut self, Own { family, member, key }: Own) {
        let harm = self.harm(family, member);
        let was_at = self.before(member).filter(|was| was.on_map()).map(|was| was.at);
        let text = self.describe_change(member);
        if let Some(now) = &member.now {
            let counter = self.judging.state.position.edit(key);
            counter.memory.note_fatigue(now.fatigue);
            let fixed = counter.fixed;
            counter.unit.set_to(now);
            counter.unit.fixed = fixed;
        }
        if self.judging.unsure.hit.contains_key(&key) {
            self.remember_harm(key);
        }
        self.judging.changed(key);
        let (Some(was_at), Some(text)) = (was_at, text) else { return };
        let event = self.judging.event("result", key, &format!("at {}: {text}", self.judging.unit(key).at));
        // A unit that has come into view must not show what it was while hidden.
        let is_seen =
            [was_at, self.judging.unit(key).at].iter().all(|hex| self.judging.lookout.opponent_sees(*hex));
        self.judging.record(self.side, Event { harm, ..event }, Sight::seen_if(is_seen));
    }
}
