//! Excuses for a breach of a club's own rule.
//!
//! Such a rule may turn on anything, and does not say on what. So each thing that a save leaves open is tried on it.

use super::{Doubt, Grader};
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Counter, Formation, Mover, Terrain};
use crate::hexgame::rules::{Deed, Occasion, Question, Supposition};

impl Grader<'_> {
    pub(super) fn excuse_under_clubs_rule(self) -> Option<Doubt> {
        if self.came_another_way() {
            Some(Doubt::OtherHex)
        } else if self.acted_at_another_moment() {
            Some(Doubt::OtherMoment)
        } else if self.moved_once_the_enemy_was_gone() {
            Some(Doubt::CameAfterFight)
        } else if self.may_have_assaulted_instead() {
            Some(Doubt::AttackOnlyLikely)
        } else {
            None
        }
    }

    /// Whether the rule is kept if the unit did the deed earlier or later in its move.
    fn acted_at_another_moment(self) -> bool {
        let Question { facts, unit, occasion, .. } = self.question;
        let Occasion::Deed(deed) = occasion else { return false };
        let Some(began) = facts.as_it_began(unit) else { return false };
        let ended = facts.unit(unit.key);
        let as_it_began = |unit: &mut Counter| {
            unit.unit.at = began.at;
            unit.unit.facing = began.facing;
            unit.memory.moved = began.memory.moved;
        };
        match deed {
            Deed::Move(_) => {
                let mut others = [began, ended].into_iter().filter(|other| other.formation != unit.formation);
                others.any(|other| self.question.clears_if(|unit| unit.unit.formation = other.formation))
            }
            Deed::Form { .. } | Deed::Detach { .. } | Deed::Rejoin => {
                let path = facts.likeliest_journey(unit).path;
                self.question.clears_if(as_it_began)
                    || path
                        .into_iter()
                        .any(|hex| self.question.clears(Supposition::Unit(ended.standing_at(hex))))
            }
            Deed::Fire { target } if facts.is_turn_in_one_piece() => {
                let could_fire_first =
                    !began.is_in(Formation::Limbered) && began.at.distance(*target) <= facts.range(began);
                let before_anything_else = |unit: &mut Counter| {
                    as_it_began(unit);
                    unit.unit.formation = began.formation;
                    unit.memory.changed_formation = began.memory.changed_formation;
                };
                let is_cleared_by_firing_first =
                    could_fire_first && self.question.clears_if(before_anything_else);
                is_cleared_by_firing_first || self.fired_on_the_way(*target)
            }
            _ => false,
        }
    }

    /// Infantry that moved may have gone up to its target, fired, and come away.
    fn fired_on_the_way(self, target: Hex) -> bool {
        let Question { facts, unit, .. } = self.question;
        let start = facts.journey(unit).start;
        if unit.arm != Arm::Infantry || start == unit.at {
            return false;
        }
        let step = facts.scenario.cost_of(Mover::of(unit), Terrain::Clear);
        let is_within_reach =
            |hex: &Hex| (start.distance(*hex) + hex.distance(unit.at)) * step <= facts.most_allowance(unit);
        let mut places = target.neighbours().into_iter().filter(is_within_reach);
        places.any(|hex| self.question.clears_if(|unit| unit.unit.at = hex))
    }

    /// A melee that failed leaves both sides hurt where they stood, just as an exchange of fire does.
    fn may_have_assaulted_instead(self) -> bool {
        let Question { unit, occasion, .. } = self.question;
        matches!(occasion, Occasion::Deed(Deed::Fire { target }) if target.distance(unit.at) == 1)
            && unit.arm != Arm::Artillery
            && self.unsure.hit.contains_key(&unit.key)
    }

    /// In play by turns a player may fight first and move afterwards.
    fn moved_once_the_enemy_was_gone(self) -> bool {
        let Question { facts, unit, occasion, .. } = self.question;
        let is_attack = matches!(occasion, Occasion::Deed(deed) if deed.attack().is_some());
        let has_changed = facts.as_it_began(unit).is_none_or(|began| {
            let ended = facts.unit(unit.key);
            (began.at, began.formation, began.facing) != (ended.at, ended.formation, ended.facing)
        });
        let may_have_won_its_hex = self.unsure.ways_in.contains_key(&unit.key);
        if is_attack || may_have_won_its_hex || !has_changed || !facts.is_turn_in_one_piece() {
            return false;
        }
        facts
            .enemies_left_standing()
            .is_some_and(|enemies| self.question.clears(Supposition::OnlyEnemies(enemies)))
    }
}
