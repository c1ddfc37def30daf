use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "cavalry-attack-cover",
    explanation: "Cavalry may not charge or melee into or out of covered terrain: {covered}. A charge that only \
        crosses it is a query.",
    rests_on: &[Assumption::Map],
    turns_on_enemy_distance: false,
    in_save: InSave::WON_MELEES,
    load: load::<AttackCover>,
};

#[derive(Deserialize)]
struct AttackCover {
    melees_too: bool,
    out_of_cover_too: bool,
}

impl Check for AttackCover {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if unit.arm != Arm::Cavalry {
            return None;
        }
        let (from, path) = match deed {
            Deed::Charge { march, .. } => (march.from, march.path.as_slice()),
            Deed::Melee { .. } if self.melees_too => (unit.at, &[][..]),
            _ => return None,
        };
        let ends = [deed.target(), path.last().copied()];
        if let Some(hex) = ends.into_iter().flatten().find(|hex| facts.covered(*hex)) {
            return self.breach(facts, unit, deed, "into", hex).raise();
        }
        if self.out_of_cover_too && facts.covered(from) {
            return self.breach(facts, unit, deed, "out of", from).raise();
        }
        let crossed = *path.iter().find(|hex| facts.covered(**hex))?;
        Breach::query(format!(
            "{}, passing through the {} at {crossed}.",
            deed.attacked(),
            facts.terrain(crossed)
        ))
        .requires("Cavalry may not charge into covered terrain. Does crossing it count?")
        .at(unit.at)
        .at(crossed)
        .raise()
    }
}

impl AttackCover {
    /// `way` is "into" or "out of".
    fn breach(&self, facts: Facts, unit: &Counter, deed: &Deed, way: &str, hex: Hex) -> Breach {
        Breach::new(format!("{}, {way} the {} at {hex}.", deed.attacked(), facts.terrain(hex)))
            .requires(format!(
                "Cavalry may not {} into{} covered terrain.",
                if self.melees_too { "attack" } else { "charge" },
                if self.out_of_cover_too { " or out of" } else { "" },
            ))
            .at(unit.at)
            .at(hex)
    }
}
