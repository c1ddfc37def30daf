use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "infantry-melees-cavalry",
    explanation: "Infantry may not attack cavalry in good order in melee, unless guns share the cavalry's hex. From a \
        save it is a query if fire may have disordered the cavalry first.",
    rests_on: &[Assumption::State],
    turns_on_enemy_distance: false,
    in_save: InSave::WON_MELEES,
    load: load::<MeleesCavalry>,
};

#[derive(Deserialize)]
struct MeleesCavalry {}

impl Check for MeleesCavalry {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Melee { target } = *deed else { return None };
        if unit.arm != Arm::Infantry {
            return None;
        }
        if facts.with_hindsight().enemies_near(target, 0).any(|enemy| enemy.arm == Arm::Artillery) {
            return None;
        }
        let is_steady_cavalry =
            |enemy: &Counter| enemy.arm == Arm::Cavalry && facts.unit(enemy.key).in_good_order();
        let cavalry = facts.enemy_within(target, 0, is_steady_cavalry)?;
        Breach::new(format!("{}, against", deed.attacked()))
            .naming(cavalry)
            .then(", which was in good order.")
            .requires("Infantry may not assault cavalry in good order. It may fire instead.")
            .raise()
    }
}
