use crate::geometry::between;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "wagon-obstructs",
    explanation: "Wagons may not be used to block fire, sight or roads. One in the front line may be, if it stands \
        on the straight line between an enemy and a friendly unit, each within {line_hexes} hexes of it, or on a \
        road within {road_hexes} hexes of the enemy with none of its own formed units ahead.",
    rests_on: &[],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<WagonObstructs>,
};

#[derive(Deserialize)]
struct WagonObstructs {
    line_hexes: u32,
    road_hexes: u32,
}

impl Check for WagonObstructs {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if unit.arm != Arm::Wagon || facts.is_helpless(unit) || facts.front_line(unit, unit.at).is_none() {
            return None;
        }
        let breach = self.on_a_line(facts, unit).or_else(|| self.on_a_road(facts, unit))?;
        let from_front = |facts: Facts, hex| {
            facts.front_line(unit, hex).map_or(0, |enemy| facts.terms.front_line + 1 - enemy.at.distance(hex))
        };
        // Any other hex would do, so only a wagon that is stuck or in full flight is excused.
        let elsewhere = |_: Facts, hex| if hex == unit.at { 1 } else { 0 };
        let is_stuck = facts.missed_refuge(unit, &elsewhere).is_none();
        if is_stuck || facts.fled(unit, &from_front) {
            return None;
        }
        breach.raise()
    }
}

impl WagonObstructs {
    fn on_a_line(&self, facts: Facts, unit: &Counter) -> Option<Breach> {
        let shielded_from = |friend: &Counter| {
            facts.enemy_within(unit.at, self.line_hexes, |enemy| {
                enemy.arm.fights() && between(friend.at, enemy.at).flatten().any(|hex| hex == unit.at)
            })
        };
        let shielded = |friend: &Counter| friend.arm != Arm::Wagon && shielded_from(friend).is_some();
        let friend = facts.friend_within(unit, unit.at, self.line_hexes, shielded)?;
        let enemy = shielded_from(friend)?;
        let breach = Breach::new("stands in the front line, on the straight line between")
            .naming(enemy)
            .then(" and")
            .naming(friend)
            .then(".")
            .requires("Wagons may not be used to block fire or sight. Was it put there for that?");
        Some(breach)
    }

    fn on_a_road(&self, facts: Facts, unit: &Counter) -> Option<Breach> {
        let enemy = facts.enemy_up_the_road(unit, self.road_hexes)?;
        let breach = Breach::new(format!("stands on the road, {}", hexes_from(unit.at.distance(enemy.at))))
            .naming(enemy)
            .then(" and ahead of its own troops.")
            .requires("Wagons may not be used to block roads. Was it put there for that?");
        Some(breach)
    }
}
