use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "piquet-limit",
    explanation: "Only light cavalry may have piquets out, and at most {percent}% of its whole strength.",
    rests_on: &[Assumption::Formation, Assumption::Class, Assumption::Strength],
    turns_on_enemy_distance: false,
    in_save: InSave::NEEDS_MARKS,
    load: load::<PiquetLimit>,
};

#[derive(Deserialize)]
struct PiquetLimit {
    percent: u64,
}

impl Check for PiquetLimit {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_in(Formation::Mounted) || facts.is_helpless(unit) {
            return None;
        }
        let detachments = facts.detachments_of(&unit.id);
        let piquets: Vec<_> =
            detachments.iter().copied().filter(|detachment| detachment.is_in(Formation::Piquet)).collect();
        let out = strength(&piquets);
        let whole = unit.strength + strength(&detachments);
        let limit = if unit.class == Some(Class::Light) {
            (u64::from(whole) * self.percent.min(100) / 100) as u32
        } else {
            0
        };
        if out <= limit {
            return None;
        }
        let allowed = if limit == 0 {
            "only light cavalry may have any".into()
        } else {
            format!("it may have {limit}")
        };
        Breach::new(format!("has {out} of its {whole} men out as piquets, and {allowed}."))
            .measured(out, limit)
            .raise()
    }
}
