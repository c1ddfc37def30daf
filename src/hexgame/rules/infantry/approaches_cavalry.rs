use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "infantry-approaches-cavalry",
    explanation: "A battalion may not move nearer to an enemy regiment and end within {distance} hex of \
        it. A square in good order may, and so may any battalion in good order if that cavalry is \
        disordered or routed. It is a query if the cavalry had its turn to leave and stayed. A battalion \
        may stay where cavalry came to it.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<ApproachesCavalry>,
};

#[derive(Deserialize)]
struct ApproachesCavalry {
    distance: u32,
}

impl Check for ApproachesCavalry {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let journey = facts.journey(unit);
        let is_steady_square = unit.is_in(Formation::Square) && unit.in_good_order();
        if !unit.is_battalion() || is_steady_square || journey.path.is_empty() || facts.is_helpless(unit) {
            return None;
        }
        let approached = |enemy: &Counter| {
            facts.terms.is_regiment(enemy)
                && (enemy.in_good_order() || !unit.in_good_order())
                && enemy.at.distance(unit.at) < enemy.at.distance(journey.start)
        };
        let has_stayed = |enemy: &Counter| {
            facts.enemy_has_had_a_turn() && enemy.memory.moved != Some(facts.half_turn() - 1)
        };
        let newly_come =
            facts.enemy_within(unit.at, self.distance, |enemy| approached(enemy) && !has_stayed(enemy));
        let enemy = newly_come.or_else(|| facts.enemy_within(unit.at, self.distance, approached))?;
        let advance = Breach::new(format!("moved up to {}", hexes_from(unit.at.distance(enemy.at))))
            .naming(enemy)
            .then(".");
        let duty = "Against cavalry, infantry may move only defensively";
        let breach = if has_stayed(enemy) {
            advance.at_most(Level::Query).requires(format!(
                "{duty}, but that cavalry had its turn to leave, and stayed. Was this a fair approach?"
            ))
        } else {
            advance.requires(format!("{duty}. It may halt {} away.", hexes(self.distance + 1)))
        };
        breach.resting_on(Assumption::State).raise()
    }
}
