use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "artillery-in-chateau",
    explanation: "A battery may not stand unlimbered in a chateau. It may pass through, or halt there limbered.",
    rests_on: &[Assumption::Formation, Assumption::Arm],
    turns_on_enemy_distance: false,
    load: load::<InChateau>,
};

#[derive(Deserialize)]
struct InChateau {}

impl Check for InChateau {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_in(Formation::Unlimbered)
            || facts.terrain(unit.at) != Terrain::Chateau
            || facts.is_helpless(unit)
        {
            return None;
        }
        Flag::breach(format!(
            "{} stands unlimbered in the chateau at {}. Guns may not deploy in a chateau.",
            unit.label(),
            unit.at
        ))
        .advise("It may pass through, or halt there limbered.")
        .raise()
    }
}
