use super::column::{LONGEST_TAIL, is_in_column, length};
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
            let passage =
                Passage { from: route[step - 1], hex: route[step], onward: route.get(step + 1).copied() };
            Some((passage.hex, self.column_cut(facts, unit, passage)?))
        })?;
        Breach::new("crossed or went against the road column behind")
            .naming(ahead)
            .then(format!(" at {hex}."))
            .requires(format!("That needs the column's spacing to be {} times the usual.", self.spacing))
            .at(hex)
            .raise()
    }
}

/// How a unit goes through one hex.
#[derive(Clone, Copy)]
struct Passage {
    from: Hex,
    hex: Hex,
    /// `None` if its move ends there.
    onward: Option<Hex>,
}

impl Passage {
    /// Whether it crosses a stretch of road, or goes against it. The stretch is listed from its head backwards.
    fn cuts(self, stretch: &[Hex]) -> bool {
        let Some(place) = stretch.iter().position(|hex| *hex == self.hex) else { return false };
        let forward = stretch[..place].last().copied();
        let back = stretch.get(place + 1).copied();
        let goes_against = forward == Some(self.from);
        let goes_with = back == Some(self.from) || self.onward.is_none() || self.onward == forward;
        // The last hex of the stretch is the follower's own.
        let crosses = !goes_with && back.is_some();
        goes_against || crosses
    }
}

impl Crossing {
    /// The unit behind which `mover` cuts a column, if it does in this hex.
    fn column_cut<'a>(&self, facts: Facts<'a>, mover: &Counter, passage: Passage) -> Option<&'a Counter> {
        if !facts.scenario.map.has_road(passage.hex) {
            return None;
        }
        facts.friend_within(mover, passage.hex, LONGEST_TAIL, |ahead| {
            passage.cuts(&self.closed_stretch(facts, mover, ahead))
        })
    }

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
