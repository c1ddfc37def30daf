use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "fire-arc",
    explanation: "Fire stays within 60° either side of a unit's facing, except from squares and skirmishers.",
    rests_on: &[Assumption::Formation, Assumption::Facing, Assumption::Arm],
    turns_on_enemy_distance: true,
    in_save: InSave::NEEDS_FIRE,
    load: load::<FireArc>,
};

#[derive(Deserialize)]
struct FireArc {}

impl Check for FireArc {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Fire { target } = *deed else { return None };
        let all_round = unit.is_skirmishers() || unit.is_in(Formation::Square) || !unit.arm.fights();
        if all_round || facts.was_halted(unit) || unit.at.has_in_front_arc(unit.facing, target) {
            return None;
        }
        Breach::new(format!("faces {} and {}, outside its front arc.", unit.facing, deed.attacked()))
            .advise("It had to turn in the movement phase.")
            .raise()
    }
}
