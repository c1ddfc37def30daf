use super::standoff::threat;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "skirmisher-threatened",
    explanation: "Skirmishers in the open that began the phase inside their standoff distance, or have just lost a \
        melee, must make for their parent or for cover within {cover_hexes} hexes.",
    rests_on: &[Assumption::Formation, Assumption::Facing],
    turns_on_enemy_distance: true,
    in_save: InSave::STANDING_ONLY,
    load: load::<Threatened>,
};

#[derive(Deserialize)]
struct Threatened {
    cover_hexes: u32,
}

impl Check for Threatened {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let began = facts.as_it_began(unit)?;
        if !unit.is_skirmishers() || !began.is_skirmishers() {
            return None;
        }
        let start = facts.at_phase_start();
        let has_just_lost = unit.memory.lost_melee.is_some_and(|when| facts.half_turn() - when <= 2);
        let was_beaten_in_the_open = has_just_lost && !start.in_cover(began, began.at);
        let enemy = threat(start, began, began.at).map(|(enemy, _)| enemy);
        let was_threatened = was_beaten_in_the_open || enemy.is_some();
        let is_sheltered = || facts.in_cover(unit, unit.at) || facts.with_formed_friend(unit, unit.at);
        if !was_threatened || facts.is_helpless(unit) || is_sheltered() {
            return None;
        }
        let cover: Vec<_> = facts
            .scenario
            .map
            .within(began.at, self.cover_hexes)
            .filter(|hex| facts.in_cover(unit, *hex))
            .collect();
        let parent = facts.parent(unit);
        let nears = |goal: Hex| goal.distance(unit.at) < goal.distance(began.at);
        let goals = || cover.iter().copied().chain(parent.map(|parent| parent.at));
        let gap = |_: Facts, hex: Hex| goals().map(|goal| goal.distance(hex)).min().unwrap_or_default();
        if goals().any(nears) || !facts.made_no_effort(unit, &gap) {
            return None;
        }
        let cause = match enemy {
            Some(enemy) => Breach::new("began the turn too near").naming(enemy),
            None => Breach::new("had lost a melee"),
        };
        cause
            .then(", in the open, and made for neither cover nor its parent.")
            .at(unit.at)
            .at(began.at)
            .raise()
    }
}
