//! Judges a save by what differs from the position before.
//!
//! A save shows the end of the fighting, and where units stand is judged at the end of movement. So
//! the sender's units are first put in their new hexes, facing the enemy as it was, and those that
//! took a hex from the enemy are put back beside it. Then the attacks that the two positions show are
//! judged. What the fighting did to either side is applied last.

mod assaults;
mod enemy;
mod firing;
mod routs;
mod travel;

pub(super) use self::travel::Ways;
use super::Playing;
use crate::hexgame::model::{Arm, Attack, Attacked, Change, Counter, Light, Phase, Trust, Unit, UnitKey};
use crate::hexgame::play::Judgement;
use crate::hexgame::play::judge::{Deduction, Occasion};
use crate::hexgame::play::saves::{Family, Member, members_of};
use crate::hexgame::rules::{Deed, Shift};
use crate::ruling::Event;

/// One of the sender's units, in the save and in the position.
#[derive(Clone, Copy)]
struct Own<'s> {
    family: &'s Family,
    member: &'s Member,
    key: UnitKey,
}

type Enemies<'s> = [(&'s Family, &'s Member)];

impl Playing<'_> {
    pub fn compare(mut self, families: &[Family]) -> Judgement {
        let phases = self.judgement.played.phases(self.scenario.play);
        let enemies = members_of(families, self.side.enemy(), self.state);
        let members = members_of(families, self.side, self.state);
        let army: Vec<_> = members
            .into_iter()
            .filter_map(|(family, member)| self.take_up_position(family, member))
            .collect();
        army.iter().for_each(|own| self.changed(own.key));

        let advances = self.find_advances(&army, &enemies);
        self.note_routs(&army, &advances);
        self.note_departures(&army, &enemies);
        let tracks: Vec<_> = army.iter().filter_map(|own| self.track(*own)).collect();
        let mut charges = Vec::new();
        for own in &army {
            self.judge_gains(*own);
            charges.extend(self.follow(*own, advances.iter().find(|advance| advance.key == own.key)));
        }
        self.step_back(&advances, &charges);
        if phases.contains(&Phase::Movement) {
            self.end_phase();
        }

        // Attacks read from a position that the sender never had would blame him for another's file.
        let mut assaulted = Vec::new();
        if self.shift().before != Trust::NotPassedOn && !self.unsure.is_lost {
            self.judge_fire(&enemies, &tracks, &advances);
            if phases.contains(&Phase::Melee) {
                assaulted = self.judge_assaults(&advances, &charges);
            }
        }
        self.phase = phases[phases.len() - 1];
        self.step_forward(&advances);
        army.iter().for_each(|own| self.finish_own(*own));
        for (family, member) in &enemies {
            self.judge_enemy(family, member, &tracks, &assaulted);
        }
        enemies.iter().for_each(|(_, member)| self.adopt_enemy(member));
        if self.phase == Phase::Melee {
            self.regions = Default::default();
            self.end_phase();
        }
        self.test_endings();
        self.judgement
    }

    /// As the file found it.
    fn before(&self, member: &Member) -> Option<&Counter> {
        member.was.map(|key| &self.start.position[key])
    }

    /// Harm that the enemy may have done it is held back until its movement and attacks have been judged.
    fn take_up_position<'s>(&mut self, family: &'s Family, member: &'s Member) -> Option<Own<'s>> {
        let own = Own { family, member, key: member.adopt(self.state)? };
        // A detachment began the move as its battalion was.
        let was = member.was.or_else(|| family.members.iter().find_map(|member| member.was));
        let was = was.map(|key| &self.start.position[key]).filter(|was| was.side == self.side);
        let Some((was, now)) = was.zip(member.now.as_ref()) else { return Some(own) };
        let is_hurt = family.lost > 0 || now.state > was.state || now.fatigue > was.fatigue;
        // In the narrow view it may have been hit by an enemy whom only its game shows.
        if is_hurt && (self.judgement.is_narrow || self.was_exposed(was, now)) {
            let is_whole = family.is_as_it_was();
            self.unsure.hit.insert(own.key, if is_whole { 0 } else { family.lost });
            let counter = self.state.position.edit(own.key);
            counter.unit.state = now.state.min(was.state);
            counter.unit.fatigue = now.fatigue.min(was.fatigue);
            counter.unit.strength = if is_whole { now.strength.max(was.strength) } else { now.strength };
            counter.memory.fatigue_peaks = was.memory.fatigue_peaks;
            counter.memory.note_fatigue(counter.unit.fatigue);
        }
        self.state.position.edit(own.key).unit.fixed &= was.at == now.at;
        Some(own)
    }

    /// Only enemies in view count, or the finding would tell of a hidden one. Whoever fired was seen.
    fn was_exposed(&self, was: &Unit, now: &Unit) -> bool {
        let went = was.at.distance(now.at);
        let mut near =
            self.state.position.near(self.side.enemy(), now.at, self.scenario.longest_range + went);
        near.any(|enemy| {
            enemy.arm.fights()
                && enemy.at.distance(now.at) <= self.scenario.parameters.fire_range(enemy) + went
                && (self.lookout.known.contains(&enemy.key)
                    || self.scenario.in_sight(now.at, enemy.at, self.lookout.visibility))
        })
    }

    /// Notes who was destroyed or driven off, since that may have happened after others had moved.
    fn note_departures(&mut self, army: &[Own], enemies: &Enemies) {
        let has_fallen = |own: &&Own| own.member.now.is_none() && own.family.lost > 0;
        let fallen = army.iter().filter(has_fallen).filter_map(|own| self.before(own.member));
        self.unsure.fallen = fallen.filter(|was| was.on_map() && was.arm.fights()).cloned().collect();
        let has_left = |member: &&Member| {
            self.before(member).is_some_and(|was| member.now.as_ref().is_none_or(|now| now.at != was.at))
        };
        let members = enemies.iter().map(|(_, member)| *member);
        self.unsure.driven_off = members.filter(has_left).filter_map(|member| member.was).collect();
    }

    /// What the game never does to the sender's own units: adds men, wipes fatigue, or removes them unfought.
    fn judge_gains(&mut self, Own { family, member, key }: Own) {
        let is_first = family.members.iter().find(|member| member.now.is_some());
        let grew = family.grew.filter(|_| is_first.is_some_and(|first| std::ptr::eq(first, member)));
        let parts = || family.members.iter().filter_map(|member| self.before(member));
        let fatigue = parts().map(|was| was.fatigue).min().zip(member.now.as_ref().map(|now| now.fatigue));
        let is_gone = family.members.iter().all(|member| member.now.is_none())
            && self.before(member).is_some_and(|was| was.parent.is_none() && self.was_safe(was));
        let shift = Shift {
            grew,
            recovered: fatigue.filter(|(was, now)| was > now && !self.unsure.is_lost),
            is_gone,
            // That no enemy was near would tell him where the enemy is not.
            is_seen: !is_gone || !self.scenario.fog,
            ..self.shift()
        };
        if shift.grew.is_some() || shift.recovered.is_some() || is_gone {
            self.judge_deed(key, &Deed::Shift(shift));
        }
    }

    /// Whether a fighting unit could neither have marched off the map nor have come under fire.
    fn was_safe(&self, unit: &Counter) -> bool {
        let march = self.most_points(unit.arm);
        let map = &self.scenario.map;
        let from_edge = [unit.at.x, unit.at.y, map.width() - 1 - unit.at.x, map.height() - 1 - unit.at.y];
        let reach = march + self.scenario.longest_range;
        let mut near = self.start.position.near(self.side.enemy(), unit.at, 2 * reach);
        unit.on_map()
            && matches!(unit.arm, Arm::Infantry | Arm::Cavalry)
            && !self.is_dry_run
            && !self.unsure.is_lost
            && unit.undecoded_flags().next().is_none()
            && from_edge.into_iter().all(|hexes| hexes.unsigned_abs() > march)
            && !near.any(|enemy| enemy.at.distance(unit.at) <= march + self.longest_shot(enemy))
    }

    fn finish_own(&mut self, Own { member, key, .. }: Own) {
        let was = self.before(member).cloned();
        let text = self.describe_change(member);
        if let Some(now) = &member.now {
            let counter = self.state.position.edit(key);
            counter.memory.note_fatigue(now.fatigue);
            counter.unit = Unit { fixed: counter.fixed, ..now.clone() };
        }
        if self.unsure.hit.contains_key(&key) {
            self.remember_harm(key);
        }
        self.changed(key);
        let Some((was, text)) = was.filter(Counter::on_map).zip(text) else { return };
        let event = self.event("result", key, &format!("at {}: {text}", self.unit(key).at));
        // A unit that has come into view must not show what it was while hidden.
        let is_seen = [was.at, self.unit(key).at].iter().all(|hex| self.lookout.opponent_sees(*hex));
        self.judgement.tell(self.side, event.clone(), is_seen.then_some(event));
    }

    /// It may rout for that as its next turn opens.
    fn remember_harm(&mut self, key: UnitKey) {
        let half_turn = self.state.in_hand.half_turn();
        let counter = self.state.position.edit(key);
        counter.memory.attacked = Some(Attacked { half_turn, at: counter.at, felt: true, in_melee: false });
    }

    /// Has an attack judged that no order shows. A rule that has already spoken of the unit's attacks is silent.
    fn judge_deduced(&mut self, key: UnitKey, deed: &Deed, deduction: Deduction) {
        let Some(attack) = deed.attack() else { return };
        self.phase = match attack {
            Attack::Fire if self.phase == Phase::DefensiveFire => Phase::DefensiveFire,
            Attack::Fire => Phase::OffensiveFire,
            Attack::Charge => Phase::Charge,
            Attack::Melee => Phase::Melee,
        };
        self.unsure.deductions.insert((key, attack), deduction);
        let earlier = self.judgement.rulings.len();
        self.judge(&[key], Occasion::Deed(deed));
        let mut new = self.judgement.rulings.split_off(earlier);
        new.retain(|ruling| {
            let found = &ruling.finding;
            !self.judgement.rulings.iter().map(|ruling| &ruling.finding).any(|other| {
                (&other.rule, &other.units, other.target) == (&found.rule, &found.units, found.target)
                    && other.level >= found.level
            })
        });
        self.judgement.rulings.extend(new);
    }

    /// Lists a deduced attack among what happened.
    fn tell_deduced(&mut self, kind: &str, key: UnitKey, deed: &Deed, deduction: Deduction) {
        if !deduction.is_likely && !deduction.is_hidden_from_sender {
            let text = format!("{}. {}", deed.attacked(), deduction.how.trim_end_matches('.'));
            let event = Event { target: deed.target(), ..self.event(kind, key, &text) };
            self.judgement.tell(self.side, event.clone(), (!self.scenario.fog).then_some(event));
        }
    }

    fn shift(&self) -> Shift {
        let was_night = self.judgement.light != Light::Day;
        Shift {
            before: if self.unsure.is_lost { Trust::Lost } else { self.state.trust[self.side.enemy()] },
            is_seen: true,
            may_have_slept: was_night,
            ..Shift::default()
        }
    }

    /// Only what anyone who sees the unit could tell.
    fn describe_change(&self, member: &Member) -> Option<String> {
        let was = self.before(member)?;
        let Some(now) = &member.now else {
            return Some(
                if was.parent.is_some() { "rejoined, or gone from the map" } else { "no longer on the map" }
                    .into(),
            );
        };
        let change = Change {
            strength: Some(now.strength).filter(|strength| *strength != was.strength),
            state: Some(now.state).filter(|state| *state != was.state),
            ..Change::default()
        };
        (change != Change::default()).then(|| super::results::effects(was, &change, None))
    }
}
