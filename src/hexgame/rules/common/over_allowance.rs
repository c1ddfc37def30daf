use crate::hexgame::model::Mover;
use crate::hexgame::rules::Leap;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "over-allowance",
    explanation: "A unit may spend its movement allowance once in the movement phase, and cavalry again in a charge. \
        A move of one hex is always affordable. While the points are a guess, cavalry and leaders may have 14. \
        Up to half as much again is then a query, and more is a violation.",
    rests_on: &[Assumption::Movement, Assumption::Formation, Assumption::Map],
    turns_on_enemy_distance: false,
    in_save: InSave::ENDS_ONLY,
    load: load::<OverAllowance>,
};

#[derive(Deserialize)]
struct OverAllowance {}

impl Check for OverAllowance {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let march = deed.march()?;
        if march.path.is_empty() {
            return None;
        }
        if let Some(leap) = march.leap {
            return too_far(facts, unit, march.from, leap)?.raise();
        }
        let journey = facts.journey(unit);
        let allowance = facts.most_allowance(unit);
        // On a map that we do not have, every step may be along a road.
        let steps = journey.path.len() as u32;
        let least = if facts.is_guess(Assumption::Map) { steps } else { journey.spent };
        let is_one_hex = steps == 1 && journey.inherited == 0;
        if least <= allowance || is_one_hex {
            return None;
        }
        let breach = Breach::new(format!("spent {} movement points, and has {allowance}.", journey.spent));
        let holds_whatever = beyond_guesses(facts, unit, steps, least, allowance);
        Breach { hexes: journey.path, holds_whatever, ..breach }.measured(journey.spent, allowance).raise()
    }
}

/// For a move in a save, of which only the two ends are known.
fn too_far(facts: Facts, unit: &Counter, from: Hex, Leap { least, points, .. }: Leap) -> Option<Breach> {
    let went = format!("went {} from {from}", hexes(from.distance(unit.at)));
    let breach = match least {
        Some(least) if least <= points => return None,
        Some(least) => {
            Breach::new(format!("{went}. The cheapest way costs {least} points, and it has {points}."))
                .measured(least, points)
        }
        None => Breach::new(format!("{went}, and no way there is near the {points} points that it has.")),
    };
    let distance = from.distance(unit.at);
    let holds_whatever = beyond_guesses(facts, unit, distance, least.unwrap_or(distance), points);
    Some(Breach { holds_whatever, ..breach }.at(from).at(unit.at))
}

/// The guesses that cannot excuse a move. A guessed map or allowance cannot, if the move costs over half as much
/// again as the unit's `points`, and is too long even for clear ground.
fn beyond_guesses(facts: Facts, unit: &Counter, steps: u32, cost: u32, points: u32) -> Vec<Assumption> {
    let over_clear = steps.saturating_mul(facts.scenario.cost_of(Mover::of(unit), Terrain::Clear));
    let is_beyond = cost > points + points / 2 && over_clear > points;
    if is_beyond { vec![Assumption::Movement, Assumption::Map] } else { Vec::new() }
}
