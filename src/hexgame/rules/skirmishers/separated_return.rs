use super::tether::Tether;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "separated-skirmisher-return",
    explanation: "Skirmishers that began the phase too far from their battalion must regain their tether, \
        or spend their whole allowance closing on it or on their own lines. It is a query if they end \
        behind an enemy, in the way of its retreat, or on a road within {road_hexes} hexes of one.",
    rests_on: &[Assumption::Formation, Assumption::Class],
    turns_on_enemy_distance: false,
    in_save: InSave::Judged,
    load: load::<SeparatedReturn>,
};

#[derive(Deserialize)]
struct SeparatedReturn {
    road_hexes: u32,
    /// Whether to query those that hurry back, but end their move in the enemy's way.
    query_blocking: bool,
    /// Whether those that the game calls isolated must hurry back too.
    isolated_too: bool,
}

impl Check for SeparatedReturn {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        self.beyond_tether(facts, unit).or_else(|| self.isolated(facts, unit)?.raise())
    }
}

impl SeparatedReturn {
    /// For skirmishers that the game calls isolated. Those with no way back at all are due to surrender instead.
    fn isolated(&self, facts: Facts, unit: &Counter) -> Option<Breach> {
        let flagged = |unit: &Counter| unit.is_skirmishers() && unit.isolated == Some(true);
        if !self.isolated_too
            || !flagged(unit)
            || !facts.as_it_began(unit).is_some_and(flagged)
            || facts.cut_off(unit)
        {
            return None;
        }
        let gap = |facts: Facts, hex| {
            facts.own_lines(unit, hex).map_or(0, |(_, distance)| distance.saturating_sub(1))
        };
        if gap(facts, unit.at) == 0 || !facts.dawdled(unit, &gap, None) {
            return None;
        }
        Some(Breach::new("is isolated, and did not spend all its points making for its own lines."))
    }

    fn beyond_tether(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let tether = Tether::of(facts, unit)?;
        let gap = |facts: Facts, hex| tether.gap(facts, hex);
        if facts.is_helpless(unit) || gap(facts, unit.at) == 0 || tether.held_at_start(facts) {
            return None;
        }
        let from_lines =
            |facts: Facts, hex| facts.nearest_formed_friend(unit, hex).map_or(0, |(_, distance)| distance);
        if !facts.dawdled(unit, &gap, Some(&from_lines)) {
            return self.in_the_way(facts, unit)?.raise();
        }
        let spent = facts.journey(unit).spent;
        let allowance = facts.allowance(unit);
        let effort = format!(
            "It began the turn separated, and spent {spent} of its {allowance} points{}.",
            if spent >= allowance { ", but not on getting back" } else { "" },
        );
        let breach = tether
            .breach(facts, "Once separated, they must hurry back with all their points.")?
            .because(Message::new(effort));
        if spent > 0 { breach.resting_on(Assumption::Movement).raise() } else { breach.raise() }
    }

    fn in_the_way(&self, facts: Facts, unit: &Counter) -> Option<Breach> {
        if !self.query_blocking {
            return None;
        }
        let behind = |enemy: &Counter| {
            enemy.arm.fights() && enemy.facing.rear().iter().any(|side| enemy.at.step(*side) == unit.at)
        };
        let (enemy, place) = match facts.enemy_within(unit.at, 1, behind) {
            Some(enemy) => (enemy, "in the line of retreat of"),
            None => (facts.enemy_up_the_road(unit, self.road_hexes)?, "on the road of"),
        };
        let breach = Breach::query(format!("is making its way back, and ends its move {place}"))
            .naming(enemy)
            .then(".")
            .requires("Separated skirmishers may not block the enemy. Was it put there for that?");
        Some(breach)
    }
}
