//! Ways of playing a move that would explain a breach in a save.

use super::{Doubt, Grader};
use crate::geometry::Hex;
use crate::hexgame::model::{Counter, Mover, State, Terrain};
use crate::hexgame::rules::{Deed, Occasion, Question, Supposition};
use crate::ruling::Level;

impl Grader<'_> {
    /// Only a save leaves room for excuses, since orders show all that was done. Even a save shows for certain how
    /// far a unit went, and how it changed.
    fn can_be_excused(self) -> bool {
        let is_certain = match self.question.occasion {
            Occasion::Deed(Deed::Move(march)) => march.leap.is_some(),
            Occasion::Deed(Deed::Shift(_) | Deed::Capture { .. }) => true,
            _ => false,
        };
        self.unsure.is_save && !is_certain
    }

    /// Whether the breach is so easily explained that it is not even a query.
    pub(super) fn has_plain_excuse(self) -> bool {
        if !self.can_be_excused() {
            return false;
        }
        // A club's rule on deeds is asked about the likeliest hex, so for such a rule another hex is only a doubt.
        let is_clubs_rule_on_deeds =
            self.entry.is_clubs_own() && matches!(self.question.occasion, Occasion::Deed(_));
        let is_cleared_by_another_hex = !is_clubs_rule_on_deeds && self.came_another_way();
        is_cleared_by_another_hex || self.was_stronger()
    }

    /// The first excuse that would clear the unit. It makes the breach a query.
    pub(super) fn possible_excuse(self) -> Option<Doubt> {
        if !self.can_be_excused() {
            return None;
        }
        let is_standing = matches!(self.question.occasion, Occasion::AfterMovement);
        if self.turns_on_unseen_enemy() {
            Some(Doubt::EnemyUnseen)
        } else if self.had_recovered() {
            Some(Doubt::HadRecovered)
        } else if is_standing && self.had_company() {
            Some(Doubt::LeftByFriend)
        } else if is_standing && self.came_after_fight() {
            Some(Doubt::CameAfterFight)
        } else if is_standing && self.had_spent_its_points() {
            Some(Doubt::PointsSpent)
        } else if self.fired_before_moving() {
            Some(Doubt::FiredBeforeMoving)
        } else if self.target_was_shaken_first() {
            Some(Doubt::TargetShakenFirst)
        } else if self.entry.is_clubs_own() {
            self.excuse_under_clubs_rule()
        } else {
            None
        }
    }

    fn turns_on_unseen_enemy(self) -> bool {
        self.unsure.may_have_seen_more
            && self.question.level_if(&Supposition::EnemyUnseen) < Some(Level::Violation)
    }

    /// Whether the rule is kept from another of the hexes that the unit may have attacked from, or left the map by.
    pub(super) fn came_another_way(self) -> bool {
        let mut ways = self.unsure.ways_in.get(&self.question.unit.key).into_iter().flatten().skip(1);
        ways.any(|hex| self.question.clears_if(|unit| unit.unit.at = *hex))
    }

    /// A family that divided or rejoined does not show which part took its losses.
    fn was_stronger(self) -> bool {
        match self.unsure.hit.get(&self.question.unit.key) {
            Some(&lost) if lost > 0 => self.question.clears_if(|unit| unit.unit.strength += lost),
            _ => false,
        }
    }

    /// The game rallies and rests units as their turn opens, and a new hit hides that.
    fn had_recovered(self) -> bool {
        let recover = |unit: &mut Counter| {
            unit.unit.state = State::Good;
            unit.unit.fatigue = unit.fatigue.saturating_sub(1);
            unit.memory.note_fatigue(unit.unit.fatigue);
        };
        self.unsure.hit.contains_key(&self.question.unit.key) && self.question.clears_if(recover)
    }

    /// Whether a friend may have ended its movement with the unit, and then charged away or been destroyed.
    fn had_company(self) -> bool {
        let Question { facts, unit, .. } = self.question;
        let reaches = |friend: &Counter, from: Hex| {
            let step = facts.scenario.cost_of(Mover::of(friend), Terrain::Clear);
            from.distance(unit.at) <= facts.most_allowance(friend) / step.max(1) + 1
        };
        let chargers = self.unsure.chargers.iter().map(|key| facts.unit(*key));
        let chargers = chargers
            .filter(|friend| reaches(friend, friend.at) && reaches(friend, facts.journey(friend).start));
        let fallen = self.unsure.fallen.iter().filter(|friend| reaches(friend, friend.at));
        let mut friends = chargers.chain(fallen).filter(|friend| friend.key != unit.key);
        friends.any(|friend| self.question.clears(Supposition::Friend(friend.standing_at(unit.at))))
    }

    /// In play by turns a player may fight first and move afterwards.
    fn came_after_fight(self) -> bool {
        let Question { facts, unit, .. } = self.question;
        facts.is_turn_in_one_piece()
            && !self.unsure.ways_in.contains_key(&unit.key)
            && !facts.journey(unit).path.is_empty()
            && self.related().any(|other| facts.is_driven_off(other))
    }

    fn had_spent_its_points(self) -> bool {
        self.question.clears(Supposition::PointsSpent)
            || self.question.clears(Supposition::SpentOnWhatIsShown)
    }

    /// A save does not show whether fire or the melee after it did the harm.
    fn target_was_shaken_first(self) -> bool {
        let Occasion::Deed(deed @ (Deed::Melee { .. } | Deed::Charge { .. })) = self.question.occasion else {
            return false;
        };
        let shaken = deed.target().and_then(|target| self.unsure.shaken.get(&target));
        let Some(defenders) = shaken else { return false };
        let shot_down = &self.unsure.shot_down;
        let may_have_been_gone = defenders.iter().any(|enemy| shot_down.contains(&enemy.key));
        if self.question.clears(Supposition::Enemies(defenders.clone())) {
            return true;
        }
        may_have_been_gone
            && self.question.clears(Supposition::OnlyEnemies(self.question.facts.enemies_but(shot_down)))
    }

    /// For a breach that turns on who stood where: whether the firer or a friend that it cites has moved.
    fn fired_before_moving(self) -> bool {
        let Question { facts, unit, occasion, .. } = self.question;
        matches!(occasion, Occasion::Deed(Deed::Fire { .. }))
            && self.related().next().is_some()
            && self.related().chain([unit]).any(|other| !facts.journey(other).path.is_empty())
    }
}
