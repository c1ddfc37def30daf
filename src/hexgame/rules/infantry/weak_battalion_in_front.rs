use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "weak-battalion-in-front",
    explanation: "A battalion of under {men} men may not stand in the front line: within {front_line} hexes of an \
        enemy formed unit, with no friendly formed unit to screen it. \
        Moving into a stack next to an enemy formed unit is a query.",
    rests_on: &[Assumption::Formation, Assumption::Strength],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<WeakBattalionInFront>,
};

#[derive(Deserialize)]
struct WeakBattalionInFront {
    men: u32,
}

impl Check for WeakBattalionInFront {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_battalion() || unit.strength >= self.men {
            return None;
        }
        let depth = facts.terms.front_line;
        let Some((enemy, refuge)) =
            facts.stands_too_near(unit, depth + 1, |facts, hex| facts.front_line(unit, hex))
        else {
            return facts.joined_front_stack(unit, "a weak battalion")?.raise();
        };
        let distance = unit.at.distance(enemy.at);
        Breach::new(format!("has {} and stands {}", unit.arm.count(unit.strength), hexes_from(distance)))
            .naming(enemy)
            .then(", unscreened.")
            .requires(format!(
                "A battalion of under {} must keep more than {} from the enemy's formed units, \
                 or behind one of its own.",
                self.men,
                hexes(depth)
            ))
            .measured(unit.strength, self.men)
            .refuge(refuge)
            .raise()
    }
}
