use crate::game::{Change, Phase};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "unexplained-result",
    explanation: "A result is no offence, and no loophole. It is raised if it moves a unit, harms an enemy, adds \
        strength or excuses its sender, and no attack explains it. The game's own defensive fire and recovery are \
        explanations too. An attack moves a unit up to {retreat_hexes} hexes, or {rout_hexes} if it routs. A unit \
        moved without explanation sees nothing new until the opponent plays on.",
    rests_on: &[],
    turns_on_enemy_distance: true,
    load: load::<UnexplainedResult>,
};

#[derive(Deserialize)]
struct UnexplainedResult {}

impl Check for UnexplainedResult {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Result(change) = deed else { return None };
        let Suspicions { moved_to, others } = suspicions(facts, unit, change);
        let moved = moved_to.map(|to| format!("moves it {} to {to}", hexes(unit.at.distance(to))));
        let claims: Vec<_> = moved.into_iter().chain(others).collect();
        if claims.is_empty() {
            return None;
        }
        let flag = Flag::breach(format!(
            "A result for {} at {} {}, and no attack or recovery explains it. Is that what the game did?",
            unit.label(),
            unit.at,
            listed(claims),
        ));
        Flag { hexes: [unit.at].into_iter().chain(moved_to).collect(), ..flag }
            .advise("Write each attack before its results.")
            .raise()
    }
}

/// The parts of a result that nothing explains.
pub struct Suspicions {
    pub moved_to: Option<Hex>,
    others: Vec<String>,
}

pub fn suspicions(facts: Facts, unit: &Counter, change: &Change) -> Suspicions {
    let (facts, own) = (facts.with_hindsight(), unit.side == facts.side);
    let routed = change.state.unwrap_or(unit.state) == State::Routed;
    // The game tests for rout as a side's turn opens, so last turn's fight may explain one now.
    let fight = unit.attacked.filter(|fight| facts.half_turn() - fight.half_turn <= u32::from(own && routed));
    let fight = fight.filter(|fight| fight.felt || !own);
    let firer = if own { under_fire(facts, unit) } else { None };

    let moved_to = change.at.filter(|to| *to != unit.at).filter(|to| {
        let reach = if routed { facts.terms.rout_hexes } else { facts.terms.retreat_hexes };
        let thrown_back = fight.is_some_and(|fight| fight.at.distance(*to) <= reach);
        let ran_from = |firer: &Counter| {
            unit.at.distance(*to) <= reach && firer.at.distance(*to) > firer.at.distance(unit.at)
        };
        !(thrown_back || routed && firer.is_some_and(ran_from))
    });

    let mut others = Vec::new();
    if let Some(strength) = change.strength.filter(|strength| *strength > unit.strength) {
        others.push(format!("raises its strength from {} to {strength}", unit.strength));
    }
    if own {
        others.extend(excuses(facts, unit, change, fight.is_some() || firer.is_some()));
    } else if fight.is_none() {
        others.extend(harms(unit, change));
    }
    Suspicions { moved_to, others }
}

/// An enemy whose defensive fire could have reached the unit in this phase.
fn under_fire<'a>(facts: Facts<'a>, unit: &Counter) -> Option<&'a Counter> {
    let journey = facts.journey(unit);
    facts.nearest_enemy(unit.at, |enemy| {
        let range = facts.scenario.parameters.fire_range(enemy);
        range > 0
            && journey
                .path
                .iter()
                .chain([&journey.start, &unit.at])
                .any(|hex| enemy.at.distance(*hex) <= range)
    })
}

fn excuses(facts: Facts, unit: &Counter, change: &Change, hit: bool) -> impl Iterator<Item = String> {
    let routs = change.state == Some(State::Routed) && unit.state != State::Routed;
    let panic = || facts.friend_within(unit, unit.at, 1, |friend| friend.state == State::Routed).is_some();
    let recovers = change.state.is_some_and(|state| state < unit.state)
        || change.fatigue.is_some_and(|fatigue| fatigue < unit.fatigue)
        || change.ammo.is_some_and(|ammo| ammo < unit.ammo);
    claims([
        (change.eliminates() && !hit, "eliminates it"),
        (routs && !hit && !panic(), "routs it"),
        (recovers && facts.phase != Phase::Movement, "has it recover after the movement phase"),
        (
            change.isolated == Some(true) && unit.isolated != Some(true) && !facts.cut_off(unit),
            "calls it isolated",
        ),
    ])
}

fn harms(unit: &Counter, change: &Change) -> impl Iterator<Item = String> {
    let loss = change.strength.filter(|left| (1..unit.strength).contains(left));
    let loss = loss.map(|left| format!("costs it {}", unit.arm.count(unit.strength - left)));
    let worse = change.state.filter(|state| *state > unit.state).map(|state| format!("leaves it {state}"));
    loss.into_iter().chain(worse).chain(claims([
        (change.eliminates(), "eliminates it"),
        (change.captured, "captures it"),
        (change.fatigue.is_some_and(|fatigue| fatigue > unit.fatigue), "tires it"),
        (change.ammo.is_some_and(|ammo| ammo > unit.ammo), "uses up its ammunition"),
        (change.isolated == Some(true) && unit.isolated != Some(true), "calls it isolated"),
    ]))
}

fn claims<const N: usize>(candidates: [(bool, &'static str); N]) -> impl Iterator<Item = String> {
    candidates.into_iter().filter(|(made, _)| *made).map(|(_, claim)| claim.into())
}
