use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "road-deploy",
    explanation: "A unit that uses a road through a defile (a bridge, {defiles}) may form combat column in the same \
        phase only if it has spent at most {percent}% of its allowance, and declares it.",
    rests_on: &[Assumption::Formation, Assumption::Movement],
    turns_on_enemy_distance: false,
    in_save: InSave::NEEDS_PATHS,
    load: load::<Deploy>,
};

#[derive(Deserialize)]
struct Deploy {
    percent: u32,
    defiles: Vec<Terrain>,
}

impl Check for Deploy {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Form { declared, .. } = *deed else { return None };
        let journey = facts.journey(unit);
        let scenario = facts.scenario;
        let has_used_road = journey.spent < journey.across_country;
        if !unit.is_in(Formation::Column) || !has_used_road {
            return None;
        }
        let is_defile = |step: &&[Hex]| {
            step[0].side_towards(step[1]).is_some_and(|side| {
                let edges = scenario.map.edges(step[0], side);
                edges.has_road() && (edges.has_bridge() || self.defiles.contains(&facts.terrain(step[1])))
            })
        };
        let defile = journey.hexes().windows(2).find(is_defile)?[1];
        let limit = facts.allowance(unit) * self.percent.min(100) / 100;
        let deployed = format!("used the road through {defile} and formed combat column");
        let breach = if journey.spent > limit {
            Breach::new(format!(
                "{deployed} after spending {} points. It may do that only within {limit}.",
                journey.spent
            ))
            .measured(journey.spent, limit)
        } else if !declared {
            Breach::new(format!("{deployed} without declaring it."))
                .advise("Give the action \"declared\": true.")
        } else {
            return None;
        };
        breach.at(unit.at).at(defile).raise()
    }
}
