use super::column::{SEARCH, is_in_column, length};
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "road-crossing",
    explanation: "A unit may not cross a friendly road column, or move against it, where the next unit is less than \
        {spacing} times its length behind the one ahead. A column is made of units that have used the road \
        bonus in this phase.",
    rests_on: &[Assumption::Movement, Assumption::Map, Assumption::Strength],
    turns_on_enemy_distance: false,
    in_save: InSave::NEEDS_PATHS,
    load: load::<Crossing>,
};

#[derive(Deserialize)]
struct Crossing {
    spacing: usize,
}

impl Check for Crossing {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Move(march) = deed else { return None };
        if unit.arm == Arm::Leader {
            return None;
        }
        let route: Vec<_> = march.hexes().collect();
        let (hex, ahead) = (1..route.len()).find_map(|step| {
            let from = route[step - 1];
            let hex = route[step];
            let onward = route.get(step + 1);
            facts.scenario.map.has_road(hex).then_some(())?;
            let ahead = facts.friend_within(unit, hex, SEARCH, |ahead| {
                let stretch = self.closed_stretch(facts, unit, ahead);
                stretch.iter().position(|other| *other == hex).is_some_and(|place| {
                    let forward = place.checked_sub(1).map(|place| &stretch[place]);
                    let back = stretch.get(place + 1);
                    let follows = back == Some(&from) || onward.is_none() || onward == forward;
                    forward == Some(&from) || !follows && place + 1 < stretch.len()
                })
            })?;
            Some((hex, ahead))
        })?;
        Breach::new("crossed or went against the road column behind")
            .naming(ahead)
            .then(format!(" at {hex}."))
            .requires(format!("That needs the column's spacing to be {} times the usual.", self.spacing))
            .at(hex)
            .raise()
    }
}

impl Crossing {
    /// The road from `ahead` back to the unit that follows it, if that one is too close to let anyone through.
    fn closed_stretch(&self, facts: Facts, mover: &Counter, ahead: &Counter) -> Vec<Hex> {
        if !is_in_column(facts, ahead) {
            return Vec::new();
        }
        let mut road = facts.journey(ahead).hexes();
        road.reverse();
        road.truncate(length(facts, ahead).saturating_mul(self.spacing));
        let follows = |other: &&Counter| other.key != mover.key && is_in_column(facts, other);
        let follower = (1..road.len()).find(|place| facts.stack(road[*place]).iter().any(follows));
        road.truncate(follower.map_or(0, |place| place + 1));
        road
    }
}
