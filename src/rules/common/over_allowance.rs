use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "over-allowance",
    explanation: "A unit may spend its movement allowance once in the movement phase, and cavalry again in a charge. \
        A move of one hex is always affordable.",
    rests_on: &[Assumption::Movement, Assumption::Formation, Assumption::Map],
    turns_on_enemy_distance: false,
    load: load::<OverAllowance>,
};

#[derive(Deserialize)]
struct OverAllowance {}

impl Check for OverAllowance {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        deed.march().filter(|march| !march.path.is_empty())?;
        let (journey, allowance) = (facts.journey(unit), facts.allowance(unit));
        if journey.spent <= allowance || (journey.path.len() == 1 && journey.inherited == 0) {
            return None;
        }
        let flag = Flag::breach(format!(
            "{} spent {} movement points, and has {allowance}.",
            unit.label(),
            journey.spent
        ));
        Flag { hexes: journey.path, ..flag }.measured(journey.spent, allowance).raise()
    }
}
