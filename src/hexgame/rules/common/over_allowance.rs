use crate::hexgame::rules::Leap;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "over-allowance",
    explanation: "A unit may spend its movement allowance once in the movement phase, and cavalry again in a charge. \
        A move of one hex is always affordable.",
    rests_on: &[Assumption::Movement, Assumption::Formation, Assumption::Map],
    turns_on_enemy_distance: false,
    in_save: InSave::ENDS_ONLY,
    load: load::<OverAllowance>,
};

#[derive(Deserialize)]
struct OverAllowance {}

impl Check for OverAllowance {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let march = deed.march().filter(|march| !march.path.is_empty())?;
        if let Some(leap) = march.leap {
            return too_far(facts, unit, march.from, leap)?.raise();
        }
        let journey = facts.journey(unit);
        let allowance = facts.allowance(unit);
        if journey.spent <= allowance || (journey.path.len() == 1 && journey.inherited == 0) {
            return None;
        }
        let flag = Flag::breach(format!(
            "{} spent {} movement points, and has {allowance}.",
            facts.name(unit),
            journey.spent
        ));
        Flag { hexes: journey.path, ..flag }.measured(journey.spent, allowance).raise()
    }
}

fn too_far(facts: Facts, unit: &Counter, from: Hex, Leap { least, points, .. }: Leap) -> Option<Flag> {
    let went =
        format!("{} went {} from {from} to {}", facts.name(unit), hexes(from.distance(unit.at)), unit.at);
    let flag = match least {
        Some(least) if least <= points => return None,
        Some(least) => {
            Flag::breach(format!("{went}. The cheapest way costs {least} points, and it has {points}."))
                .measured(least, points)
        }
        None => Flag::breach(format!("{went}, and no way there is near the {points} points that it has.")),
    };
    Some(flag.at(from).at(unit.at))
}
