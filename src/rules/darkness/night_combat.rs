use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "night-combat",
    explanation: "No unit may fire, charge or attack in melee in a night turn. That includes defensive fire that a \
        player orders, but not what the game does by itself.",
    rests_on: &[Assumption::Clock],
    turns_on_enemy_distance: false,
    load: load::<NightCombat>,
};

#[derive(Deserialize)]
struct NightCombat {}

impl Check for NightCombat {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if facts.light != Light::Night || deed.attack().is_none() {
            return None;
        }
        Flag::breach(format!(
            "{} {} at {}, and night lasts until {}. No fighting of any kind is allowed at night.",
            unit.label(),
            deed.attacked(),
            facts.hour(),
            facts.scenario.clock.first_light.format("%H:%M"),
        ))
        .raise()
    }
}
