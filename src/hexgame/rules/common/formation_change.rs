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
            return Breach::new("turned or changed formation after its movement phase had ended.").raise();
        }
        let was = was?;
        let now = unit.formation?;
        let is_loose = |formation| unit.arm.detachments().contains(&formation);
        let evades_its_rules = if unit.parent.is_some() {
            is_loose(was) && !is_loose(now)
        } else {
            !is_loose(was) && is_loose(now) && !unit.is_light_or_guard()
        };
        if !evades_its_rules {
            return None;
        }
        Breach::query(format!("changed from {was} to {now}, which changes the rules that bind it."))
            .requires(
                "Did the game allow that? Use detach and rejoin to send out and recall skirmishers or \
                 squadrons.",
            )
            .raise()
    }
}

fn marched_unlimbered(facts: Facts, unit: &Counter) -> Option<Breach> {
    let steps = facts.journey(unit).path.len() as u32;
    if !unit.is_in(Formation::Unlimbered) || !unit.on_map() || steps <= 1 {
        return None;
    }
    let breach = Breach::new(format!("marched {} unlimbered.", hexes(steps)))
        .requires("Guns may be dragged one hex, and must limber to go further.")
        .measured(steps, 1)
        .resting_on(Assumption::Arm);
    Some(breach)
}
