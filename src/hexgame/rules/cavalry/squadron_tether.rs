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
        let parent = facts.parent(unit).filter(|_| unit.is_in(Formation::Squadron))?;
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
        let stands = format!(
            "{} stands {} from {}, and squadrons must stay within {}",
            facts.name(unit),
            hexes(distance),
            facts.name(parent),
            self.distance
        );
        let flag = match away {
            ..=1 => Flag::query(format!("{stands}. One may be away on a task. What is its task?")),
            _ => Flag::breach(format!("{stands}. One may be away on a task, but {away} are.")),
        };
        flag.measured(distance, self.distance).citing(parent).raise()
    }
}
