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
        let (bonus, _) = unit.memory.road_bonus.filter(|(_, when)| facts.half_turn() - when <= 1)?;
        let limit = facts.scenario.full_road_bonus(Mover::of(unit)) * self.percent.min(100) / 100;
        let over_bridge = |from: Hex, to: Hex| {
            from.side_towards(to).is_some_and(|side| facts.scenario.map.edges(from, side).has_bridge())
        };
        let (limit, rule) = match attack {
            Attack::Fire if unit.class == Some(Class::Horse) => {
                (0, "Horse guns may not fire after using any".into())
            }
            Attack::Melee | Attack::Charge
                if deed.target().is_some_and(|target| over_bridge(unit.at, target)) =>
            {
                (0, "An assault over a bridge may not follow any".into())
            }
            _ if bonus > limit => {
                (limit, format!("A unit that uses more than {limit} may not fight in that turn"))
            }
            _ => return None,
        };
        let how = if facts.is_save() { " Only a road explains how far it went." } else { "" };
        Breach::new(format!("{} after a road bonus of {bonus}.{how}", deed.attacked()))
            .requires(format!("{rule}."))
            .measured(bonus, limit)
            .raise()
    }
}
