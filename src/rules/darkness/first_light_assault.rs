use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "first-light-assault",
    explanation: "No unit may charge or attack in melee in a turn that starts in the hour of first light. Fire and \
        movement are free.",
    rests_on: &[Assumption::Clock],
    turns_on_enemy_distance: false,
    load: load::<FirstLightAssault>,
};

#[derive(Deserialize)]
struct FirstLightAssault {}

impl Check for FirstLightAssault {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if facts.light != Light::FirstLight || deed.attack()? == Attack::Fire {
            return None;
        }
        Flag::breach(format!(
            "{} {} at {}, and first light lasts until {}. No charge or melee is allowed in that hour.",
            unit.label(),
            deed.attacked(),
            facts.hour(),
            facts.scenario.clock.full_day().format("%H:%M"),
        ))
        .advise("Moving and firing are allowed.")
        .raise()
    }
}
