//! Moves, the movement of a charge, and arrivals.

use super::Playing;
use crate::geometry::{Facing, Hex};
use crate::hexgame::model::{
    Attack, Counter, Light, Mover, Phase, Presence, Route, Scenario, Terrain, UnitKey,
};
use crate::hexgame::play::judging::Felt;
use crate::hexgame::rules::{Deed, Journey, March, Message};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Move,
    /// It may ride over guns and skirmishers.
    Charge,
}

/// An enemy in a unit's way.
enum Obstacle {
    /// An enemy that the sender could not know of when he wrote the file.
    Surprise(UnitKey),
    Known(UnitKey),
}

impl Playing<'_> {
    pub(super) fn make_move(
        &mut self,
        id: &str,
        path: &[Hex],
        route: Option<&Route>,
        facing: Option<Facing>,
    ) {
        if let Some(key) = self.prisoners(self.side, id) {
            return self.march_prisoners(key, path);
        }
        // A reinforcement comes on by moving.
        if let Some(unit) = self.judging.state.position.find(self.side, id)
            && unit.presence() == Presence::Expected
            && !self.bring_on(unit.key, unit.at)
        {
            return;
        }
        let Some(key) = self.own(id) else { return };
        let Some(march) = self.march(key, path, route, Pace::Move) else { return };
        if let Some(facing) = facing {
            self.judging.state.position.edit(key).unit.facing = facing;
            self.judging.changed(key);
        }
        self.judging.record_march("move", key, &march, None);
        self.judging.judge_deed(key, &Deed::Move(march));
    }

    pub(super) fn bring_on_group(&mut self, id: &str, at: Option<Hex>) {
        let Some(group) = self.scenario.reinforcements.iter().find(|group| group.id == id) else { return };
        for unit in &group.units {
            let Some(counter) = self.judging.state.position.find(self.side, &unit.id) else { return };
            if counter.presence() == Presence::Expected {
                self.bring_on(counter.key, at.unwrap_or(unit.at));
            }
        }
    }

    /// Returns false if the enemy holds the entry hex.
    fn bring_on(&mut self, key: UnitKey, entry: Hex) -> bool {
        let holders = self.judging.state.position.stack(self.side.enemy(), entry);
        if !holders.is_empty() || self.stranded.contains(&key) {
            for enemy in holders {
                self.judging.state.knowledge[self.side].see(enemy, self.judging.state.in_hand);
            }
            self.stranded.insert(key);
            let name = self.judging.unit(key).label();
            self.note(None, format!("{name} could not come on: the enemy holds its entry hex."));
            return false;
        }
        self.judging.state.position.place(key, entry);
        self.judging.state.position.edit(key).memory.arrived = Some(self.judging.state.in_hand.half_turn());
        self.judging.changed(key);
        self.judging.record_own(self.judging.event("arrive", key, &format!("came on at {entry}")));
        true
    }

    /// Takes the unit as far along `path` as it can go. `None` if it cannot set out.
    pub(super) fn march(
        &mut self,
        key: UnitKey,
        path: &[Hex],
        route: Option<&Route>,
        pace: Pace,
    ) -> Option<March> {
        let unit = self.judging.unit(key);
        if self.stranded.contains(&key) || path.first().is_some_and(|first| first.distance(unit.at) != 1) {
            let message = format!(
                "{} stays at {}: its earlier move was cut short, so this one was skipped.",
                unit.label(),
                unit.at
            );
            self.strand(key, path);
            self.note(Some(key), message);
            return None;
        }
        let was_fixed = self.scenario.is_held_fixed(unit, self.judging.state.time);
        let mut march = March {
            was_fixed,
            posts_before: self.judging.state.posts.len(),
            is_filled_in: route.is_some_and(|route| route.waypoints != path),
            ..March::along(unit.at, Vec::new())
        };
        for (index, &next) in path.iter().enumerate() {
            let here = self.judging.unit(key).at;
            let overrunning = if pace == Pace::Charge { &path[index..] } else { &[] };
            let zone = self.zone_holding(key, overrunning);
            if let Some(Obstacle::Known(enemy)) = zone {
                march.through_zone.get_or_insert((here, enemy));
            }
            match (zone, self.occupant(key, next, pace)) {
                (Some(Obstacle::Surprise(enemy)), _) | (_, Some(Obstacle::Surprise(enemy))) => {
                    let enemy = self.judging.unit(enemy);
                    let message = Message::new(format!("{} ran into", self.judging.unit(key).label()))
                        .naming(enemy)
                        .then(format!(" at {} and stopped at {here}. Nobody is blamed for that.", enemy.at));
                    self.add_note(Some(key), message);
                    self.judging.journal.halted.insert(key, self.judging.unit(key).clone());
                    self.strand(key, path);
                    break;
                }
                (_, Some(Obstacle::Known(enemy))) => {
                    march.blocked_by = Some(enemy);
                    self.strand(key, path);
                    break;
                }
                (_, None) => self.step(key, next, &mut march),
            }
        }
        Some(march)
    }

    /// Moves a unit one hex, and counts the cost.
    fn step(&mut self, key: UnitKey, next: Hex, march: &mut March) {
        let here = self.judging.unit(key).at;
        let mover = Mover::of(self.judging.unit(key));
        let cost = step_cost(self.scenario, mover, here, next, march);
        // A step out of the night zone cannot be withdrawn: the report shows whether the hidden enemy's line
        // excuses it.
        if self.scenario.fog
            && self.judging.state.light() == Light::Night
            && self.judging.night_zone().is_some_and(|zone| !zone.contains(next))
        {
            self.judging.judgement().is_irrevocable = true;
        }
        let journey = self.judging.journal.journeys.entry(key).or_insert_with(|| Journey::from(here));
        journey.spent = journey.spent.saturating_add(cost);
        journey.path.push(next);
        let rough_going = here
            .side_towards(next)
            .and_then(|side| self.scenario.step(mover.across_country(), here, side).cost());
        journey.across_country += rough_going.unwrap_or(cost);
        march.path.push(next);
        if !self.judging.state.position[key].blind {
            self.judging.state.posts.push(next);
        }

        let half_turn = self.judging.state.in_hand.half_turn();
        let counter = self.judging.state.position.edit(key);
        if self.judging.phase == Phase::Movement {
            counter.memory.points_spent = journey.spent;
        } else if counter.memory.moved != Some(half_turn) {
            counter.memory.points_spent = 0;
        }
        counter.unit.fixed = false;
        counter.memory.moved = Some(half_turn);
        let bonus = journey
            .across_country
            .saturating_sub(self.scenario.parameters.allowance(counter.arm).max(journey.spent));
        if bonus > 0 && self.judging.phase == Phase::Movement {
            counter.memory.road_bonus = Some((bonus, half_turn));
        }
        self.judging.state.position.place(key, next);
        self.judging.changed(key);
        let overrun: Vec<_> = self.judging.known_enemies(next, 0).map(|enemy| enemy.key).collect();
        if !overrun.is_empty() {
            for key in overrun.into_iter().chain([key]) {
                self.judging.mark_attacked(key, Attack::Charge, Felt::Yes);
            }
        }
    }

    /// An enemy whose zone of control the unit has entered. Those that it goes on to overrun do not hold it.
    fn zone_holding(&self, key: UnitKey, overrunning: &[Hex]) -> Option<Obstacle> {
        let has_moved =
            self.judging.journal.journeys.get(&key).is_some_and(|journey| !journey.path.is_empty());
        if !has_moved || !self.scenario.parameters.movement.zoc_ends_move {
            return None;
        }
        let here = self.judging.unit(key).at;
        let holds = |enemy: &&Counter| {
            self.book.terms.controls(enemy, here)
                && !(overrunning.contains(&enemy.at) && can_be_overrun(enemy))
        };
        self.obstacle(self.judging.known_enemies(here, 1).filter(holds))
    }

    /// An enemy in `hex` who bars it to the unit. Troops sweep aside leaders and wagons that their side knew of.
    fn occupant(&self, key: UnitKey, hex: Hex, pace: Pace) -> Option<Obstacle> {
        let is_swept_aside = |enemy: &Counter| {
            let is_undefended =
                !enemy.arm.fights() && self.judging.lookout.known_before_file.contains(&enemy.key);
            let is_overrun = pace == Pace::Charge && can_be_overrun(enemy);
            self.judging.unit(key).arm.fights() && (is_undefended || is_overrun)
        };
        self.obstacle(self.judging.known_enemies(hex, 0).filter(|enemy| !is_swept_aside(enemy)))
    }

    /// One of these enemies, and a surprise if any of them is.
    fn obstacle<'e>(&self, enemies: impl Iterator<Item = &'e Counter>) -> Option<Obstacle> {
        let (known, key) = enemies
            .map(|enemy| (self.judging.lookout.known_before_file.contains(&enemy.key), enemy.key))
            .min()?;
        Some(if known { Obstacle::Known(key) } else { Obstacle::Surprise(key) })
    }

    /// Notes that the unit did not get to the end of `path`. If it was halted through no fault of its own, the rules
    /// are told where it was meant to end.
    fn strand(&mut self, key: UnitKey, path: &[Hex]) {
        self.stranded.insert(key);
        if let Some(as_ordered) = self.judging.journal.halted.get_mut(&key)
            && let Some(end) = path.last()
        {
            as_ordered.unit.at = *end;
        }
    }
}

fn can_be_overrun(enemy: &Counter) -> bool {
    enemy.is_guns_or_skirmishers() || !enemy.arm.fights()
}

/// What a step costs. One that the ground bars is noted in `march`, and costs as much as clear ground.
pub fn step_cost(scenario: &Scenario, mover: Mover, from: Hex, to: Hex, march: &mut March) -> u32 {
    if let Some(side) = from.side_towards(to) {
        let step = scenario.step(mover, from, side);
        if let Some(cost) = step.cost() {
            return cost;
        }
        march.barred.get_or_insert((to, step));
    }
    scenario.cost_of(mover, Terrain::Clear)
}
