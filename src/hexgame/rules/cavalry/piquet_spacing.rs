use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "piquet-spacing",
    explanation: "A piquet must keep {distance} hexes from other friendly piquets and formed units, unless it is on \
        its way to rejoin.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: false,
    in_save: InSave::NEEDS_MARKS,
    load: load::<PiquetSpacing>,
};

#[derive(Deserialize)]
struct PiquetSpacing {
    distance: u32,
}

impl Check for PiquetSpacing {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_in(Formation::Piquet) {
            return None;
        }
        let crowds = |friend: &Counter| {
            (friend.is_in(Formation::Piquet) || facts.terms.is_formed(friend)) && !facts.was_halted(friend)
        };
        let gap = |facts: Facts, hex| {
            let friend = facts.friend_within(unit, hex, self.distance.saturating_sub(1), crowds);
            friend.map_or(0, |friend| self.distance.saturating_sub(friend.at.distance(hex)))
        };
        let friend = facts.friend_within(unit, unit.at, self.distance.checked_sub(1)?, crowds)?;
        let start = facts.journey(unit).start;
        let is_rejoining =
            facts.parent(unit).is_some_and(|parent| parent.at.distance(unit.at) < parent.at.distance(start));
        if is_rejoining {
            return None;
        }

        let refuge = facts.missed_refuge(unit, &gap)?;
        let distance = unit.at.distance(friend.at);
        Breach::new(format!("stands {} from", hexes(distance)))
            .naming(friend)
            .then(".")
            .requires(format!(
                "A piquet must keep {} from other piquets and formed units, or rejoin.",
                hexes(self.distance)
            ))
            .measured(distance, self.distance)
            .refuge(refuge)
            .raise()
    }
}
