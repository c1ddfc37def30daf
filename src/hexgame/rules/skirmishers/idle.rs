use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "idle-skirmishers",
    explanation: "Skirmishers and piquets are detached only to skirmish. One that stays out for a second turn with \
        no known enemy within {distance} hexes is raised, once, with the others of its brigade.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<Idle>,
};

#[derive(Deserialize)]
struct Idle {
    distance: u32,
}

impl Check for Idle {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_detached_screen()
            || facts.mark(unit, RULE.id) != Some(IDLE_ONE_TURN)
            || !self.is_idle(facts, unit)
        {
            return None;
        }
        Breach::new(format!(
            "stayed out for a second turn with no known enemy within {}.",
            hexes(self.distance)
        ))
        .requires("Detachments are sent out only to skirmish. Are these skirmishing, or should they rejoin?")
        .shared_by(Group::Brigade)
        .raise()
    }

    fn remember(&self, facts: Facts, unit: &Counter) -> Option<u32> {
        let mark = facts.mark(unit, RULE.id);
        if mark == Some(RAISED) {
            return mark;
        }
        if !self.is_idle(facts, unit) {
            return None;
        }
        Some(if mark.is_none() { IDLE_ONE_TURN } else { RAISED })
    }

    fn counts_possible_sightings(&self) -> bool {
        true
    }
}

/// The marks that the rule keeps on a unit. `RAISED` stays for good, so that the unit is raised only once.
const IDLE_ONE_TURN: u32 = 1;
const RAISED: u32 = 2;

impl Idle {
    fn is_idle(&self, facts: Facts, unit: &Counter) -> bool {
        // In the dark a side sees too little to know that no enemy is near.
        let sees_far = facts.light == Light::Day || !facts.scenario.fog;
        sees_far
            && unit.is_detached_screen()
            && !facts.is_helpless(unit)
            && facts.parent(unit).is_some_and(|parent| !is_returning(facts, unit, parent))
            && facts.with_hindsight().enemies_near(unit.at, self.distance).next().is_none()
    }
}

fn is_returning(facts: Facts, unit: &Counter, parent: &Counter) -> bool {
    let before = facts.journey(unit).start.distance(facts.journey(parent).start);
    unit.at.distance(parent.at) < before
}
