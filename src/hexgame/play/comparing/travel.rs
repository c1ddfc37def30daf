//! The least that a unit can have done to get where a save shows it.

use super::Comparing;
use super::Own;
use super::assaults::{Advance, Charge};
use crate::geometry::{Hex, Hexside};
use crate::hexgame::model::{Arm, Assumption, Mover, Phase, Presence, Step, Unit, UnitKey};
use crate::hexgame::rules::{Deed, Journey, Known, Leap, March, STEPS_A_HEX, Share, Shift};

/// The cheapest ways found so far, by who goes from where to within how many hexes of where. Stacks move together.
pub type Ways = rustc_hash::FxHashMap<(Mover, Hex, Hex, u32), (Vec<Hex>, u32)>;

/// How a unit came to be in another hex.
struct Trip {
    from: Hex,
    /// The points that its cheapest way costs.
    spent: u32,
    /// It is a reinforcement that came on in this move.
    arrives: bool,
    /// It ends in a hex that the enemy held.
    has_advanced: bool,
}

impl Comparing<'_> {
    /// The most points that a unit may spend in this file. Cavalry has them again for a charge.
    pub(super) fn most_points(&self, arm: Arm) -> u32 {
        let phases = self.judging.phases();
        let charges = arm == Arm::Cavalry && phases.contains(&Phase::Charge);
        self.movement_points(arm) + u32::from(charges) * self.judging.state.most_allowance(self.scenario, arm)
    }

    /// The most that it may spend before any charge.
    pub(super) fn movement_points(&self, arm: Arm) -> u32 {
        let phases = self.judging.phases();
        u32::from(phases.contains(&Phase::Movement)) * self.judging.state.most_allowance(self.scenario, arm)
    }

    /// Has the unit's travel judged. Returns its charge, if only a charge explains the distance.
    pub(super) fn follow(&mut self, own: Own, advance: Option<&Advance>) -> Option<Charge> {
        let Own { family, member, key } = own;
        let now = member.now.as_ref()?;
        let was = self.before(member);
        let is_new = was.is_none();
        let arrives = was.is_some_and(|was| was.presence() == Presence::Expected);
        let has_changed_formation = was.is_some_and(|was| was.formation != now.formation);
        let nearest = |hexes: &[Hex]| hexes.iter().copied().min_by_key(|hex| hex.distance(now.at));
        let from = match was {
            Some(_) if arrives => nearest(&self.scenario.group_of(now)?.entries)?,
            Some(was) => was.at,
            None => nearest(&family.origins).unwrap_or(now.at),
        };
        if arrives {
            self.judge_arrival(own, now);
        }
        // The game chose the hex of a fallen leader's successor, and of a wagon that was captured.
        if is_new && !now.arm.fights() {
            self.judging.journal.halted.insert(key, self.judging.unit(key).clone());
            return None;
        }
        if from != now.at || has_changed_formation {
            self.judging.state.position.edit(key).memory.phases_fired_since_unlimbering = 0;
        }
        let end = advance.map_or(now.at, |advance| advance.from[0]);
        let journey = Journey { detached: is_new, ..self.least_journey(now, from, end) };
        let spent = journey.spent;
        self.judging.journal.journeys.insert(key, journey);
        self.judge_detaching(own, now);
        if from == now.at {
            return None;
        }

        self.judging.state.posts.push(now.at);
        let memory = &mut self.judging.state.position.edit(key).memory;
        if end != from {
            memory.moved = Some(self.judging.state.in_hand.half_turn());
        } else {
            // It only went forward in a melee, and so answers for where the scenario put it.
            memory.set_up.clear();
        }
        self.note_surprise(key, end);
        self.judge_trip(own, now, Trip { from, spent, arrives, has_advanced: advance.is_some() })
    }

    /// Lists a unit's move and has its length judged. Returns its charge, if only a charge explains the distance.
    fn judge_trip(&mut self, own: Own, now: &Unit, trip: Trip) -> Option<Charge> {
        let Own { family, member, key } = own;
        let Trip { from, spent, arrives, has_advanced } = trip;
        // The game may put a reinforcement some way from its entry hex.
        let barred = if arrives { None } else { self.barred_entry(now) };
        let free = self.free_hexes(own, now, has_advanced);
        let cannot_be_measured =
            arrives || barred.is_some() || family.origins.is_empty() || self.follows_a_gap;
        let least = if cannot_be_measured {
            Some(0)
        } else if spent <= self.movement_points(now.arm) && !self.is_map_guessed() {
            Some(spent)
        } else {
            self.least_cost(Mover::quickest(now.arm), &family.origins, now, free)
        };
        let leap = Leap { least, points: self.most_points(now.arm), is_still_fixed: now.fixed };
        let was_fixed =
            self.before(member).is_some_and(|was| self.scenario.is_held_fixed(was, self.judging.state.time));
        let march = March { was_fixed, barred, leap: Some(leap), ..March::along(from, vec![now.at]) };
        if !arrives {
            self.judging.record_march("move", key, &march, None);
        }
        // Which of a battalion's companies went where is a guess, if this hex held one already.
        if family.origins.contains(&now.at) || self.is_start_lost() {
            return None;
        }
        let has_routed = self.judging.unit(key).memory.seems_routed;
        if !has_routed || from.distance(now.at) > self.book.terms.rout_hexes {
            self.judging.judge_deed(key, &Deed::Move(march));
        }
        let least = least?;
        if least > leap.points || arrives || has_routed {
            return None;
        }
        if !self.follows_a_gap {
            self.note_road_march(own, now, free);
        }
        let points = self.movement_points(now.arm);
        if now.arm != Arm::Cavalry || least <= points {
            return None;
        }
        Some(Charge { key, spent: least - points })
    }

    /// A unit that ends beside an enemy whom it could not know of was stopped there, and is not blamed.
    fn note_surprise(&mut self, key: UnitKey, end: Hex) {
        let unit = self.judging.unit(key);
        let is_beside_one_outside =
            |known: &Known| self.judging.known_enemies(unit.at, 1).any(|enemy| !known.contains(&enemy.key));
        if is_beside_one_outside(&self.judging.start.known) {
            let halted = unit.standing_at(end);
            self.judging.journal.halted.entry(key).or_insert(halted);
        } else if is_beside_one_outside(&self.judging.lookout.known_before_file) {
            self.judging.journal.may_be_halted.insert(key);
        }
    }

    fn judge_arrival(&mut self, Own { key, .. }: Own, now: &Unit) {
        self.judging.record_own(self.judging.event(
            "arrive",
            key,
            &format!("came on, and stands at {}", now.at),
        ));
        // A save made as the next turn opens may already hold that turn's arrivals.
        let due = self.scenario.group_of(now).map(|group| group.time);
        if let Some(due) = due.filter(|due| *due > self.judging.state.hours.after(self.judging.state.time)) {
            self.judging
                .judge_deed(key, &Deed::Shift(Shift { not_due_until: Some(due), ..Shift::default() }));
        }
    }

    fn judge_detaching(&mut self, Own { family, key, .. }: Own, now: &Unit) {
        let new = family.members.iter().filter(|member| member.was.is_none());
        let units = new.filter_map(|member| member.now.as_ref());
        let detached: Vec<_> = units.filter(|unit| unit.parent.as_ref() == Some(&now.id)).collect();
        let Some(first) = detached.first() else { return };
        self.judging.journal.journeys.entry(key).and_modify(|journey| journey.divided = true);
        if let Some(formation) = first.formation.filter(|formation| now.arm.detachments().contains(formation))
        {
            let strength = detached.iter().map(|unit| unit.strength).sum();
            self.judging.judge_deed(key, &Deed::Detach { strength, formation });
        }
    }

    /// The hexes at the end of its way that melees may have won it, at no cost in points.
    fn free_hexes(&self, Own { key, .. }: Own, now: &Unit, has_advanced: bool) -> u32 {
        let most = self.book.terms.retreat_hexes;
        // In a file with no movement, only a melee that it lost explains a step back.
        let may_be_repulsed =
            self.movement_points(now.arm) == 0 && self.judging.unsure.hit.contains_key(&key);
        let rides_on = || {
            matches!(now.arm, Arm::Cavalry | Arm::Leader)
                && self
                    .judging
                    .known_enemies(now.at, most)
                    .any(|enemy| self.judging.journal.driven_off.contains(&enemy.key))
        };
        if self.judging.unit(key).memory.seems_routed {
            self.book.terms.rout_hexes
        } else if rides_on() {
            most
        } else {
            u32::from(has_advanced || may_be_repulsed)
        }
    }

    /// Where only a road explains the distance, the unit has used at least so much of the road bonus.
    fn note_road_march(&mut self, Own { family, key, .. }: Own, now: &Unit, free: u32) {
        let points = self.most_points(now.arm);
        let along_road = self.judging.journal.journeys[&key].across_country;
        if along_road <= points || self.is_map_guessed() {
            return;
        }
        let off_road = self.least_cost(Mover::quickest(now.arm).across_country(), &family.origins, now, free);
        let bonus = off_road.unwrap_or(along_road).saturating_sub(points);
        if bonus > 0 {
            self.judging.state.position.edit(key).memory.road_bonus =
                Some((bonus, self.judging.state.in_hand.half_turn()));
        }
    }

    /// The cheapest journey in the formation in which the unit ends or, if that cannot have brought it so far, in
    /// its quickest.
    fn least_journey(&mut self, unit: &Unit, from: Hex, to: Hex) -> Journey {
        let allowance = self.scenario.parameters.allowance(unit.arm);
        let mut mover = Mover::of(unit);
        let mut found = self.cheapest(mover, (from, to), 0, 2 * allowance);
        if mover != Mover::quickest(unit.arm) && found.as_ref().is_none_or(|(_, cost)| *cost > allowance) {
            mover = Mover::quickest(unit.arm);
            found = self.cheapest(mover, (from, to), 0, 2 * allowance);
        }
        let Some((path, spent)) = found else {
            return Journey { spent: 2 * allowance, path: vec![to], ..Journey::from(from) };
        };
        let steps = std::iter::once(&from).chain(&path).zip(&path);
        let off_road = |(here, next): (&Hex, &Hex)| {
            self.scenario.step(mover.across_country(), *here, here.side_towards(*next)?).cost()
        };
        Journey { spent, across_country: steps.filter_map(off_road).sum(), path, ..Journey::from(from) }
    }

    /// If the unit's hex cannot be entered from any side: that hex, and what bars it.
    fn barred_entry(&self, unit: &Unit) -> Option<(Hex, Step)> {
        let step_in = |side: Hexside| {
            self.scenario.step(Mover::quickest(unit.arm), unit.at.step(side), side.opposite())
        };
        let steps = Hexside::ALL.map(step_in);
        steps.iter().all(|step| step.cost().is_none()).then_some((unit.at, steps[0]))
    }

    /// The fewest points from wherever any of the unit's family stood, to within `free` hexes of it. `None` if
    /// there is no way.
    fn least_cost(&mut self, mover: Mover, origins: &[Hex], unit: &Unit, free: u32) -> Option<u32> {
        let most_hexes = 3 * self.most_points(unit.arm) + free + 1;
        let costs =
            origins.iter().filter_map(|from| self.cost_between(mover, (*from, unit.at), free, most_hexes));
        costs.min()
    }

    /// The fewest points from one hex to within `short_by` of another. One step is always affordable.
    pub(super) fn cost_between(
        &mut self,
        mover: Mover,
        (from, to): (Hex, Hex),
        short_by: u32,
        most_hexes: u32,
    ) -> Option<u32> {
        // With a road all the way, each hex costs a point.
        let by_road = from.distance(to).saturating_sub(short_by);
        if self.is_map_guessed() {
            return Some(by_road);
        }
        let found = self.cheapest(mover, (from, to), short_by, most_hexes);
        let cost = found.map(|(path, cost)| if path.len() > 1 { cost } else { cost.min(1) });
        // A search that ran out of steps has not shown that there is no way.
        if cost.is_none() && self.hexes_left_to_try() == 0 {
            return Some(by_road);
        }
        cost
    }

    /// The cheapest way and its cost, from those already found if it is among them.
    fn cheapest(
        &mut self,
        mover: Mover,
        (from, to): (Hex, Hex),
        short_by: u32,
        most_hexes: u32,
    ) -> Option<(Vec<Hex>, u32)> {
        if from == to {
            return Some((Vec::new(), 0));
        }
        let asked = (mover, from, to, short_by);
        if let Some(way) =
            self.ways.get(&asked).filter(|(path, _)| path.len() as u32 + short_by <= most_hexes)
        {
            return Some(way.clone());
        }
        let way = self.search(mover, (from, to), (short_by, most_hexes), None)?;
        let least_step = self.scenario.least_step(mover);
        // No longer way could be cheaper, so any other search would find the same.
        if way.1 <= most_hexes * least_step {
            self.ways.insert(asked, way.clone());
        }
        Some(way)
    }

    pub(super) fn hexes_left_to_try(&self) -> usize {
        self.judging.journal.budget.left_in(Share::Routes) / STEPS_A_HEX
    }

    pub(super) fn is_map_guessed(&self) -> bool {
        self.judging.state.is_guess(self.scenario, Assumption::Map, &[])
    }
}
