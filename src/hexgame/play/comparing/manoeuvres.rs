//! The moves, turns and changes of formation that explain a save, for a club's own rules.

use super::assaults::Advance;
use super::obstacles::{IsInTheWay, is_clear};
use super::sequence::Stage;
use super::{Comparing, Own};
use crate::hexgame::model::{Counter, Formation, Mover, Phase, State, UnitKey};
use crate::hexgame::play::judging::Asking;
use crate::hexgame::rules::{Deed, Journey, Leeway, March, Way};

impl Comparing<'_> {
    /// The moves in `order` are left until their turn among the melees.
    pub(super) fn judge_manoeuvres(&mut self, army: &[Own], advances: &[Advance], order: &[Stage]) {
        if !self.book.has_clubs_own_rules() || self.is_start_lost() {
            return;
        }
        for own in army {
            self.note_way(*own, advances.iter().find(|advance| advance.key == own.key));
        }
        if !self.judging.phases().contains(&Phase::Movement) {
            return;
        }
        for own in army {
            match own.member.now {
                Some(_) => self.judge_manoeuvre(*own, order),
                None => self.judge_rejoining(*own),
            }
        }
    }

    /// Notes the likeliest way that a unit went and, if its ends are certain, how much freedom it had to go another.
    fn note_way(&mut self, own: Own, advance: Option<&Advance>) {
        let Some(journey) = self.judging.journal.journeys.get(&own.key).cloned() else { return };
        if journey.path.is_empty() {
            return;
        }
        let unit = self.judging.unit(own.key).clone();
        let likeliest = self.keep_clear(&unit, journey);
        let has_movement = self.judging.phases().contains(&Phase::Movement);
        if has_movement {
            self.judging.state.position.edit(own.key).memory.points_spent = likeliest.spent;
        }

        let unsure = &self.judging.unsure;
        let is_start_known =
            self.before(own.member).is_some_and(Counter::on_map) && self.is_one_of_its_kind(own);
        let may_have_followed = advance.is_none() && unsure.ways_in.contains_key(&own.key);
        let is_end_known = has_movement && !may_have_followed && !unsure.chargers.contains(&own.key);
        let mut leeway = None;
        if is_start_known && is_end_known && self.is_start_certain() && !self.is_map_guessed() {
            let ends = advance.map_or(vec![unit.at], |advance| advance.from.clone());
            leeway = Some(Leeway { points: self.movement_points(unit.arm), ends });
        }
        self.judging.journal.ways.insert(own.key, Way { likeliest, leeway });
    }

    /// If the cheapest journey runs into the enemy, gives one that goes round him, provided that the unit could
    /// afford it.
    fn keep_clear(&mut self, unit: &Counter, journey: Journey) -> Journey {
        let driven_off = std::mem::take(&mut self.judging.journal.driven_off);
        let before_the_fighting: IsInTheWay = &|_| true;
        let after_it: IsInTheWay = &|enemy| !driven_off.contains(&enemy.key);
        let (ends, points) = ((journey.start, unit.at), self.most_points(unit.arm));
        let mut way_round = None;
        for is_in_the_way in [before_the_fighting, after_it] {
            if is_clear(&self.judging, &journey.path, is_in_the_way) {
                break;
            }
            let movers = [Mover::of(unit), Mover::quickest(unit.arm)];
            way_round =
                movers.into_iter().find_map(|mover| self.way_round(mover, ends, (0, points), is_in_the_way));
            if way_round.is_some() {
                break;
            }
        }
        self.judging.journal.driven_off = driven_off;
        match way_round {
            Some((path, spent)) => Journey { path, spent, ..journey },
            None => journey,
        }
    }

    /// Whether its family had only one counter like it. If not, as with two companies of one battalion, which went
    /// where is a guess.
    fn is_one_of_its_kind(&self, Own { family, member, .. }: Own) -> bool {
        let Some(kind) = member.now.as_ref().map(|now| now.kind()) else { return false };
        let before = family.members.iter().filter_map(|member| self.before(member));
        before.filter(|was| was.kind() == kind).count() == 1
    }

    /// A unit is taken to get into its marching order before it moves, and into any other afterwards.
    fn judge_manoeuvre(&mut self, own: Own, order: &[Stage]) {
        let unit = self.judging.unit(own.key).clone();
        if unit.state == State::Routed || unit.memory.seems_routed {
            return;
        }
        let was = self.before(own.member).filter(|was| was.on_map()).cloned();
        let may_have_stayed = own.family.origins.contains(&unit.at) && !self.is_one_of_its_kind(own);
        let start = self.judging.journal.ways.get(&own.key).map(|way| way.likeliest.start);
        let moves_late = order.contains(&Stage::Move(own.key));
        let moves_now = start.is_some() && !may_have_stayed && !moves_late;
        match was {
            Some(was) if was.formation != unit.formation => {
                let forms_first = unit.is_in(Formation::Column) || unit.is_in(Formation::Limbered);
                if moves_now && !forms_first {
                    let mut marching = unit.clone();
                    marching.unit.formation = was.formation;
                    self.judge_move(&marching);
                }
                self.judging.state.position.edit(own.key).memory.changed_formation =
                    Some(self.judging.state.in_hand.half_turn());
                let mut forming = self.judging.unit(own.key).clone();
                if forms_first && start.is_some() {
                    forming.unit.at = was.at;
                    forming.memory.moved = was.memory.moved;
                }
                self.judge_for_club(&forming, &Deed::Form { was: was.formation, declared: false });
                if moves_now && forms_first {
                    self.judge_move_of(own.key);
                }
            }
            _ if moves_now => self.judge_move(&unit),
            Some(was) if start.is_none() && was.facing != unit.facing => {
                self.judge_for_club(&unit, &Deed::Face)
            }
            _ => {}
        }
    }

    fn judge_rejoining(&mut self, Own { family, member, .. }: Own) {
        let Some(was) = self.before(member).filter(|was| was.on_map() && family.lost < was.strength) else {
            return;
        };
        let parent = was.parent.as_ref().and_then(|id| self.judging.state.position.find(self.side, id));
        if let Some(parent) = parent.filter(|parent| parent.on_map()) {
            let rejoining = was.standing_at(parent.at);
            self.judge_for_club(&rejoining, &Deed::Rejoin);
        }
    }

    pub(super) fn judge_move_of(&mut self, key: UnitKey) {
        let unit = self.judging.unit(key).clone();
        self.judge_move(&unit);
    }

    fn judge_move(&mut self, unit: &Counter) {
        let journey = self.judging.with_facts(|facts| facts.likeliest_journey(unit));
        self.judge_for_club(unit, &Deed::Move(March::along(journey.start, journey.path)));
    }

    fn judge_for_club(&mut self, unit: &Counter, deed: &Deed) {
        self.judging.phase = Phase::Movement;
        self.judging.ask(unit, deed, Asking::ClubsOwn);
        self.judging.journal.done.add(&[unit.key], deed);
    }
}
