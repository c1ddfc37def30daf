use super::tether::Tether;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "skirmisher-tether",
    explanation: "Skirmishers must stay within {hexes} hex of their battalion. That binds those that began the phase \
        within their tether, in any terrain. Line \
        skirmishers stay within {hexes} of their parent or, if it is gone, of a battalion of their brigade; \
        light and guard within {hexes} of any battalion. Up to {chateau_units} light or guard \
        companies, under {chateau_men_below} men in all, may hold a chateau on their own.",
    rests_on: &[Assumption::Formation, Assumption::Class],
    turns_on_enemy_distance: false,
    in_save: InSave::Judged,
    load: load::<OffTether>,
};

#[derive(Deserialize)]
struct OffTether {}

impl Check for OffTether {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let tether = Tether::of(facts, unit)?;
        let gap = |facts: Facts, hex| tether.gap(facts, hex);
        let is_bound = || facts.terms.tether.near_brigade || tether.held_at_start(facts);
        if gap(facts, unit.at) == 0 || !is_bound() || !facts.dawdled(unit, &gap, None) {
            return None;
        }
        let remedy = if facts.terms.tether.near_brigade {
            "Bring them back, or into cover."
        } else {
            "Keep them beside it, or have them rejoin before it moves."
        };
        tether.breach(facts, remedy)?.raise()
    }
}
