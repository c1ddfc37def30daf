use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "column-fire-limit",
    explanation: "In one phase, at most {columns} columns of one hex may fire, with {men} men between them.",
    rests_on: &[Assumption::Formation, Assumption::Strength],
    turns_on_enemy_distance: false,
    in_save: InSave::NEEDS_FIRE,
    load: load::<ColumnLimit>,
};

#[derive(Deserialize)]
struct ColumnLimit {
    columns: usize,
    men: u32,
}

impl Check for ColumnLimit {
    fn after_attacks(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_in(Formation::Column) || facts.phase == Phase::Charge {
            return None;
        }
        let mut firers: Vec<_> =
            facts.fights_from(unit.at, Attack::Fire).into_iter().map(|(firer, _)| firer).collect();
        firers.retain(|firer| firer.is_in(Formation::Column));
        firers.dedup_by_key(|firer| firer.key);
        let men = strength(&firers);
        let (figure, limit) = if firers.len() > self.columns {
            (firers.len() as u32, self.columns as u32)
        } else if firers.len() > 1 && men > self.men {
            (men, self.men)
        } else {
            return None;
        };
        Breach::new(format!("fired from a stack in which {} columns of {men} men fired.", firers.len()))
            .requires(format!("The most is {} columns, and {} men.", self.columns, self.men))
            .shared_by(Group::Stack)
            .measured(figure, limit)
            .raise()
    }
}
