use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "cavalry-attack-cover",
    explanation: "Cavalry may not charge or melee into, through or out of covered terrain: {covered}.",
    rests_on: &[Assumption::Map],
    turns_on_enemy_distance: false,
    load: load::<AttackCover>,
};

#[derive(Deserialize)]
struct AttackCover {}

impl Check for AttackCover {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if unit.arm != Arm::Cavalry || deed.attack()? == Attack::Fire {
            return None;
        }
        let (from, path) = deed.march().map_or((unit.at, &[][..]), |march| (march.from, &march.path));
        let (way, hex) = (deed.target().map(|hex| ("into", hex)).into_iter())
            .chain([("out of", from)])
            .chain(path.iter().map(|hex| ("through", *hex)))
            .find(|(_, hex)| facts.covered(*hex))?;
        Flag::breach(format!(
            "{} {}, {way} the {} at {hex}. Cavalry may not attack into or out of covered terrain.",
            unit.label(),
            deed.attacked(),
            facts.terrain(hex),
        ))
        .at(unit.at)
        .at(hex)
        .raise()
    }
}
