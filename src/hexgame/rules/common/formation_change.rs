use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "formation-change",
    explanation: "Units turn and change formation in the movement phase, or in defence. A detachment that becomes a \
        formed unit, or a line battalion or regiment that dissolves, escapes the rules for its kind: that is a query. \
 Unlimbered guns may be dragged one hex, and must limber to go further.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: false,
    in_save: InSave::NEEDS_ACTIONS,
    load: load::<FormationChange>,
};

#[derive(Deserialize)]
struct FormationChange {}

impl Check for FormationChange {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let was = match *deed {
            Deed::Move(_) => return marched_unlimbered(facts, unit)?.raise(),
            Deed::Face => unit.formation,
            Deed::Form { was, .. } => was,
            _ => return None,
        };
        if !matches!(facts.phase, Phase::Movement | Phase::DefensiveFire) {
            let message = format!(
                "{} turned or changed formation after its movement phase had ended.",
                facts.name(unit)
            );
            return Flag::breach(message).raise();
        }
        let was = was?;
        let now = unit.formation?;
        let loose = |formation| unit.arm.detachments().contains(&formation);
        let evades = match unit.parent {
            Some(_) => loose(was) && !loose(now),
            None => !loose(was) && loose(now) && !unit.is_light_or_guard(),
        };
        if !evades {
            return None;
        }
        Flag::query(format!(
            "{} changed from {was} to {now}, which changes the rules that bind it. Did the game allow that?",
            facts.name(unit)
        ))
        .advise("Use detach and rejoin to send out and recall skirmishers or squadrons.")
        .raise()
    }
}

fn marched_unlimbered(facts: Facts, unit: &Counter) -> Option<Flag> {
    let steps = facts.journey(unit).path.len() as u32;
    (unit.is_in(Formation::Unlimbered) && unit.on_map() && steps > 1).then(|| {
        Flag::breach(format!(
            "{} marched {} unlimbered. Guns may be dragged one hex.",
            facts.name(unit),
            hexes(steps)
        ))
        .measured(steps, 1)
        .resting_on(Assumption::Arm)
        .advise("It had to limber first.")
    })
}
