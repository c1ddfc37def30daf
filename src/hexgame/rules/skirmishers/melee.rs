use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "skirmisher-melee",
    explanation: "Skirmishers may not attack in melee. The club allows exceptions without naming them, so an \
        attack on skirmishers alone is a query.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: false,
    in_save: InSave::WON_MELEES,
    load: load::<SkirmisherMelee>,
};

#[derive(Deserialize)]
struct SkirmisherMelee {}

impl Check for SkirmisherMelee {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Melee { target } = *deed else { return None };
        if !unit.is_skirmishers() {
            return None;
        }
        let defenders = facts.defenders(target);
        let attack = format!("is in skirmish order, and {}", deed.attacked());
        if !defenders.is_empty() && defenders.iter().all(|enemy| enemy.is_skirmishers()) {
            return Breach::query(format!("{attack}, against skirmishers alone."))
                .requires("Skirmishers do not normally assault. Is this an exception?")
                .raise();
        }
        Breach::new(format!("{attack}."))
            .requires("Skirmishers may not assault. They may fire instead.")
            .raise()
    }
}
