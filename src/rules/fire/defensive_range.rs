use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "defensive-fire-range",
    explanation: "Defensive fire is at short range: {short_range.musket} hex for muskets and carbines, \
        {short_range.rifle} for rifles, and a battery's range divided by {short_range.artillery_divisor}. \
        Skirmishers, and battalions in line and good order, may fire further at formed targets.",
    rests_on: &[Assumption::Formation, Assumption::State],
    turns_on_enemy_distance: true,
    load: load::<DefensiveRange>,
};

#[derive(Deserialize)]
struct DefensiveRange {}

impl Check for DefensiveRange {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Fire { target } = *deed else { return None };
        let (distance, limit) = (unit.at.distance(target), facts.short_range(unit));
        if facts.phase != Phase::DefensiveFire || !unit.arm.fights() || distance <= limit {
            return None;
        }
        let steady = unit.is_skirmishers() || unit.is_in(Formation::Line) && unit.in_good_order();
        if steady && facts.defenders(target).iter().any(|enemy| facts.terms.is_formed(enemy)) {
            return None;
        }
        Flag::breach(format!(
            "{} {} in defence at {}, and its short range is {limit}.",
            unit.label(),
            deed.attacked(),
            hexes(distance)
        ))
        .measured(distance, limit)
        .resting_on(if unit.arm == Arm::Artillery { Assumption::Range } else { Assumption::Weapon })
        .raise()
    }
}
