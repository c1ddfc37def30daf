use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "fatigued-offensive",
    explanation: "Infantry and guns at fatigue {fatigue} or more may not attack, except by defensive fire at short \
        range.",
    rests_on: &[Assumption::Fatigue],
    turns_on_enemy_distance: false,
    in_save: InSave::NEEDS_ATTACKS,
    load: load::<FatiguedOffensive>,
};

#[derive(Deserialize)]
struct FatiguedOffensive {
    fatigue: u8,
}

impl Check for FatiguedOffensive {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if !matches!(unit.arm, Arm::Infantry | Arm::Artillery)
            || unit.fatigue < self.fatigue
            || deed.attack().is_none()
        {
            return None;
        }
        let defends = facts.phase == Phase::DefensiveFire;
        if defends && unit.at.distance(deed.target()?) <= facts.short_range(unit) {
            return None;
        }
        let flag = Flag::breach(format!(
            "{} {} at fatigue {}. From {} a unit may only fire in its own defence, at short range.",
            facts.name(unit),
            deed.attacked(),
            unit.fatigue,
            self.fatigue
        ));
        let guesses = [Assumption::Weapon, Assumption::Range].into_iter().filter(|_| defends);
        guesses.fold(flag, Flag::resting_on).measured(unit.fatigue.into(), self.fatigue.into()).raise()
    }
}
