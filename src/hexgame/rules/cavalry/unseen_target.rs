use crate::geometry::Hexside;
use crate::hexgame::model::Edge;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "charge-unseen-target",
    explanation: "Cavalry may not charge a hex that it cannot see as the charge begins, unless its side sees that \
        hex or has seen it since the enemy last moved. Against a known defensive position (an earthwork, \
        {defensive}) it is a query.",
    rests_on: &[Assumption::Sight, Assumption::Map],
    turns_on_enemy_distance: true,
    in_save: InSave::NEEDS_CHARGES,
    load: load::<UnseenTarget>,
};

#[derive(Deserialize)]
struct UnseenTarget {
    defensive: Vec<Terrain>,
}

impl Check for UnseenTarget {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Charge { march, target: Some(target) } = deed else { return None };
        if unit.arm != Arm::Cavalry
            || facts.sees(march.from, *target)
            || facts.side_has_seen(*target, march.posts_before)
        {
            return None;
        }
        let map = &facts.scenario.map;
        let dug_in = Hexside::ALL.into_iter().any(|side| map.edges(*target, side).has(Edge::Earthwork));
        let charge = Breach::new(format!(
            "charged {target}, which neither it nor any friend had seen since the enemy last moved."
        ));
        if dug_in || self.defensive.contains(&map.terrain(*target)) {
            return charge.at_most(Level::Query).requires("Was it known to be a defensive position?").raise();
        }
        charge.advise("It had to move into sight in the movement phase.").raise()
    }
}
