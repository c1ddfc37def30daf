use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "artillery-in-chateau",
    explanation: "A battery may not stand unlimbered in a chateau. It may pass through, or halt there limbered.",
    rests_on: &[Assumption::Formation, Assumption::Arm],
    turns_on_enemy_distance: false,
    in_save: InSave::ENDS_ONLY,
    load: load::<InChateau>,
};

#[derive(Deserialize)]
struct InChateau {
    may_enter: bool,
}

impl Check for InChateau {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let march = deed.march().filter(|_| unit.arm == Arm::Artillery && !self.may_enter)?;
        let hex = *march.path.iter().find(|hex| facts.terrain(**hex) == Terrain::Chateau)?;
        Flag::breach(format!(
            "{} entered the chateau at {hex}. Guns may not, even to pass through.",
            facts.name(unit)
        ))
        .at(hex)
        .raise()
    }

    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !self.may_enter
            || !unit.is_in(Formation::Unlimbered)
            || facts.terrain(unit.at) != Terrain::Chateau
            || facts.is_helpless(unit)
        {
            return None;
        }
        Flag::breach(format!(
            "{} stands unlimbered in the chateau at {}. Guns may not deploy in a chateau.",
            facts.name(unit),
            unit.at
        ))
        .advise("It may pass through, or halt there limbered.")
        .raise()
    }

    fn is_plain_to_see(&self) -> bool {
        true
    }
}
