use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "fatigued-offensive",
    explanation: "Infantry and guns at fatigue {fatigue} or more may not attack, except by defensive fire at short \
        range. Marching into contact is a query.",
    rests_on: &[Assumption::Fatigue],
    turns_on_enemy_distance: true,
    in_save: InSave::SHOWN_ATTACKS,
    load: load::<FatiguedOffensive>,
};

#[derive(Deserialize)]
struct FatiguedOffensive {
    fatigue: u8,
}

impl Check for FatiguedOffensive {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !self.binds(unit) || facts.is_helpless(unit) {
            return None;
        }
        let enemy = facts.advanced_on(unit).filter(|enemy| enemy.at.distance(unit.at) <= 1)?;
        Breach::query("marched into contact with")
            .naming(enemy)
            .then(format!(" at fatigue {}.", unit.fatigue))
            .requires(format!("From fatigue {} a unit may only defend. Was this an attack?", self.fatigue))
            .measured(unit.fatigue.into(), self.fatigue.into())
            .raise()
    }

    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if !self.binds(unit) || !deed.is_attack() {
            return None;
        }
        let defends = facts.phase == Phase::DefensiveFire;
        if defends && unit.at.distance(deed.target()?) <= facts.short_range(unit) {
            return None;
        }
        let mut breach = Breach::new(format!("{} at fatigue {}.", deed.attacked(), unit.fatigue)).requires(
            format!("From fatigue {} a unit may only fire in its own defence, at short range.", self.fatigue),
        );
        if defends {
            breach = breach.resting_on(Assumption::Weapon).resting_on(Assumption::Range);
        }
        breach.measured(unit.fatigue.into(), self.fatigue.into()).raise()
    }
}

impl FatiguedOffensive {
    fn binds(&self, unit: &Counter) -> bool {
        matches!(unit.arm, Arm::Infantry | Arm::Artillery) && unit.fatigue >= self.fatigue
    }
}
