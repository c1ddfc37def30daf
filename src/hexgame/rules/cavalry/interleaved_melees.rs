use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "interleaved-melees",
    explanation: "A regiment that charged must fight all its melees in a row. It may not melee again once a melee \
        without it has come in between.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: false,
    in_save: InSave::NEEDS_MELEES,
    load: load::<InterleavedMelees>,
};

#[derive(Deserialize)]
struct InterleavedMelees {}

impl Check for InterleavedMelees {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Melee { .. } = deed else { return None };
        if !facts.fights(unit, Attack::Charge).any(|charge| charge.as_regiment) {
            return None;
        }
        let mut melees = facts.fights(unit, Attack::Melee).rev();
        let this = melees.next()?;
        let previous = melees.next()?;
        if this.number == previous.number + 1 {
            return None;
        }
        Breach::new(format!(
            "charged, fought a melee, and then {} after other units had fought in between.",
            deed.attacked()
        ))
        .requires("A charging regiment must finish its melees before any other is begun.")
        .advise("The same melees would be legal with this regiment's written one after another.")
        .raise()
    }
}
