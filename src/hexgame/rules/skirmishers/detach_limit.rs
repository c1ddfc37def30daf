use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "skirmisher-detach-limit",
    explanation: "A light or guard battalion may not detach skirmishers if that leaves it under {men} men.",
    rests_on: &[Assumption::Formation, Assumption::Class, Assumption::Strength],
    turns_on_enemy_distance: false,
    in_save: InSave::Judged,
    load: load::<DetachLimit>,
};

#[derive(Deserialize)]
struct DetachLimit {
    men: u32,
    /// The thousandths of a light battalion that may be out in the open. 1000 is no limit.
    open_share: u64,
    /// The same, if all its skirmishers are in `close` terrain.
    close_share: u64,
    /// The thousandths by which either may be exceeded.
    rounding_share: u64,
    close: Vec<Terrain>,
}

impl Check for DetachLimit {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_battalion() || unit.class != Some(Class::Light) || !facts.journey(unit).divided {
            return None;
        }
        let detachments = facts.detachments_of(&unit.id);
        let out = strength(&detachments);
        let in_close =
            detachments.iter().all(|detachment| self.close.contains(&facts.terrain(detachment.at)));
        let (share, ground) =
            if in_close { (self.close_share, "in close terrain") } else { (self.open_share, "in the open") };
        let whole = unit.strength + out;
        let exceeds = |share| u64::from(out) * 1000 / u64::from(whole) > share + self.rounding_share;
        if !exceeds(share) {
            let enemy = facts.advanced_on(unit)?;
            if !exceeds(self.open_share) {
                return None;
            }
            return Breach::query("advanced on")
                .naming(enemy)
                .then(format!(" with {out} of its {whole} men out as skirmishers."))
                .requires("Close terrain allows so many only in defence. Is it attacking?")
                .raise();
        }
        let limit = ((u64::from(whole) * share + 500) / 1000) as u32;
        Breach::new(format!(
            "has {out} of its {whole} men out as skirmishers, and {ground} it may have {limit}."
        ))
        .requires("A battalion over its share must recall some, or break up entirely.")
        .measured(out, limit)
        .raise()
    }

    fn on_deed(&self, _: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Detach { strength, .. } = *deed else { return None };
        if !unit.is_battalion() || !unit.is_light_or_guard() || unit.strength >= self.men {
            return None;
        }
        let advice = match (unit.strength + strength).saturating_sub(self.men) {
            0 => "It had none to spare.".into(),
            spare => format!("It could have spared {}.", unit.arm.count(spare)),
        };
        Breach::new(format!("detached {} and was left with {}.", unit.arm.count(strength), unit.strength))
            .requires(format!("A light or guard battalion must keep {} formed.", self.men))
            .measured(unit.strength, self.men)
            .advise(advice)
            .raise()
    }
}
