use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "officer-away-from-troops",
    explanation: "A brigade, division or artillery leader must stay within {distance} hexes of a fighting unit \
        that he commands, if he has one on the map.",
    rests_on: &[Assumption::Class, Assumption::Command],
    turns_on_enemy_distance: false,
    in_save: InSave::Judged,
    load: load::<OfficerAway>,
};

#[derive(Deserialize)]
struct OfficerAway {
    distance: u32,
}

impl Check for OfficerAway {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !matches!(unit.class, Some(Class::Brigade | Class::Division | Class::Artillery)) {
            return None;
        }
        if unit.command.is_none() {
            let reason = format!("The scenario does not say whom {} commands.", unit.label());
            return Some(Verdict::NotChecked(reason));
        }
        let command = facts.friends_in_command(unit, |other| other.arm.fights());
        let (troops, distance) = facts.nearest_of(command.iter().copied(), unit.at)?;
        if distance <= self.distance {
            return None;
        }
        let gap = |facts: Facts, hex| {
            facts
                .nearest_of(command.iter().copied(), hex)
                .map_or(0, |(_, distance)| distance.saturating_sub(self.distance))
        };
        if !facts.dawdled(unit, &gap, None) {
            return None;
        }
        Breach::new(format!("is {} from", hexes(distance)))
            .naming(troops)
            .then(", the nearest of his troops.")
            .requires(format!(
                "A leader must stay within {} of his troops, or ride to them with all his points.",
                hexes(self.distance)
            ))
            .measured(distance, self.distance)
            .raise()
    }
}
