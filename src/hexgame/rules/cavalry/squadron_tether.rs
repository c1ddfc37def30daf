use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "squadron-tether",
    explanation: "A detached squadron must stay within {distance} hex of its regiment. One squadron may be away on a \
        task, which is a query; if several are away, all are offenders.",
    rests_on: &[Assumption::Formation, Assumption::Parent],
    turns_on_enemy_distance: false,
    in_save: InSave::Judged,
    load: load::<SquadronTether>,
};

#[derive(Deserialize)]
struct SquadronTether {
    distance: u32,
}

impl Check for SquadronTether {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_in(Formation::Squadron) {
            return None;
        }
        let parent = facts.parent(unit)?;
        let gap = |facts: Facts, hex| facts.distance_to(parent, hex).saturating_sub(self.distance);
        let strays = |squadron: &Counter| {
            squadron.is_in(Formation::Squadron)
                && gap(facts, squadron.at) > 0
                && facts.dawdled(squadron, &gap, None)
        };
        if !strays(unit) {
            return None;
        }
        let away = facts.detachments_of(&parent.id).into_iter().filter(|squadron| strays(squadron)).count();
        let distance = unit.at.distance(parent.at);
        let stands = Breach::new(format!("stands {} from", hexes(distance))).naming(parent).then(".");
        let duty = format!(
            "Squadrons must stay within {} of their regiment. One may be away on a task",
            hexes(self.distance)
        );
        let breach = if away <= 1 {
            stands.at_most(Level::Query).requires(format!("{duty}. What is its task?"))
        } else {
            stands.requires(format!("{duty}, but {away} are."))
        };
        breach.measured(distance, self.distance).raise()
    }
}
