//! Judges a save by what differs from the position before.
//!
//! A save shows the end of the fighting, and where units stand is judged at the end of movement. So
//! the sender's units are first put in their new hexes, facing the enemy as it was, and what the
//! fighting may have done to either side is applied afterwards.

use super::Playing;
use crate::geometry::Hex;
use crate::hexgame::model::{
    Arm, Change, Counter, Formation, Hindrance, Mover, Phase, Presence, Search, Trust, Unit, UnitKey,
};
use crate::hexgame::play::Judgement;
use crate::hexgame::play::judge::Occasion;
use crate::hexgame::play::saves::{Family, Member, members_of};
use crate::hexgame::rules::{Deed, Journey, Leap, March, Shift};
use crate::ruling::Event;

/// Where one of the sender's fighting units may have been in this move.
struct Track {
    from: Hex,
    to: Hex,
    /// The most hexes that it can have covered. 0 if it ends where it began.
    length: u32,
    range: u32,
}

impl Playing<'_> {
    pub fn compare(mut self, families: &[Family]) -> Judgement {
        let phases = self.judgement.played.phases(self.scenario.play);
        let own = members_of(families, self.side, self.state);
        let enemy = members_of(families, self.side.enemy(), self.state);
        let tracks: Vec<_> = own.iter().filter_map(|(_, member)| self.track(member)).collect();

        let keys: Vec<_> = own.iter().map(|(family, member)| self.take_up_position(family, member)).collect();
        keys.iter().flatten().for_each(|key| self.changed(*key));
        self.mark_fighting(&own, &enemy);
        for ((family, member), key) in
            own.iter().zip(&keys).filter_map(|(member, key)| Some((member, (*key)?)))
        {
            self.follow(family, member, key);
        }
        if phases.contains(&Phase::Movement) {
            self.end_phase();
        }

        self.phase = phases[phases.len() - 1];
        for ((_, member), key) in own.iter().zip(keys).filter_map(|(member, key)| Some((member, key?))) {
            self.finish_own(member, key);
        }
        for (family, member) in &enemy {
            self.judge_enemy(family, member, &tracks);
        }
        for (_, member) in &enemy {
            let key = member.adopt(self.state);
            let is_seen_to_go = |key: &UnitKey| member.now.is_none() && self.lookout.known.contains(key);
            key.filter(is_seen_to_go).into_iter().for_each(|key| self.state.knowledge[self.side].forget(key));
        }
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

    /// The points that a unit may spend in this file.
    fn points(&self, unit: &Unit) -> u32 {
        let phases = self.judgement.played.phases(self.scenario.play);
        let moves = u32::from(phases.contains(&Phase::Movement))
            + u32::from(unit.arm == Arm::Cavalry && phases.contains(&Phase::Charge));
        moves * self.scenario.parameters.allowance(unit.arm)
    }

    fn track(&self, member: &Member) -> Option<Track> {
        let was = self.before(member).map(|counter| &counter.unit);
        let now = member.now.as_ref();
        let first = was.or(now).filter(|unit| unit.arm.fights())?;
        let last = now.or(was)?;
        let stayed = was.zip(now).is_some_and(|(was, now)| was.at == now.at);
        let length = if stayed { 0 } else { self.points(first).max(first.at.distance(last.at)) };
        Some(Track { from: first.at, to: last.at, length, range: self.scenario.parameters.fire_range(first) })
    }

    /// Harm that the enemy may have done it is held back until its movement has been judged.
    fn take_up_position(&mut self, family: &Family, member: &Member) -> Option<UnitKey> {
        let was = self.before(member).cloned();
        let key = member.adopt(self.state)?;
        let Some((was, now)) = was.zip(member.now.as_ref()) else { return Some(key) };
        let reach = self.scenario.longest_range + was.at.distance(now.at);
        let could_hit = |enemy: &Counter| {
            enemy.arm.fights()
                && enemy.at.distance(now.at)
                    <= self.scenario.parameters.fire_range(enemy) + was.at.distance(now.at)
        };
        // Only enemies in view count, or the finding would tell of a hidden one. Whoever fired was seen.
        let is_exposed = || {
            self.state.position.near(self.side.enemy(), now.at, reach).any(|enemy| {
                could_hit(enemy)
                    && (self.lookout.known.contains(&enemy.key)
                        || self.scenario.in_sight(now.at, enemy.at, self.lookout.visibility))
            })
        };
        let is_hurt = family.lost > 0 || now.state > was.state || now.fatigue > was.fatigue;
        // In the narrow view it may have been hit by an enemy whom only its game shows.
        if is_hurt && (self.judgement.is_narrow || is_exposed()) {
            let is_as_it_was =
                family.members.iter().all(|member| member.was.is_some() && member.now.is_some());
            self.unsure.units.insert(key);
            let counter = self.state.position.edit(key);
            counter.unit.state = now.state.min(was.state);
            counter.unit.fatigue = now.fatigue.min(was.fatigue);
            counter.unit.strength = if is_as_it_was { now.strength.max(was.strength) } else { now.strength };
            counter.memory.fatigue_peaks = was.memory.fatigue_peaks;
            counter.memory.note_fatigue(counter.unit.fatigue);
        }
        self.state.position.edit(key).unit.fixed &= was.at == now.at;
        Some(key)
    }

    /// Notes where charges, melees and routs may have moved units once their movement was over.
    fn mark_fighting(&mut self, own: &[(&Family, &Member)], enemy: &[(&Family, &Member)]) {
        // In the narrow view a place counts only if both sides know of it, or a finding's level would tell of it.
        let is_known = |hex| !self.judgement.is_narrow || self.lookout.opponent_sees(hex);
        let mut spots = Vec::new();
        let mut routed = Vec::new();
        for (family, member) in own.iter().chain(enemy) {
            let Some(was) = self.before(member).filter(|was| was.on_map() && was.arm.fights()) else {
                continue;
            };
            let is_own = was.side == self.side;
            let in_contact = |hex| match is_own {
                true => self.known_enemies(hex, 1).next().is_some(),
                false => {
                    let mut near = self.state.position.near(self.side, hex, self.book.terms.rout_hexes);
                    self.lookout.known.contains(&was.key) && near.any(|own| is_known(own.at))
                }
            };
            match &member.now {
                None if is_own => spots.extend((family.lost > 0 && is_known(was.at)).then_some(was.at)),
                None => spots.extend((family.lost > 0 && in_contact(was.at)).then_some(was.at)),
                Some(now) if now.at == was.at => {}
                Some(_) if !is_own => spots.extend(in_contact(was.at).then_some(was.at)),
                Some(now) if may_be_routed(now) => {
                    routed.push(was.key);
                    spots.extend([was.at, now.at].into_iter().filter(|hex| is_known(*hex)));
                }
                Some(now) => spots.extend((now.arm == Arm::Cavalry && in_contact(now.at)).then_some(now.at)),
            }
        }
        self.unsure.units.extend(routed);
        self.unsure.spots = spots;
    }

    /// Works out the least that the unit can have done to get where it is, and has that judged.
    fn follow(&mut self, family: &Family, member: &Member, key: UnitKey) -> Option<()> {
        let now = member.now.as_ref()?;
        let was = self.before(member).cloned();
        if family
            .members
            .iter()
            .find_map(|member| member.now.as_ref())
            .is_some_and(|first| first.id == now.id)
            && family.grew.is_some()
        {
            self.judge_deed(key, &Deed::Shift(Shift { grew: family.grew, ..self.shift() }));
        }
        let nearest = |hexes: &[Hex]| hexes.iter().copied().min_by_key(|hex| hex.distance(now.at));
        let arrives = was.as_ref().is_some_and(|was| was.presence() == Presence::Expected);
        let entries =
            was.as_ref().and_then(|was| self.scenario.group_of(was)).map(|group| &group.entries[..]);
        let from = match &was {
            Some(_) if arrives => nearest(entries?)?,
            Some(was) => was.at,
            None => nearest(&family.origins).unwrap_or(now.at),
        };
        if arrives {
            self.tell(self.event("arrive", key, &format!("came on, and stands at {}", now.at)));
            // A save made as the next turn opens may already hold that turn's arrivals.
            let due = self.scenario.group_of(now).map(|group| group.time);
            if let Some(due) = due.filter(|due| *due > self.scenario.clock.after(self.state.time)) {
                self.judge_deed(key, &Deed::Shift(Shift { not_due_until: Some(due), ..self.shift() }));
            }
        }
        let is_new = |other: &&Member| {
            other.was.is_none()
                && other.now.as_ref().is_some_and(|other| other.parent.as_ref() == Some(&now.id))
        };
        let detached: Vec<_> =
            family.members.iter().filter(is_new).filter_map(|member| member.now.as_ref()).collect();
        let journey = Journey {
            detached: was.is_none(),
            divided: !detached.is_empty(),
            ..self.least_journey(now, from)
        };
        self.state.posts.extend((from != now.at).then_some(now.at));
        self.journal.journeys.insert(key, journey);
        if let Some(formation) = detached
            .first()
            .and_then(|first| first.formation)
            .filter(|formation| now.arm.detachments().contains(formation))
        {
            self.judge_deed(
                key,
                &Deed::Detach { strength: detached.iter().map(|unit| unit.strength).sum(), formation },
            );
        }
        if from == now.at {
            return None;
        }

        self.state.position.edit(key).memory.moved = Some(self.state.in_hand.half_turn());
        if self.known_enemies(now.at, 1).any(|enemy| !self.lookout.known_before_file.contains(&enemy.key)) {
            self.journal.halted.insert(key, self.unit(key).clone());
        }
        if self.book.terms.is_regiment(now) && self.points(now) > self.scenario.parameters.allowance(now.arm)
        {
            self.unsure.chargers.insert(key);
        }
        let was_fixed = was.as_ref().is_some_and(|was| self.scenario.is_held_fixed(was, self.state.time));
        // The game may put a reinforcement some way from its entry hex.
        let (least, barred) = if arrives { (Some(0), None) } else { self.least_cost(now, family) };
        let march = March {
            from,
            path: vec![now.at],
            was_fixed,
            posts_before: 0,
            barred,
            through_zone: None,
            blocked_by: None,
            is_filled_in: false,
            leap: Some(Leap { least, points: self.points(now), is_still_fixed: now.fixed }),
        };
        if !arrives {
            self.tell_march("move", key, &march, None);
        }
        // Which of a battalion's companies went where is a guess, if this hex held one already.
        if !family.origins.contains(&now.at) && !self.unsure.is_lost {
            self.judge_deed(key, &Deed::Move(march));
        }
        Some(())
    }

    fn least_journey(&mut self, unit: &Unit, from: Hex) -> Journey {
        let allowance = self.scenario.parameters.allowance(unit.arm);
        let found = self.cheapest(Mover::of(unit), from, unit.at, 2 * allowance);
        let (path, spent) = found.unwrap_or((vec![unit.at], allowance));
        Journey { spent, across_country: spent, path, ..Journey::from(from) }
    }

    /// In whichever formation is quickest, from wherever any of its family stood, and with a last hex
    /// free if a melee could have won it. `None` if there is no way at all.
    fn least_cost(
        &mut self,
        unit: &Unit,
        family: &Family,
    ) -> (Option<u32>, Option<(Hex, crate::hexgame::model::Step)>) {
        let formation = match unit.arm {
            Arm::Infantry => Some(Formation::Column),
            arm => arm.formations().first().copied(),
        };
        let mover = Mover::new(unit.arm, formation);
        let steps_in = crate::geometry::Hexside::ALL
            .map(|side| self.scenario.step(mover, unit.at.step(side), side.opposite()));
        if steps_in.iter().all(|step| step.cost().is_none()) {
            return (Some(0), Some((unit.at, steps_in[0])));
        }
        let has_fought =
            self.unsure.spots.iter().any(|spot| spot.distance(unit.at) <= self.book.terms.retreat_hexes);
        let free = if has_fought { self.book.terms.retreat_hexes } else { 0 };
        let most_hexes = 3 * self.points(unit) + free + 1;
        let mut costs = Vec::new();
        for &from in &family.origins {
            let mut search = Search {
                scenario: self.scenario,
                mover,
                hindrance: &|_| Hindrance::Free,
                most_hexes,
                effort: &mut self.effort,
            };
            // One step is always affordable.
            let found = search
                .cheapest(from, unit.at, free)
                .map(|(path, cost)| if path.len() > 1 { cost } else { cost.min(1) });
            costs.extend(found.or((self.effort == 0).then(|| from.distance(unit.at).saturating_sub(free))));
        }
        (if family.origins.is_empty() { Some(0) } else { costs.into_iter().min() }, None)
    }

    fn cheapest(&mut self, mover: Mover, from: Hex, to: Hex, most_hexes: u32) -> Option<(Vec<Hex>, u32)> {
        Search {
            scenario: self.scenario,
            mover,
            hindrance: &|_| Hindrance::Free,
            most_hexes,
            effort: &mut self.effort,
        }
        .cheapest(from, to, 0)
    }

    fn finish_own(&mut self, member: &Member, key: UnitKey) {
        let was = self.before(member).cloned();
        let text = self.describe_change(member);
        if let Some(now) = &member.now {
            let counter = self.state.position.edit(key);
            counter.memory.note_fatigue(now.fatigue);
            counter.unit = Unit { fixed: counter.fixed, ..now.clone() };
        }
        self.changed(key);
        let Some((was, text)) = was.filter(Counter::on_map).zip(text) else { return };
        let event = self.event("result", key, &format!("at {}: {text}", self.unit(key).at));
        // A unit that has come into view must not show what it was while hidden.
        let is_seen = [was.at, self.unit(key).at].iter().all(|hex| self.lookout.opponent_sees(*hex));
        self.judgement.tell(self.side, event.clone(), is_seen.then_some(event));
    }

    /// Its owner reads all of it. The sender reads only what he can see.
    fn judge_enemy(&mut self, family: &Family, member: &Member, tracks: &[Track]) -> Option<()> {
        let was = self.before(member).filter(|was| was.on_map())?.clone();
        let moved_to = member.now.as_ref().map(|now| now.at).filter(|to| *to != was.at);
        let is_reduced = |member: &&Member| {
            self.before(member)
                .is_some_and(|was| member.now.as_ref().is_none_or(|now| now.strength < was.strength))
        };
        let bears_loss = family.members.iter().find(is_reduced).is_some_and(|first| first.was == member.was);
        let grew = family.grew.filter(|_| family.members.iter().find_map(|member| member.was) == member.was);
        let text = self.describe_change(member);
        if moved_to.is_none() && text.is_none() && grew.is_none() {
            return None;
        }
        let came_within = |track: &Track, reach: u32| {
            track.from.distance(was.at) + track.to.distance(was.at) <= track.length + 2 * reach
        };
        let is_seen = self.lookout.known.contains(&was.key)
            && moved_to.is_none_or(|to| {
                !self.scenario.fog
                    || self
                        .state
                        .position
                        .army(self.side)
                        .any(|own| self.scenario.in_sight(own.at, to, self.lookout.visibility))
            });
        let seen_attackers = || {
            let near = self.state.position.near(self.side, was.at, self.scenario.longest_range.max(1));
            near.filter(|own| own.arm.fights() && self.lookout.opponent_sees(own.at))
        };
        let shift = Shift {
            moved_to,
            is_assailant_seen: seen_attackers()
                .any(|own| own.at.distance(was.at) <= self.book.terms.retreat_hexes),
            is_firer_seen: seen_attackers()
                .any(|own| own.at.distance(was.at) <= self.scenario.parameters.fire_range(own).max(1)),
            // Supplies are drawn without a fight.
            lost: if bears_loss && was.arm.fights() { family.lost } else { 0 },
            grew,
            is_gone: family.members.iter().all(|member| member.now.is_none()) && was.arm.fights(),
            may_be_routed: may_be_routed(&was) || member.now.as_ref().is_some_and(may_be_routed),
            was_assailable: tracks.iter().any(|track| came_within(track, self.book.terms.retreat_hexes)),
            was_in_range: tracks.iter().any(|track| came_within(track, track.range.max(1))),
            // The figures for a whole family may tell of its hidden members.
            is_seen: is_seen
                && (self.judgement.is_narrow
                    || grew.is_none() && !bears_loss
                    || family
                        .members
                        .iter()
                        .filter_map(|member| member.was)
                        .all(|key| self.lookout.known.contains(&key))),
            ..self.shift()
        };
        self.judge(&[was.key], Occasion::Deed(&Deed::Shift(shift)));

        let effects: Vec<_> = text.into_iter().chain(moved_to.map(|to| format!("moved to {to}"))).collect();
        let event = self.event("result", was.key, &format!("at {}: {}", was.at, effects.join(", ")));
        let event = Event { hexes: [was.at].into_iter().chain(moved_to).collect(), ..event };
        if !effects.is_empty() {
            // Of a unit that has come into view he reads what it is, among his sightings, and not what it was.
            let was_in_view = is_seen && self.lookout.known_before_file.contains(&was.key);
            self.judgement.tell(was.side, event.clone(), was_in_view.then_some(event));
        }
        Some(())
    }

    fn shift(&self) -> Shift {
        Shift {
            before: if self.unsure.is_lost { Trust::Lost } else { self.state.trust[self.side.enemy()] },
            is_seen: true,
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

fn may_be_routed(unit: &Unit) -> bool {
    unit.state == crate::hexgame::model::State::Routed || unit.undecoded_flags().next().is_some()
}
