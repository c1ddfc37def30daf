use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "skirmisher-stacking",
    explanation: "Two or more skirmisher units in a hex with no formed unit may total {men} men, or {men_in_cover} \
        in cover, or {men_in_chateau} in a chateau. One company may be of any strength.",
    rests_on: &[Assumption::Formation, Assumption::Strength],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<Stacking>,
};

#[derive(Deserialize)]
struct Stacking {
    men: u32,
    men_in_cover: u32,
    men_in_chateau: u32,
}

impl Check for Stacking {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_skirmishers() || facts.is_helpless(unit) {
            return None;
        }
        let mut stack = facts.stack(unit.at);
        if facts.with_formed_friend(unit, unit.at) {
            return None;
        }
        stack.retain(|other| other.is_skirmishers() && !facts.is_misplaced(other));
        if stack.len() < 2 {
            return None;
        }
        let (limit, ground) = match facts.terrain(unit.at) {
            Terrain::Chateau => (self.men_in_chateau, "in a chateau"),
            _ if facts.in_cover(unit, unit.at) => (self.men_in_cover, "in cover"),
            _ => (self.men, "in the open"),
        };
        let men = strength(&stack);
        if men <= limit {
            return None;
        }
        Breach::new(format!("stood in a stack of {men} skirmishers."))
            .requires(format!("Skirmishers on their own {ground} may stack {limit}."))
            .shared_by(Group::Stack)
            .measured(men, limit)
            .raise()
    }
}
