use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "overhead-fire",
    explanation: "Guns may fire over troops that they can see only in the defensive phase, having held their \
        offensive fire, at a range where their fire factor is 1. If the scenario gives the battery no such \
        range, that one condition is not checked.",
    rests_on: &[Assumption::Sight, Assumption::Arm],
    turns_on_enemy_distance: true,
    in_save: InSave::SOLE_FIRERS,
    load: load::<Overhead>,
};

#[derive(Deserialize)]
struct Overhead {}

impl Check for Overhead {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Fire { target } = *deed else { return None };
        if unit.arm != Arm::Artillery || facts.was_halted(unit) {
            return None;
        }
        let other = facts.in_line_of_fire(unit, target, |other| {
            other.arm.fights() && !facts.was_halted(other) && facts.sees(unit.at, other.at)
        })?;
        let distance = unit.at.distance(target);
        let fault = if facts.phase != Phase::DefensiveFire {
            "Overhead fire is for the defensive phase only".into()
        } else if unit.memory.fired_offensively == Some(facts.half_turn() - 1) {
            "To fire overhead it had to hold its offensive fire".into()
        } else if let Some([nearest, furthest]) = unit.factor_one {
            if (nearest..=furthest).contains(&distance) {
                return None;
            }
            format!("It may fire overhead only at {nearest} to {furthest} hexes, and this was {distance}")
        } else {
            let reason = format!(
                "{} fired overhead, and the scenario does not say at what range its fire factor is 1.",
                unit.label()
            );
            return Some(Verdict::NotChecked(reason));
        };
        Breach::new(format!("{} over", deed.attacked()))
            .naming(other)
            .then(format!(", which it can see. {fault}."))
            .raise()
    }
}
