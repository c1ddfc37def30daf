use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "square-in-cover",
    explanation: "A battalion may stand in square only in open terrain: {open}.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: false,
    in_save: InSave::NeedsFlags(&[FlagMeaning::Square]),
    load: load::<SquareInCover>,
};

#[derive(Deserialize)]
struct SquareInCover {
    open: Vec<Terrain>,
}

impl Check for SquareInCover {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let terrain = facts.terrain(unit.at);
        if !unit.is_in(Formation::Square) || self.open.contains(&terrain) || facts.is_helpless(unit) {
            return None;
        }
        Breach::new(format!("stands in square in the {terrain}."))
            .requires("Squares may form only in open terrain. It could form line or column.")
            .raise()
    }
}
