use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "leaves-the-map",
    explanation: "A unit may not leave the map, other than by an exit objective or a scheduled withdrawal. \
        Any objective on the edge of the map counts as an exit. From a save it is a query, raised where a \
        unit is gone that could have reached the edge, and that the enemy is unlikely to have destroyed.",
    rests_on: &[],
    turns_on_enemy_distance: false,
    in_save: InSave::LIKELY_EXITS,
    load: load::<LeavesTheMap>,
};

#[derive(Deserialize)]
struct LeavesTheMap {}

impl Check for LeavesTheMap {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Exit = deed else { return None };
        let scenario = facts.scenario;
        let is_at_an_exit = scenario.objectives.iter().any(|objective| objective.at == unit.at);
        let withdrawal = scenario.first_withdrawals[unit.side].get(&unit.id);
        let is_withdrawn = withdrawal.is_some_and(|from| *from <= facts.time);
        if is_at_an_exit || is_withdrawn || unit.state == State::Routed {
            return None;
        }
        let requirement = "Units may leave only by an exit objective, or when the scenario withdraws them.";
        if facts.is_save() {
            return Breach::query("seems to have left the map.")
                .requires(format!("{requirement} What became of it?"))
                .raise();
        }
        Breach::new("left the map.").requires(requirement).raise()
    }
}
