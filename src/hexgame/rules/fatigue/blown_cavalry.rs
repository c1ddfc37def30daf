use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "blown-cavalry",
    explanation: "Cavalry at fatigue {fatigue} or more may not attack, or stay in the front line. It may finish \
        a charge that it began fresher.",
    rests_on: &[Assumption::Fatigue],
    turns_on_enemy_distance: true,
    in_save: InSave::STANDING_ONLY,
    load: load::<BlownCavalry>,
};

#[derive(Deserialize)]
struct BlownCavalry {
    fatigue: u8,
}

impl Check for BlownCavalry {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if unit.arm != Arm::Cavalry
            || unit.fatigue < self.fatigue
            || deed.attack().is_none()
            || facts.presses_home(unit, deed, self.fatigue)
        {
            return None;
        }
        Flag::breach(format!(
            "{} {} at fatigue {}. From {} cavalry is blown, and may not attack.",
            facts.name(unit),
            deed.attacked(),
            unit.fatigue,
            self.fatigue
        ))
        .measured(unit.fatigue.into(), self.fatigue.into())
        .raise()
    }

    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if unit.arm != Arm::Cavalry || unit.fatigue < self.fatigue {
            return None;
        }
        let (enemy, refuge) = facts
            .stands_too_near(unit, facts.terms.front_line + 1, |facts, hex| facts.front_line(unit, hex))?;
        Flag::breach(format!(
            "{} is at fatigue {} and stays in the front line, {} from {}. From {} cavalry is \
             blown, and must withdraw.",
            facts.name(unit),
            unit.fatigue,
            hexes(unit.at.distance(enemy.at)),
            facts.name(enemy),
            self.fatigue
        ))
        .measured(unit.fatigue.into(), self.fatigue.into())
        .citing(enemy)
        .refuge(refuge)
        .raise()
    }
}
