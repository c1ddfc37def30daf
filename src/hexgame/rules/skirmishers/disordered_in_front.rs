use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "disordered-skirmisher-in-front",
    explanation: "Disordered skirmishers may not stand in the front line: within {front_line} hexes of an enemy \
        formed unit, with no friendly formed unit to screen them. \
        Moving into a stack next to an enemy formed unit is a query.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<DisorderedInFront>,
};

#[derive(Deserialize)]
struct DisorderedInFront {}

impl Check for DisorderedInFront {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_skirmishers() || unit.state != State::Disordered {
            return None;
        }
        let clear = facts.terms.front_line + 1;
        let Some((enemy, refuge)) =
            facts.stands_too_near(unit, clear, |facts, hex| facts.front_line(unit, hex))
        else {
            return facts.joined_front_stack(unit, "disordered skirmishers")?.raise();
        };
        let distance = unit.at.distance(enemy.at);
        Breach::new(format!("is disordered and still skirmishing {}", hexes_from(distance)))
            .naming(enemy)
            .then(", unscreened.")
            .requires(format!(
                "Disordered skirmishers must fall back to {}, or behind a formed unit.",
                hexes(clear)
            ))
            .measured(distance, clear)
            .refuge(refuge)
            .raise()
    }
}
