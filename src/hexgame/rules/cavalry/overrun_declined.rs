use crate::hexgame::model::Mover;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "overrun-declined",
    explanation: "A charge that has the points to overrun a hex of only guns or skirmishers may not stop beside it \
        and melee it, unless an attempt to overrun it failed.",
    rests_on: &[Assumption::Formation, Assumption::Movement],
    turns_on_enemy_distance: true,
    in_save: InSave::NEEDS_CHARGES,
    load: load::<OverrunDeclined>,
};

#[derive(Deserialize)]
struct OverrunDeclined {}

impl Check for OverrunDeclined {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Melee { target } = *deed else { return None };
        let charge = facts.fights(unit, Attack::Charge).next_back()?;
        if charge.from != unit.at {
            return None;
        }
        let defenders = facts.defenders(target);
        if defenders.is_empty() || !defenders.iter().all(|enemy| enemy.is_guns_or_skirmishers()) {
            return None;
        }
        let cost = facts.scenario.step(Mover::of(unit), unit.at, unit.at.side_towards(target)?).cost()?;
        let left = facts.allowance(unit).saturating_sub(charge.spent);
        let is_later_melee = facts.fights(unit, Attack::Melee).count() > 1;
        if cost > left || charge.overrun_failed || facts.was_halted(unit) || is_later_melee {
            return None;
        }
        Breach::new("stopped its charge short of")
            .naming(defenders[0])
            .then(format!(
                " with {left} points left, and then attacked it in melee. \
                 It needed {cost} to overrun it, and had to try."
            ))
            .advise("If it tried and failed, give the charge \"overrun_failed\": true.")
            .raise()
    }
}
