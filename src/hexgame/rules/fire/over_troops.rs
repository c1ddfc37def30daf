use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "fire-over-troops",
    explanation: "Small arms may not fire over a hex that holds a fighting unit of either side, and no unit may fire \
        through friendly skirmishers.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: true,
    in_save: InSave::SOLE_FIRERS,
    load: load::<OverTroops>,
};

#[derive(Deserialize)]
struct OverTroops {}

impl Check for OverTroops {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Fire { target } = *deed else { return None };
        let small_arms = matches!(unit.arm, Arm::Infantry | Arm::Cavalry);
        let masks = |other: &Counter| {
            let is_own_skirmishers = other.side == unit.side && other.is_skirmishers();
            !facts.was_halted(other) && ((small_arms && other.arm.fights()) || is_own_skirmishers)
        };
        let other = facts.in_line_of_fire(unit, target, masks)?;
        if facts.was_halted(unit) {
            return None;
        }
        let limit = if small_arms {
            "Small arms cannot fire over troops."
        } else {
            "No unit may fire through its own skirmishers."
        };
        Breach::new(format!("{} over", deed.attacked()))
            .naming(other)
            .then(format!(" at {}.", other.at))
            .requires(limit)
            .raise()
    }
}
