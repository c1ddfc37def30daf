use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "squadron-standoff",
    explanation: "A squadron must keep {distance} hexes from enemy battalions and regiments in good order.",
    rests_on: &[Assumption::Formation, Assumption::Strength],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<SquadronStandoff>,
};

#[derive(Deserialize)]
struct SquadronStandoff {
    distance: u32,
}

impl Check for SquadronStandoff {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !facts.terms.is_squadron(unit) {
            return None;
        }
        let (enemy, refuge) = facts.stands_too_near(unit, self.distance, |facts, hex| {
            facts.enemy_nearer_than(hex, self.distance, |enemy| {
                enemy.in_good_order() && (enemy.is_battalion() || facts.terms.is_regiment(enemy))
            })
        })?;
        let distance = unit.at.distance(enemy.at);
        Breach::new(format!(
            "is a squadron of {}, and stands {}",
            unit.arm.count(unit.strength),
            hexes_from(distance)
        ))
        .naming(enemy)
        .then(".")
        .requires(format!(
            "Squadrons must keep {} from battalions and regiments in good order.",
            hexes(self.distance)
        ))
        .resting_on(Assumption::State)
        .measured(distance, self.distance)
        .refuge(refuge)
        .raise()
    }
}
