use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "disordered-infantry-contact",
    explanation: "A disordered battalion must keep {distance} hexes from enemy formed units and squadrons \
        in good order, unless it is in covered terrain, is isolated, or shares its hex with a friendly \
        formed unit in good order.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<DisorderedContact>,
};

#[derive(Deserialize)]
struct DisorderedContact {
    distance: u32,
}

impl Check for DisorderedContact {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_battalion() || unit.state != State::Disordered {
            return None;
        }
        let (enemy, refuge) = facts.stands_too_near(unit, self.distance, |facts, hex| {
            let steady = |other: &Counter| other.in_good_order() && facts.terms.is_formed(other);
            let presses =
                |enemy: &Counter| steady(enemy) || (enemy.in_good_order() && facts.terms.is_squadron(enemy));
            let enemy = facts.enemy_nearer_than(hex, self.distance, presses)?;
            let is_sheltered = facts.covered(hex) || facts.friend_within(unit, hex, 0, steady).is_some();
            if is_sheltered { None } else { Some(enemy) }
        })?;
        if facts.isolated(unit) {
            return None;
        }
        let distance = unit.at.distance(enemy.at);
        Breach::new(format!("is disordered and stands in the open {}", hexes_from(distance)))
            .naming(enemy)
            .then(", which is in good order.")
            .requires(format!(
                "A disordered battalion must fall back to {}, take cover, or share its hex with a formed \
                 unit in good order.",
                hexes(self.distance)
            ))
            .resting_on(Assumption::State)
            .measured(distance, self.distance)
            .refuge(refuge)
            .raise()
    }
}
