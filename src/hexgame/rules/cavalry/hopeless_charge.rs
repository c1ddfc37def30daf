use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "hopeless-charge",
    explanation: "A charge needs a real chance against all that it meets. It is raised when the formed enemy in good \
        order that it ends beside outnumber the chargers {odds} to 1.",
    rests_on: &[Assumption::Strength, Assumption::State],
    turns_on_enemy_distance: true,
    in_save: InSave::LONG_CHARGES,
    load: load::<HopelessCharge>,
};

#[derive(Deserialize)]
struct HopelessCharge {
    odds: u32,
}

impl Check for HopelessCharge {
    fn after_attacks(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if unit.arm != Arm::Cavalry || !facts.has_made(unit, Attack::Charge) || facts.was_halted(unit) {
            return None;
        }
        let steady = |enemy: &Counter| enemy.in_good_order() && facts.terms.is_formed(enemy);
        let enemy = facts.enemy_within(unit.at, 1, steady)?;
        let met: Vec<_> = facts.enemies_near(unit.at, 1).filter(|enemy| steady(enemy)).collect();
        let joins = |friend: &&Counter| {
            facts.has_made(friend, Attack::Charge)
                && met.iter().any(|enemy| enemy.at.distance(friend.at) == 1)
        };
        let chargers: u32 =
            facts.own_units_near(unit.at, 2).into_iter().filter(joins).map(|friend| friend.weight()).sum();
        let against: u32 = met.iter().map(|enemy| enemy.arm.weight(facts.strength(enemy))).sum();
        if u64::from(against) < u64::from(chargers) * u64::from(self.odds) {
            return None;
        }
        Breach::new(format!(
            "ends its charge beside {against} formed men in good order, with {chargers} charging."
        ))
        .requires("A charge needs a real chance against all that it meets. Had this one?")
        .measured(against, chargers.saturating_mul(self.odds))
        .citing(enemy)
        .raise()
    }
}
