use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "charge-phase-movement",
    explanation: "Cavalry that makes no contact may spend {points} points in the charge phase. The rule is off in a \
        scenario whose cavalry has more than {usual_allowance}.",
    rests_on: &[Assumption::Movement, Assumption::Map],
    turns_on_enemy_distance: true,
    in_save: InSave::LONG_CHARGES,
    load: load::<ChargePhaseMovement>,
};

#[derive(Deserialize)]
struct ChargePhaseMovement {
    points: u32,
    usual_allowance: u32,
}

impl Check for ChargePhaseMovement {
    fn after_attacks(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let spent = facts.fights(unit, Attack::Charge).next_back()?.spent;
        let made_contact =
            facts.fights(unit, Attack::Charge).any(|charge| charge.target.is_some() || charge.overran)
                || facts.with_hindsight().enemies_near(unit.at, 1).next().is_some();
        if spent <= self.points || made_contact || facts.allowance(unit) > self.usual_allowance {
            return None;
        }
        Breach::new(format!("spent {spent} points in the charge phase and made no contact."))
            .requires(format!("Without contact, cavalry may spend {}.", self.points))
            .measured(spent, self.points)
            .raise()
    }
}
