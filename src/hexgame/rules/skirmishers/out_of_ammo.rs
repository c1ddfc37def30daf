use crate::hexgame::model::Mover;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "skirmisher-out-of-ammo",
    explanation: "Skirmishers that began the phase out of ammunition and are not resupplied must rejoin their \
        parent, or spend their whole allowance closing on it.",
    rests_on: &[Assumption::Formation, Assumption::Ammo, Assumption::Parent],
    turns_on_enemy_distance: false,
    in_save: InSave::NeedsFlags(&[FlagMeaning::OutOfAmmo]),
    load: load::<OutOfAmmo>,
};

#[derive(Deserialize)]
struct OutOfAmmo {}

impl Check for OutOfAmmo {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let is_out = |unit: &Counter| unit.is_skirmishers() && unit.ammo == Ammo::Out;
        if !is_out(unit) || !facts.as_it_began(unit).is_some_and(is_out) || facts.is_helpless(unit) {
            return None;
        }
        let parent = facts.parent(unit)?;
        let gap = |facts: Facts, hex| facts.distance_to(parent, hex);
        let did_enough = if gap(facts, unit.at) == 0 {
            // It has reached its parent, and is excused only if it could not then rejoin.
            let cost_to_rejoin = facts.scenario.cost_of(Mover::of(unit), Terrain::Clear);
            facts.was_halted(parent) || facts.points_left(unit) < cost_to_rejoin
        } else {
            !facts.dawdled(unit, &gap, None)
        };
        if did_enough {
            return None;
        }
        Breach::new(format!(
            "is out of ammunition and still detached, {} from",
            hexes(unit.at.distance(parent.at))
        ))
        .naming(parent)
        .then(".")
        .requires("Skirmishers out of ammunition must rejoin, or spend all their points getting there.")
        .raise()
    }
}
