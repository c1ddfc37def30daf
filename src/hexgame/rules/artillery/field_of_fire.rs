use crate::geometry::Facing;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "artillery-field-of-fire",
    explanation: "A battery unlimbered in close country ({close}) needs a field of fire. It has none if both its \
        front hexes are masked ({masking}), unless it stands higher than one of them.",
    rests_on: &[Assumption::Formation, Assumption::Facing, Assumption::Arm],
    turns_on_enemy_distance: false,
    in_save: InSave::Judged,
    load: load::<FieldOfFire>,
};

#[derive(Deserialize)]
struct FieldOfFire {
    /// The terrain in which a battery needs a field of fire.
    close: Vec<Terrain>,
    /// The terrain that masks it, when that is in front.
    masking: Vec<Terrain>,
    /// Whether it can see over masking terrain that lies lower.
    height_helps: bool,
    regimental_exempt: bool,
}

impl Check for FieldOfFire {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_in(Formation::Unlimbered)
            || !self.close.contains(&facts.terrain(unit.at))
            || facts.is_helpless(unit)
        {
            return None;
        }
        if self.regimental_exempt && unit.class == Some(Class::Regimental) {
            return None;
        }
        let map = &facts.scenario.map;
        let overlooked = |hex| self.height_helps && map.elevation(hex) < map.elevation(unit.at);
        let masks = |hex| self.masking.contains(&map.terrain(hex)) && !overlooked(hex);
        let masked = |facing: Facing| facing.front().into_iter().all(|side| masks(unit.at.step(side)));
        if !masked(unit.facing) {
            return None;
        }
        let advice = match Facing::ALL.into_iter().find(|facing| !masked(*facing)) {
            Some(facing) => format!("It could stay limbered, or face {facing}."),
            None => "It could stay limbered until it reaches the edge.".into(),
        };
        Breach::new(format!(
            "stands unlimbered in the {}, with {} in front.",
            facts.terrain(unit.at),
            listed(unit.front_hexes().map(|hex| format!("{} at {hex}", map.terrain(hex)))),
        ))
        .requires("A battery deployed there needs a clear field of fire.")
        .advise(advice)
        .raise()
    }
}
