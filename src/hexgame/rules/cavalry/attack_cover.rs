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
        if unit.arm != Arm::Cavalry
            || deed.attack()? == Attack::Fire
            || deed.march().is_none() && !self.melees_too
        {
            return None;
        }
        let (from, path) = deed.march().map_or((unit.at, &[][..]), |march| (march.from, &march.path));
        let ends = deed.target().into_iter().chain(path.last().copied()).map(|hex| ("into", hex));
        let Some((way, hex)) = ends
            .chain(self.out_of_cover_too.then_some(("out of", from)))
            .find(|(_, hex)| facts.covered(*hex))
        else {
            let hex = *path.iter().find(|hex| facts.covered(**hex))?;
            let crossed =
                format!("{}, passing through the {} at {hex}.", deed.attacked(), facts.terrain(hex));
            return Breach::query(crossed)
                .requires("Cavalry may not charge into covered terrain. Does crossing it count?")
                .at(unit.at)
                .at(hex)
                .raise();
        };
        Breach::new(format!("{}, {way} the {} at {hex}.", deed.attacked(), facts.terrain(hex)))
            .requires(format!(
                "Cavalry may not {} into{} covered terrain.",
                if self.melees_too { "attack" } else { "charge" },
                if self.out_of_cover_too { " or out of" } else { "" },
            ))
            .at(unit.at)
            .at(hex)
            .raise()
    }
}
