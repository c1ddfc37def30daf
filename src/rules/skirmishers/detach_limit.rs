use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "skirmisher-detach-limit",
    explanation: "A light or guard battalion may not detach skirmishers if that leaves it under {men} men.",
    rests_on: &[Assumption::Formation, Assumption::Class, Assumption::Strength],
    turns_on_enemy_distance: false,
    load: load::<DetachLimit>,
};

#[derive(Deserialize)]
struct DetachLimit {
    men: u32,
}

impl Check for DetachLimit {
    fn on_deed(&self, _: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Detach { strength } = *deed else { return None };
        if !unit.is_battalion() || !unit.is_light_or_guard() || unit.strength >= self.men {
            return None;
        }
        let advice = match (unit.strength + strength).saturating_sub(self.men) {
            0 => "It had none to spare.".into(),
            spare => format!("It could have spared {}.", unit.arm.count(spare)),
        };
        Flag::breach(format!(
            "{} detached {} and was left with {}. A light or guard battalion must keep {} formed.",
            unit.label(),
            unit.arm.count(strength),
            unit.strength,
            self.men,
        ))
        .measured(unit.strength, self.men)
        .advise(advice)
        .raise()
    }
}
