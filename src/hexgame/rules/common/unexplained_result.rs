use super::suspicions::{Suspicions, suspicions};
use crate::hexgame::rules::Shift;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "unexplained-result",
    explanation: "Every result needs an attack or a recovery to explain it. One without is raised if it \
        moves a unit, harms an enemy, adds strength or excuses its sender. The game's own defensive fire \
        and recovery are explanations too. A melee or charge moves a unit up to {retreat_hexes} hexes and \
        fire 1, or {rout_hexes} if it routs. A unit moved without explanation sees nothing new until the \
        other side plays on. In a save it is raised if an enemy is harmed more than those in range could \
        do, if fatigue falls faster than rest allows, or if a unit vanishes far from any enemy.",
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
        let Suspicions { moved_to, others: mut claims, .. } = suspicions(facts, unit, change);
        if let Some(to) = moved_to {
            claims.insert(0, format!("moves it {} to {to}", hexes(unit.at.distance(to))));
        }
        if claims.is_empty() {
            return None;
        }
        let mut breach = Breach::new("has a result that")
            .figure(listed(claims), "changes it")
            .then(".")
            .requires(
                "No attack or recovery explains it. Is that what the game did? \
                 Write each attack before its results.",
            )
            .at(unit.at);
        breach.hexes.extend(moved_to);
        breach.raise()
    }
}

/// The most levels of fatigue that a turn's rest may take off. Both are generous.
const MOST_REST_BY_DAY: u8 = 3;
const MOST_REST_AT_NIGHT: u8 = 6;

/// What a save does to one of the sender's units that the game never would.
fn own_shift(unit: &Counter, shift: &Shift) -> Option<Breach> {
    if shift.is_gone {
        return Some(Breach::new("is gone from the save, far from any enemy and from the edge of the map."));
    }
    let (before, now) = shift.recovered?;
    let most_rest = if shift.may_have_slept { MOST_REST_AT_NIGHT } else { MOST_REST_BY_DAY };
    if !unit.arm.fights() || before - now <= most_rest {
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
    let loss = || {
        if shift.is_gone {
            Breach::new("is gone from the save.")
        } else {
            Breach::new("lost").figure(unit.count(shift.lost), "strength").then(" in this move.")
        }
    };
    if shift.was_in_range {
        let is_possible_loss = unit.arm == Arm::Artillery || unit.arm.weight(shift.lost) <= shift.most_lost;
        let may_have_surrendered = shift.is_gone && shift.was_assailable;
        if is_possible_loss || may_have_surrendered {
            return None;
        }
        return Some(
            loss().because(Message::new("That is more than all the units in reach of it could do.")),
        );
    }
    let harm = if shift.lost > 0 {
        loss()
    } else if shift.was_near_fighting {
        return None;
    } else if let Some((before, now)) = shift.tired {
        Breach::new("went")
            .figure(format!("from fatigue {before} to {now}"), "up in fatigue")
            .then(" in this move.")
    } else {
        Breach::new("was disordered in this move.")
    };
    Some(harm.because(Message::new("No unit came within range of it.")))
}
