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
    /// If so, only unlimbering there is a breach. If not, entering is.
    may_enter: bool,
}

impl Check for InChateau {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if unit.arm != Arm::Artillery || self.may_enter {
            return None;
        }
        let march = deed.march()?;
        let hex = *march.path.iter().find(|hex| facts.terrain(**hex) == Terrain::Chateau)?;
        Breach::new(format!("entered the chateau at {hex}."))
            .requires("Guns may not enter a chateau, even to pass through.")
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
        Breach::new("stands unlimbered in a chateau.")
            .requires("Guns may not deploy in a chateau. They may pass through, or halt there limbered.")
            .raise()
    }
}
