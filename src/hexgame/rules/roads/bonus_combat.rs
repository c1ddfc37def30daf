use crate::hexgame::model::Mover;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "road-bonus-combat",
    explanation: "A unit that used over {percent}% of the full road bonus may not attack in that turn or the defensive \
        phase after it. The bonus is what roads save it beyond its allowance across country. \
        Horse guns may not fire, and nobody may assault over a bridge, after using any.",
    rests_on: &[Assumption::Movement, Assumption::Map],
    turns_on_enemy_distance: false,
    in_save: InSave::ROAD_MARCHES,
    load: load::<BonusCombat>,
};

#[derive(Deserialize)]
struct BonusCombat {
    percent: u32,
}

impl Check for BonusCombat {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let attack = deed.attack()?;
        let (bonus, when) = unit.memory.road_bonus?;
        if facts.half_turn() - when > 1 {
            return None;
        }
        let limit = facts.scenario.full_road_bonus(Mover::of(unit)) * self.percent.min(100) / 100;
        let side_attacked = deed.target().and_then(|target| unit.at.side_towards(target));
        let is_over_bridge =
            side_attacked.is_some_and(|side| facts.scenario.map.edges(unit.at, side).has_bridge());
        let (limit, rule) = if attack == Attack::Fire && unit.class == Some(Class::Horse) {
            (0, "Horse guns may not fire after using any".into())
        } else if attack != Attack::Fire && is_over_bridge {
            (0, "An assault over a bridge may not follow any".into())
        } else if bonus > limit {
            (limit, format!("A unit that uses more than {limit} may not fight in that turn"))
        } else {
            return None;
        };
        let how = if facts.is_save() { " Only a road explains how far it went." } else { "" };
        Breach::new(format!("{} after a road bonus of {bonus}.{how}", deed.attacked()))
            .requires(format!("{rule}."))
            .measured(bonus, limit)
            .raise()
    }
}
