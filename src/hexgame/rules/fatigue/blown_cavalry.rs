use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "blown-cavalry",
    explanation: "Cavalry at fatigue {fatigue} or more may not attack, stay in the front line, or advance to \
        within {charge_hexes} hexes of a known enemy. It may finish a charge that it began fresher. \
        Moving into a stack next to an enemy formed unit is a query.",
    rests_on: &[Assumption::Fatigue],
    turns_on_enemy_distance: true,
    in_save: InSave::SHOWN_ATTACKS,
    load: load::<BlownCavalry>,
};

#[derive(Deserialize)]
struct BlownCavalry {
    fatigue: u8,
    charge_hexes: u32,
}

impl Check for BlownCavalry {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if unit.arm != Arm::Cavalry
            || unit.fatigue < self.fatigue
            || !deed.is_attack()
            || facts.presses_home(unit, deed, self.fatigue)
        {
            return None;
        }
        Breach::new(format!("{} at fatigue {}.", deed.attacked(), unit.fatigue))
            .requires(format!("From fatigue {} cavalry is blown, and may not attack.", self.fatigue))
            .measured(unit.fatigue.into(), self.fatigue.into())
            .raise()
    }

    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if unit.arm != Arm::Cavalry || unit.fatigue < self.fatigue {
            return None;
        }
        let clear = facts.terms.front_line + 1;
        let Some((enemy, refuge)) =
            facts.stands_too_near(unit, clear, |facts, hex| facts.front_line(unit, hex))
        else {
            let breach =
                self.advanced(facts, unit).or_else(|| facts.joined_front_stack(unit, "blown cavalry"))?;
            return breach.raise();
        };
        Breach::new(format!(
            "is at fatigue {} and stays in the front line, {}",
            unit.fatigue,
            hexes_from(unit.at.distance(enemy.at))
        ))
        .naming(enemy)
        .then(".")
        .requires(format!("From fatigue {} cavalry is blown, and must withdraw.", self.fatigue))
        .measured(unit.fatigue.into(), self.fatigue.into())
        .refuge(refuge)
        .raise()
    }
}

impl BlownCavalry {
    fn advanced(&self, facts: Facts, unit: &Counter) -> Option<Breach> {
        let enemy = facts.advanced_on(unit)?;
        let distance = unit.at.distance(enemy.at);
        if facts.is_helpless(unit) || distance > self.charge_hexes {
            return None;
        }
        // There is no breach if it was getting away from an enemy that has only now been seen.
        facts.with_hindsight().advanced_on(unit)?;
        let breach = Breach::new(format!(
            "is at fatigue {} and advanced to stand {}",
            unit.fatigue,
            hexes_from(distance)
        ))
        .naming(enemy)
        .then(".")
        .requires(format!(
            "From fatigue {} cavalry is blown, and may not come within {}.",
            self.fatigue,
            hexes(self.charge_hexes)
        ));
        Some(breach.measured(unit.fatigue.into(), self.fatigue.into()))
    }
}
