use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "out-of-range",
    explanation: "Fire reaches no further than the unit's weapons carry, and a melee no further than the next hex. \
        Fire on a hex that the unit cannot see is a query, because the game may trace sight differently.",
    rests_on: &[],
    turns_on_enemy_distance: true,
    in_save: InSave::NEEDS_ATTACKS,
    load: load::<OutOfRange>,
};

#[derive(Deserialize)]
struct OutOfRange {}

impl Check for OutOfRange {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let target = deed.target()?;
        let distance = unit.at.distance(target);
        let attacked = || format!("{} from {}", deed.attacked(), hexes(distance));
        if matches!(deed, Deed::Melee { .. }) && distance > 1 {
            return Breach::new(format!("{}.", attacked()))
                .requires("A melee needs the next hex.")
                .measured(distance, 1)
                .raise();
        }
        if !matches!(deed, Deed::Fire { .. }) || !unit.arm.fights() {
            return None;
        }
        let range = facts.range(unit);
        if distance > range {
            return Breach::new(format!("{}, and its weapons carry {range}.", attacked()))
                .measured(distance, range)
                .resting_on(if unit.arm == Arm::Artillery { Assumption::Range } else { Assumption::Weapon })
                .raise();
        }
        if facts.was_halted(unit) || facts.sees(unit.at, target) {
            return None;
        }
        Breach::query(format!(
            "{}, but by the arbiter's reckoning it cannot see that hex. Could it in the game?",
            attacked()
        ))
        .raise()
    }
}
