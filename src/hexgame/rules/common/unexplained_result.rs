use crate::hexgame::model::Change;
use crate::hexgame::rules::Shift;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "unexplained-result",
    explanation: "Every result needs an attack or a recovery to explain it. One without is raised if it moves a unit, harms \
        an enemy, adds strength or excuses its sender. The game's own defensive fire and recovery are \
        explanations too. A melee or charge moves a unit up to {retreat_hexes} hexes and \
        fire 1, or {rout_hexes} if it routs. A unit \
        moved without explanation sees nothing new until the other side plays on. In a save it is raised if an enemy is harmed \
        more than those in range could do, if fatigue falls faster than rest allows, or if a unit vanishes far from any enemy.",
    rests_on: &[],
    turns_on_enemy_distance: true,
    in_save: InSave::TRACES_ONLY,
    load: load::<UnexplainedResult>,
};

#[derive(Deserialize)]
struct UnexplainedResult {}

impl Check for UnexplainedResult {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if let Deed::Shift(shift) = deed {
            let breach =
                if unit.side == facts.side { own_shift(unit, shift) } else { enemy_shift(unit, shift) };
            return breach?.requires("Is that what the game did?").based_on(Basis::ImpossibleChange).raise();
        }
        let Deed::Result(change) = deed else { return None };
        let Suspicions { moved_to, others, .. } = suspicions(facts, unit, change);
        let moved = moved_to.map(|to| format!("moves it {} to {to}", hexes(unit.at.distance(to))));
        let claims: Vec<_> = moved.into_iter().chain(others).collect();
        if claims.is_empty() {
            return None;
        }
        let breach = Breach::new("has a result that").figure(listed(claims), "changes it").then(".")
            .requires("No attack or recovery explains it. Is that what the game did? Write each attack before its results.");
        Breach { hexes: [unit.at].into_iter().chain(moved_to).collect(), ..breach }.raise()
    }
}

/// The most levels of fatigue that a turn's rest may take off, by day and by night. Both are generous.
const MOST_REST: [u8; 2] = [3, 6];

/// What a save does to one of the sender's units that the game never would.
fn own_shift(unit: &Counter, shift: &Shift) -> Option<Breach> {
    if shift.is_gone {
        return Some(Breach::new("is gone from the save, far from any enemy and from the edge of the map."));
    }
    let (before, now) = shift.recovered?;
    if !unit.arm.fights() || before - now <= MOST_REST[usize::from(shift.may_have_slept)] {
        return None;
    }
    Some(Breach::new(format!("went from fatigue {before} to {now} in one turn.")))
}

/// What a save does to an enemy that none of the sender's units could have done.
fn enemy_shift(unit: &Counter, shift: &Shift) -> Option<Breach> {
    let is_harmed = shift.lost > 0 || shift.tired.is_some() || shift.is_shaken;
    if !is_harmed || shift.may_be_routed {
        return None;
    }
    let loss = || match shift.is_gone {
        true => Breach::new("is gone from the save."),
        false => Breach::new("lost").figure(unit.count(shift.lost), "strength").then(" in this move."),
    };
    if shift.was_in_range {
        let may_have_surrendered = shift.is_gone && shift.was_assailable;
        if unit.arm.weight(shift.lost) <= shift.most_lost
            || may_have_surrendered
            || unit.arm == Arm::Artillery
        {
            return None;
        }
        return Some(
            loss().because(Message::new("That is more than all the units in reach of it could do.")),
        );
    }
    let harm = match shift.tired {
        _ if shift.lost > 0 => loss(),
        _ if shift.was_near_fighting => return None,
        Some((before, now)) => Breach::new("went")
            .figure(format!("from fatigue {before} to {now}"), "up in fatigue")
            .then(" in this move."),
        None => Breach::new("was disordered in this move."),
    };
    Some(harm.because(Message::new("No unit came within range of it.")))
}

/// The parts of a result that nothing explains.
pub struct Suspicions {
    /// It moves the unit, and no attack that was written down explains that.
    pub blinds: bool,
    pub moved_to: Option<Hex>,
    others: Vec<String>,
}

pub fn suspicions(facts: Facts, unit: &Counter, change: &Change) -> Suspicions {
    let (facts, own) = (facts.with_hindsight(), unit.side == facts.side);
    let routed = change.state.unwrap_or(unit.state) == State::Routed;
    // The game tests for rout as a side's turn opens, so last turn's fight may explain one now.
    let fight =
        unit.memory.attacked.filter(|fight| facts.half_turn() - fight.half_turn <= u32::from(own && routed));
    let fight = fight.filter(|fight| fight.felt || !own);
    let firer = if own { under_fire(facts, unit) } else { None };
    // The sender's game may show a firer beyond sure sight.
    let may_be_hit = fight.is_some() || firer.is_some() || facts.sure_range().is_some();

    let moved_to = change.at.filter(|to| *to != unit.at);
    let thrown_back = |to: &Hex| {
        fight.is_some_and(|fight| {
            let unrouted =
                if fight.in_melee { facts.terms.retreat_hexes } else { facts.terms.retreat_hexes.min(1) };
            fight.at.distance(*to) <= if routed { facts.terms.rout_hexes } else { unrouted }
        })
    };
    // It runs once, and more or less straight away from the fire.
    let ran = |to: &Hex| {
        let run = unit.at.distance(*to);
        let is_first = facts.results_so_far(unit).all(|earlier| earlier.at.is_none());
        let away_from =
            |firer: &Counter| firer.at.distance(*to) + 1 >= firer.at.distance(unit.at) + run.max(2);
        routed && is_first && run <= facts.terms.rout_hexes && firer.is_some_and(away_from)
    };
    let blinds = moved_to.is_some_and(|to| !thrown_back(&to));
    let moved_to = moved_to.filter(|to| blinds && !ran(to));

    let mut others = Vec::new();
    if let Some(strength) = change.strength.filter(|strength| *strength > unit.strength) {
        others.push(format!("raises its strength from {} to {strength}", unit.strength));
    }
    if own {
        others.extend(excuses(facts, unit, change, may_be_hit));
    } else if fight.is_none() {
        others.extend(harms(unit, change));
    }
    others.extend(
        (change.captured && !fight.is_some_and(|fight| fight.in_melee)).then(|| "captures it".into()),
    );
    Suspicions { blinds, moved_to, others }
}

/// An enemy whose defensive fire could have reached the unit in this phase.
fn under_fire<'a>(facts: Facts<'a>, unit: &Counter) -> Option<&'a Counter> {
    let journey = facts.journey(unit);
    facts.enemy_within(
        unit.at,
        facts.scenario.longest_range + journey.start.distance(unit.at).max(journey.path.len() as u32),
        |enemy| {
            let range = facts.scenario.parameters.fire_range(enemy);
            range > 0
                && journey
                    .path
                    .iter()
                    .chain([&journey.start, &unit.at])
                    .any(|hex| enemy.at.distance(*hex) <= range)
        },
    )
}

fn excuses(facts: Facts, unit: &Counter, change: &Change, hit: bool) -> impl Iterator<Item = String> {
    let routs = change.state == Some(State::Routed) && unit.state != State::Routed;
    let panic = || facts.friend_within(unit, unit.at, 1, |friend| friend.state == State::Routed).is_some();
    let recovers = change.state.is_some_and(|state| state < unit.state)
        || change.fatigue.is_some_and(|fatigue| fatigue < unit.fatigue)
        || change.ammo.is_some_and(|ammo| ammo < unit.ammo);
    // The game tests for rally and rout once, as the turn opens.
    let mut earlier = facts.results_so_far(unit).filter_map(|earlier| earlier.state);
    let rallies_again =
        change.state.is_some_and(|state| state < unit.state) && earlier.clone().next().is_some();
    let was_routed = facts.as_it_began(unit).is_some_and(|began| began.state == State::Routed);
    let relapses = routs && was_routed && earlier.next().is_some() && facts.journey(unit).path.is_empty();
    claims([
        (rallies_again && facts.phase == Phase::Movement, "rallies it in the phase in which it was shaken"),
        (relapses && hit, "routs it again where it has just rallied"),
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
    let loss = loss.map(|left| format!("costs it {}", unit.count(unit.strength - left)));
    let worse = change.state.filter(|state| *state > unit.state).map(|state| format!("leaves it {state}"));
    loss.into_iter().chain(worse).chain(claims([
        (change.eliminates(), "eliminates it"),
        (change.fatigue.is_some_and(|fatigue| fatigue > unit.fatigue), "tires it"),
        (change.ammo.is_some_and(|ammo| ammo > unit.ammo), "uses up its ammunition"),
        (change.isolated == Some(true) && unit.isolated != Some(true), "calls it isolated"),
    ]))
}

fn claims<const N: usize>(candidates: [(bool, &'static str); N]) -> impl Iterator<Item = String> {
    candidates.into_iter().filter(|(made, _)| *made).map(|(_, claim)| claim.into())
}
