use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "defensive-fire-range",
    explanation: "Defensive fire is at short range: {short_range.musket} hex for muskets and carbines, \
        {short_range.rifle} for rifles, and a battery's range divided by {short_range.artillery_divisor}. \
        Skirmishers, and battalions in line and good order, may fire further at formed targets. \
        So may guns that fire overhead at factor 1; if their factors are not given, that is a query.",
    rests_on: &[Assumption::Formation, Assumption::State],
    turns_on_enemy_distance: true,
    in_save: InSave::SOLE_FIRERS,
    load: load::<DefensiveRange>,
};

#[derive(Deserialize)]
struct DefensiveRange {}

impl Check for DefensiveRange {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Fire { target } = *deed else { return None };
        let distance = unit.at.distance(target);
        let limit = facts.short_range(unit);
        if facts.phase != Phase::DefensiveFire || !unit.arm.fights() || distance <= limit {
            return None;
        }
        let may_fire_further = unit.is_skirmishers() || (unit.is_in(Formation::Line) && unit.in_good_order());
        if may_fire_further && facts.defenders(target).iter().any(|enemy| facts.terms.is_formed(enemy)) {
            return None;
        }
        // The book allows overhead fire only at long range and only in defence, so this limit gives way.
        let may_be_factor_one =
            unit.factor_one.is_none_or(|[nearest, furthest]| (nearest..=furthest).contains(&distance));
        let is_seen_troops = |other: &Counter| other.arm.fights() && facts.sees(unit.at, other.at);
        if unit.arm == Arm::Artillery
            && may_be_factor_one
            && facts.in_line_of_fire(unit, target, is_seen_troops).is_some()
        {
            if unit.factor_one.is_some() {
                return None;
            }
            return Breach::query(format!(
                "{} in defence at {}, over troops.",
                deed.attacked(),
                hexes(distance)
            ))
            .requires("That needs a fire factor of 1 at that range. Has it one?")
            .raise();
        }
        Breach::new(format!(
            "{} in defence at {}, and its short range is {limit}.",
            deed.attacked(),
            hexes(distance)
        ))
        .measured(distance, limit)
        .resting_on(if unit.arm == Arm::Artillery { Assumption::Range } else { Assumption::Weapon })
        .raise()
    }
}
