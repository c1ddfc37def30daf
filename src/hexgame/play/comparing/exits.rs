//! The sender's units that have marched off the map.

use super::{Comparing, Own};
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Counter, Mover, Phase, State, Terrain};
use crate::hexgame::play::grade::Deduction;
use crate::hexgame::rules::Deed;

/// A stronger unit is unlikely to be wiped out in its own side's move.
const MOST_MEN_LOST: u32 = 150;
/// A wagon with no more supplies than this may have handed out the last of them.
const MOST_SUPPLIES_DRAWN: u32 = 100;

const GONE: &str = "It is gone from the save, and could have reached the edge of the map.";

impl Comparing<'_> {
    pub(super) fn judge_exits(&mut self, army: &[Own]) {
        if !self.judging.phases().contains(&Phase::Movement) || self.is_start_lost() {
            return;
        }
        for own in army.iter().filter(|own| own.member.now.is_none()) {
            let Some(was) = self.before(own.member).filter(|was| was.on_map()).cloned() else { continue };
            let has_rejoined = own.family.lost < was.strength.max(1);
            if has_rejoined {
                continue;
            }
            let exits = self.exits_within_reach(&was);
            let Some(&likeliest) = exits.first() else { continue };
            let Some(deduction) = self.deduce_exit(&was, likeliest) else { continue };

            self.judging.unsure.exits.insert(own.key, deduction);
            self.judging.unsure.ways_in.insert(own.key, exits);
            self.judging.state.position.place(own.key, likeliest);
            self.judging.judge_deed(own.key, &Deed::Exit);
            // The hex is only a guess, so the unit is remembered where it last stood.
            self.judging.state.position.place(own.key, was.at);
            self.judging.state.position.remove(own.key);
            self.judging.state.position.edit(own.key).memory.has_exited = true;
            self.judging.forget_regions();
        }
    }

    /// How the save shows that a missing unit left the map. `None` if it is likelier to have been destroyed. Only known
    /// enemies count, or a finding would tell of hidden ones.
    fn deduce_exit(&self, unit: &Counter, exit: Hex) -> Option<Deduction> {
        let march = self.most_points(unit.arm);
        let reaches = |enemy: &Counter| {
            enemy.arm.fights() && enemy.at.distance(unit.at) <= march + self.longest_shot(enemy)
        };
        let was_in_reach =
            self.judging.known_enemies(unit.at, march + 2 * self.scenario.longest_range).any(reaches);
        let is_strong = unit.weight() > MOST_MEN_LOST;
        let clear_step = self.scenario.cost_of(Mover::quickest(unit.arm), Terrain::Clear);
        let is_near_the_edge = unit.at.distance(exit) * clear_step <= self.movement_points(unit.arm);
        let mut stack = self.judging.start.position.near(self.side, unit.at, 0);
        let may_be_lost = match unit.arm {
            Arm::Leader => {
                was_in_reach || stack.any(|friend| self.judging.unsure.hit.contains_key(&friend.key))
            }
            Arm::Wagon => unit.supplies && unit.strength <= MOST_SUPPLIES_DRAWN,
            _ => was_in_reach && !(is_strong && is_near_the_edge),
        };
        if may_be_lost || unit.state == State::Routed || unit.memory.seems_routed {
            return None;
        }
        // In the narrow view an enemy whom only its game shows may have destroyed a small unit.
        let was_safe = !was_in_reach && unit.arm != Arm::Wagon && (is_strong || !self.judging.is_narrow());
        let may_have_routed = unit.undecoded_flags().next().is_some();
        Some(Deduction { how: GONE, is_likely: !was_safe || may_have_routed || !self.is_start_certain() })
    }

    /// The nearest hex that it could reach on each edge, and each objective there. The nearest of all is first.
    fn exits_within_reach(&mut self, unit: &Counter) -> Vec<Hex> {
        let scenario = self.scenario;
        let map = &scenario.map;
        let points = self.movement_points(unit.arm);
        let mut candidates: Vec<_> = map.within(unit.at, points).filter(|hex| map.is_on_edge(*hex)).collect();
        candidates.sort_by_key(|hex| (hex.distance(unit.at), hex.x != unit.at.x && hex.y != unit.at.y, *hex));
        let edges_of =
            |hex: Hex| [hex.x == 0, hex.y == 0, hex.x == map.width() - 1, hex.y == map.height() - 1];

        let mut exits: Vec<Hex> = Vec::new();
        for hex in candidates {
            let is_objective = scenario.objectives.iter().any(|objective| objective.at == hex);
            if !is_objective && exits.iter().any(|exit| edges_of(*exit) == edges_of(hex)) {
                continue;
            }
            let cost = self.cost_between(Mover::quickest(unit.arm), (unit.at, hex), 0, points);
            if cost.is_some_and(|cost| cost <= points) {
                exits.push(hex);
            }
        }
        exits
    }
}
