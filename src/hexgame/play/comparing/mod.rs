//! Judges a save by what differs from the position before.
//!
//! A save shows the end of the fighting, and where units stand is judged at the end of movement. So
//! the sender's units are first put in their new hexes, facing the enemy as it was, and those that
//! took a hex from the enemy are put back beside it. Then the attacks that the two positions show are
//! judged. What the fighting did to either side is applied last.

mod assaults;
mod captures;
mod enemy;
mod exits;
mod firing;
mod losses;
mod manoeuvres;
mod melees;
mod obstacles;
mod routs;
mod sequence;
mod suspects;
mod travel;

use self::travel::Ways;
use super::grade::Deduction;
use super::judgement::{Judgement, Ruling, Sight};
use super::judging::{self, Asking, Judging, effects};
use super::saves::{Family, Member, members_of};
use crate::geometry::Hex;
use crate::hexgame::model::{
    Arm, Assumption, Attack, Attacked, Change, Counter, Light, Phase, Router, Scenario, Trust, Unit, UnitKey,
};
use crate::hexgame::rules::{Deed, HexBook, Needs, Shift};
use crate::ruling::{Event, Side};

const AFTER_UNREAD: &str = "An earlier move went unread or is missing, so this save could not be compared in full with the position before it.";
const AFTER_OTHER_FILE: &str = "The last move was judged from one file and played on from another, so no attack could be read from this save.";
const TOO_MANY_WAYS: &str =
    "There were too many ways to search, so some moves were measured as if along a road.";

struct Comparing<'a> {
    judging: Judging<'a>,
    scenario: &'a Scenario,
    book: &'a HexBook,
    side: Side,
    router: Router,
    ways: Ways,
    /// In an unread move, the sender's own units may have been driven from where the arbiter holds them.
    follows_a_gap: bool,
}

/// `objectives` are those that the enemy held before the move. `follows_a_gap` if an earlier move of either side went unread.
pub fn compare(judging: Judging, families: &[Family], objectives: &[Hex], follows_a_gap: bool) -> Judgement {
    let Judging { scenario, book, side, .. } = judging;
    let mut comparing = Comparing {
        judging,
        scenario,
        book,
        side,
        router: Router::default(),
        ways: Ways::default(),
        follows_a_gap,
    };
    comparing.judge_save(families, objectives);
    if follows_a_gap {
        comparing.judging.skip(Needs::Changes, AFTER_UNREAD);
    } else if comparing.hexes_left_to_try() == 0 {
        comparing.judging.skip(Needs::Changes, TOO_MANY_WAYS);
    }
    comparing.judging.finish()
}

/// One of the sender's units, in the save and in the position.
#[derive(Clone, Copy)]
struct Own<'s> {
    family: &'s Family,
    member: &'s Member,
    key: UnitKey,
}

type Enemies<'s> = [(&'s Family, &'s Member)];

impl Comparing<'_> {
    fn judge_save(&mut self, families: &[Family], objectives: &[Hex]) {
        let phases = self.judging.phases();
        let enemies = members_of(families, self.side.enemy(), self.judging.state);
        let members = members_of(families, self.side, self.judging.state);
        let army: Vec<_> = members
            .into_iter()
            .filter_map(|(family, member)| self.take_up_position(family, member))
            .collect();
        army.iter().for_each(|own| self.judging.changed(own.key));
        self.count_possible_sightings();

        let tracks: Vec<_> = army.iter().filter_map(|own| self.track(*own)).collect();
        let advances = self.find_advances(&army, &enemies, &tracks);
        self.note_routs(&army, &advances);
        self.judge_exits(&army);
        self.note_departures(&army, &enemies);
        self.note_shot_down(&enemies, &tracks);
        let mut charges = Vec::new();
        for own in &army {
            self.judge_gains(*own);
            charges.extend(self.follow(*own, advances.iter().find(|advance| advance.key == own.key)));
        }
        self.judge_captures(objectives, &tracks);
        self.step_back(&advances, &charges);
        self.note_followers(&army, &enemies, &advances);
        let shows_melees = phases.contains(&Phase::Melee)
            && matches!(self.judging.unsure.before, Trust::Exact | Trust::Reported);
        let order = if shows_melees { self.order_melees(&advances) } else { Vec::new() };
        self.judge_manoeuvres(&army, &advances, &order);
        if phases.contains(&Phase::Movement) {
            self.judging.end_phase();
        }

        // Attacks read from a position that the sender never had would blame him for another's file.
        let mut assaulted = Vec::new();
        match self.judging.unsure.before {
            Trust::NotPassedOn => self.judging.skip(Needs::Attacks, AFTER_OTHER_FILE),
            Trust::Lost => self.judging.skip(Needs::Attacks, AFTER_UNREAD),
            Trust::Exact | Trust::Reported => {
                let hurt = self.judge_fire(&enemies, &tracks, &advances);
                if shows_melees {
                    let marked = self.find_marked(&army, &advances).into_iter();
                    let (repulsed, mut supporters) =
                        marked.partition(|key| self.has_another_opponent(*key, &hurt));
                    assaulted = self.judge_assaults(&order, (&advances, &charges), &mut supporters, &enemies);
                    self.judge_failed_melees(repulsed, &hurt);
                    self.judge_undefended_hexes(&army);
                }
            }
        }
        self.judging.phase = phases[phases.len() - 1];
        self.step_forward(&advances);
        army.iter().for_each(|own| self.finish_own(*own));
        for (family, member) in &enemies {
            self.judge_enemy(family, member, &tracks, &assaulted);
        }
        enemies.iter().for_each(|(_, member)| self.adopt_enemy(member));
        if self.judging.phase == Phase::Melee {
            self.judging.forget_regions();
            self.judging.end_phase();
        }
    }

    /// An enemy who has come into sure sight may have been on the sender's map all along. So the rules count
    /// him, and grading makes a query of any breach that turns on him.
    fn count_possible_sightings(&mut self) {
        let Judging { lookout, state, start, unsure, .. } = &mut self.judging;
        let sight = lookout.possible_sight_at_start(state);
        for key in lookout.known.difference(&lookout.known_before_file) {
            if sight.sees(state.position[*key].at) {
                start.known.insert(*key);
                unsure.may_have_seen_more = true;
            }
        }
    }

    /// Whether the position before is just the one from which the sender played.
    fn is_start_certain(&self) -> bool {
        self.judging.unsure.before == Trust::Exact
    }

    fn is_start_lost(&self) -> bool {
        self.judging.unsure.before == Trust::Lost
    }

    fn has_whole_enemy(&self) -> bool {
        self.judging.enemies == judging::Enemies::All
    }

    /// As the file found it.
    fn before(&self, member: &Member) -> Option<&Counter> {
        member.was.map(|key| &self.judging.start.position[key])
    }

    /// Harm that the enemy may have done it is held back until its movement and attacks have been judged.
    fn take_up_position<'s>(&mut self, family: &'s Family, member: &'s Member) -> Option<Own<'s>> {
        let own = Own { family, member, key: member.adopt(self.judging.state)? };
        // A detachment began the move as its battalion was.
        let was = member.was.or_else(|| family.members.iter().find_map(|member| member.was));
        let was = was.map(|key| &self.judging.start.position[key]).filter(|was| was.side == self.side);
        let Some((was, now)) = was.zip(member.now.as_ref()) else { return Some(own) };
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
        self.judging.state.position.edit(own.key).unit.fixed &= was.at == now.at;
        Some(own)
    }

    /// Only enemies in view count, or the finding would tell of a hidden one. Whoever fired was seen.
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

    /// Notes who was destroyed or driven off, since that may have happened after others had moved.
    fn note_departures(&mut self, army: &[Own], enemies: &Enemies) {
        let has_fallen = |own: &&Own| {
            own.member.now.is_none()
                && own.family.lost > 0
                && !self.judging.unsure.exits.contains_key(&own.key)
        };
        let fallen = army.iter().filter(has_fallen).filter_map(|own| self.before(own.member));
        self.judging.unsure.fallen = fallen.filter(|was| was.on_map() && was.arm.fights()).cloned().collect();
        let has_left = |member: &&Member| {
            self.before(member).is_some_and(|was| member.now.as_ref().is_none_or(|now| now.at != was.at))
        };
        let members = enemies.iter().map(|(_, member)| *member);
        self.judging.journal.driven_off = members.filter(has_left).filter_map(|member| member.was).collect();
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
            recovered: fatigue.filter(|(was, now)| was > now && !self.is_start_lost()),
            is_gone,
            may_have_slept: self.judging.state.outlook(self.scenario).darkest() != Light::Day,
            ..Shift::default()
        };
        if shift.grew.is_some() || shift.recovered.is_some() || is_gone {
            self.judging.judge_deed(key, &Deed::Shift(shift));
        }
    }

    /// Whether a fighting unit could neither have marched off the map nor have come under fire.
    fn was_safe(&self, unit: &Counter) -> bool {
        let march = self.most_points(unit.arm);
        let map = &self.scenario.map;
        let from_edge = [unit.at.x, unit.at.y, map.width() - 1 - unit.at.x, map.height() - 1 - unit.at.y];
        let reach = march + self.scenario.longest_range;
        let mut near = self.judging.start.position.near(self.side.enemy(), unit.at, 2 * reach);
        unit.on_map()
            && matches!(unit.arm, Arm::Infantry | Arm::Cavalry)
            && self.has_whole_enemy()
            && !self.is_start_lost()
            && unit.undecoded_flags().next().is_none()
            && from_edge.into_iter().all(|hexes| hexes.unsigned_abs() > march)
            && !near.any(|enemy| enemy.at.distance(unit.at) <= march + self.longest_shot(enemy))
    }

    fn finish_own(&mut self, Own { family, member, key }: Own) {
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
        let Some((was_at, text)) = was_at.zip(text) else { return };
        let event = self.judging.event("result", key, &format!("at {}: {text}", self.judging.unit(key).at));
        // A unit that has come into view must not show what it was while hidden.
        let is_seen =
            [was_at, self.judging.unit(key).at].iter().all(|hex| self.judging.lookout.opponent_sees(*hex));
        self.judging.record(self.side, Event { harm, ..event }, Sight::seen_if(is_seen));
    }

    /// It may rout for that as its next turn opens.
    fn remember_harm(&mut self, key: UnitKey) {
        let half_turn = self.judging.state.in_hand.half_turn();
        let counter = self.judging.state.position.edit(key);
        counter.memory.attacked = Some(Attacked { half_turn, at: counter.at, felt: true, in_melee: false });
    }

    /// Has an attack judged that no order shows. A rule that has already spoken of the unit's attacks is silent.
    /// The caller counts the attack as done, once for all who made it.
    fn judge_deduced(&mut self, key: UnitKey, deed: &Deed, deduction: Deduction) {
        let unit = self.judging.unit(key).clone();
        self.judge_deduced_as(&unit, deed, deduction, Asking::AllRules);
    }

    fn judge_deduced_as(&mut self, unit: &Counter, deed: &Deed, deduction: Deduction, asking: Asking) {
        let Some(attack) = deed.attack() else { return };
        self.enter_phase_of(attack);
        self.judging.unsure.deductions.insert((unit.key, attack), deduction);
        let earlier = self.judging.judgement().rulings.len();
        self.judging.ask(unit, deed, asking);
        let rulings = &mut self.judging.judgement().rulings;
        let offence = |ruling: &Ruling| {
            (ruling.rule, ruling.unit().map(|unit| unit.key), ruling.attack.map(|made| made.target))
        };
        let mut new = rulings.split_off(earlier);
        new.retain(|found| {
            !rulings
                .iter()
                .any(|other| offence(other) == offence(found) && other.grade.level >= found.grade.level)
        });
        rulings.extend(new);
    }

    fn enter_phase_of(&mut self, attack: Attack) {
        self.judging.phase = match attack {
            Attack::Fire if self.judging.phase == Phase::DefensiveFire => Phase::DefensiveFire,
            Attack::Fire => Phase::OffensiveFire,
            Attack::Charge => Phase::Charge,
            Attack::Melee => Phase::Melee,
        };
    }

    /// Lists a deduced attack among what happened.
    fn record_deduced(&mut self, kind: &str, key: UnitKey, deed: &Deed, deduction: Deduction) {
        if !deduction.is_likely {
            let text = format!("{}. {}", deed.attacked(), deduction.how.trim_end_matches('.'));
            let event = Event { target: deed.target(), ..self.judging.event(kind, key, &text) };
            self.judging.record(self.side, event, Sight::seen_if(!self.scenario.fog));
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
        (change != Change::default()).then(|| effects(was, &change, None))
    }
}
