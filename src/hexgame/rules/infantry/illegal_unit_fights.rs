use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "illegal-unit-fights",
    explanation: "A unit may not attack while a violation from its side's last movement phase stands against it. \
        That lasts until it ends a movement phase legally.",
    rests_on: &[],
    turns_on_enemy_distance: true,
    in_save: InSave::SHOWN_ATTACKS,
    load: load::<IllegalUnitFights>,
};

#[derive(Deserialize)]
struct IllegalUnitFights {}

impl Check for IllegalUnitFights {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if !deed.is_attack() {
            return None;
        }
        let offences = &facts.unit(unit.key).memory.offences;
        if offences.is_empty() {
            return None;
        }
        Breach::new(format!("{} while in breach of {}.", deed.attacked(), listed(offences)))
            .requires("A unit that moved or stands illegally may not fight until it ends a move legally.")
            .raise()
    }
}
