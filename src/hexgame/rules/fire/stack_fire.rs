use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "stack-fire",
    explanation: "A battery, a battalion in line or skirmishers must be the top fighting unit of the hex to fire, \
        and must fire alone. Skirmishers in cover may combine with one another.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: false,
    in_save: InSave::SOLE_FIRERS,
    load: load::<StackFire>,
};

#[derive(Deserialize)]
struct StackFire {}

impl Check for StackFire {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Fire { .. } = deed else { return None };
        if !(unit.arm == Arm::Artillery || unit.is_in(Formation::Line) || unit.is_skirmishers()) {
            return None;
        }
        let may_combine = unit.is_skirmishers() && facts.in_cover(unit, unit.at);
        let hinders = |other: &Counter| {
            other.key != unit.key && other.arm.fights() && !(may_combine && other.is_skirmishers())
        };
        let shot = facts.fights(unit, Attack::Fire).next_back()?.number;
        let partner = facts
            .fights_from(unit.at, Attack::Fire)
            .into_iter()
            .find(|(other, fight)| fight.number == shot && hinders(other));
        if let Some((partner, _)) = partner {
            return Breach::new("fired together with")
                .naming(partner)
                .then(".")
                .requires("Guns, lines and skirmishers fire alone.")
                .raise();
        }
        let above = facts
            .stack(unit.at)
            .into_iter()
            .take_while(|other| other.key != unit.key)
            .find(|other| hinders(other) && !facts.was_halted(other))?;
        Breach::new("fired from under")
            .naming(above)
            .then(".")
            .requires("Guns, lines and skirmishers fire only from the top of a stack.")
            .resting_on(Assumption::StackOrder)
            .advise("A restack would put it on top.")
            .raise()
    }
}
