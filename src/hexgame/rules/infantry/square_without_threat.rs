use crate::geometry::between;
use crate::hexgame::model::{Mover, Parameters};
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "square-without-threat",
    explanation: "A battalion may stand in square only if a unit of its brigade sees an unrouted enemy regiment that \
        can reach it by a move and a charge: {hexes} hexes of clear ground for cavalry with \
        {usual_allowance} points, and fewer over bad ground. It is a query if all such cavalry faces away \
        or is behind its own lines.",
    rests_on: &[Assumption::Formation, Assumption::Command, Assumption::Sight, Assumption::Movement],
    turns_on_enemy_distance: true,
    in_save: InSave::NeedsFlags(&[FlagMeaning::Square]),
    load: load::<SquareWithoutThreat>,
};

#[derive(Deserialize)]
struct SquareWithoutThreat {
    hexes: u32,
    usual_allowance: u32,
}

impl Check for SquareWithoutThreat {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_in(Formation::Square) || facts.is_helpless(unit) {
            return None;
        }
        let facts = facts.with_hindsight();
        let scenario = facts.scenario;
        let brigade = facts.friends_in_command(unit, |friend| friend.command == unit.command);
        let reach = self.hexes * scenario.parameters.allowance(Arm::Cavalry) / self.usual_allowance.max(1);
        let points = |enemy: &Counter| {
            reach.saturating_mul(scenario.cost_of(Mover::of(enemy), Terrain::Clear)).min(Parameters::GREATEST)
        };
        let can_charge = |enemy: &Counter| {
            facts.terms.is_regiment(enemy)
                && enemy.state != State::Routed
                && brigade.iter().chain([&unit]).any(|friend| facts.sees(friend.at, enemy.at))
                && facts.enemy_reaches(enemy, unit.at, points(enemy))
        };
        let is_behind_its_lines = |enemy: &Counter| {
            between(enemy.at, unit.at)
                .flatten()
                .any(|hex| facts.enemy_within(hex, 0, |other| facts.terms.is_formed(other)).is_some())
        };
        let is_ready_to_charge =
            |enemy: &Counter| enemy.at.has_in_front_arc(enemy.facing, unit.at) && !is_behind_its_lines(enemy);
        let cavalry: Vec<_> = facts
            .enemies_near(unit.at, (2 * reach).min(Parameters::GREATEST))
            .filter(|enemy| can_charge(enemy))
            .collect();
        if cavalry.iter().any(|enemy| is_ready_to_charge(enemy)) {
            return None;
        }
        match cavalry.into_iter().min_by_key(|enemy| (enemy.at.distance(unit.at), enemy.key)) {
            Some(enemy) => Breach::query("stands in square, but")
                .naming(enemy)
                .then(" and any other cavalry in reach faces away or is behind its own lines.")
                .requires("A square needs a threat from cavalry. Is this one?")
                .raise(),
            None => {
                Breach::new("stands in square, and its brigade sees no enemy cavalry that could reach it.")
                    .requires(format!(
                        "A square needs cavalry within {} of clear ground. It could form line or column.",
                        hexes(reach)
                    ))
                    .raise()
            }
        }
    }

    fn counts_possible_sightings(&self) -> bool {
        true
    }
}
