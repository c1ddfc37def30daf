use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "disordered-cavalry-standoff",
    explanation: "Disordered cavalry must keep {distance} hexes from enemy formed units, unless it is in covered \
        terrain or isolated.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<DisorderedStandoff>,
};

#[derive(Deserialize)]
struct DisorderedStandoff {
    distance: u32,
}

impl Check for DisorderedStandoff {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if unit.arm != Arm::Cavalry || unit.state != State::Disordered {
            return None;
        }
        let (enemy, refuge) = facts.stands_too_near(unit, self.distance, |facts, hex| {
            let enemy = facts.enemy_nearer_than(hex, self.distance, |enemy| facts.terms.is_formed(enemy))?;
            if facts.covered(hex) { None } else { Some(enemy) }
        })?;
        if facts.isolated(unit) {
            return None;
        }
        let distance = unit.at.distance(enemy.at);
        Breach::new(format!("is disordered and stands in the open {}", hexes_from(distance)))
            .naming(enemy)
            .then(".")
            .requires(format!(
                "Disordered cavalry must fall back to {} from the enemy's formed units.",
                hexes(self.distance)
            ))
            .measured(distance, self.distance)
            .refuge(refuge)
            .raise()
    }
}
