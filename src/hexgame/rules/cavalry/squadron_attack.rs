use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "squadron-attack",
    explanation: "A squadron may not fire, charge or attack in melee. Piquets, and regiments of under \
        {squadron_below} men, count as squadrons, unless they began their charge with more. So does a regiment \
        with over half its men detached.",
    rests_on: &[Assumption::Formation, Assumption::Strength],
    turns_on_enemy_distance: false,
    in_save: InSave::SHOWN_ATTACKS,
    load: load::<SquadronAttack>,
};

#[derive(Deserialize)]
struct SquadronAttack {}

impl Check for SquadronAttack {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if !deed.is_attack() {
            return None;
        }
        if facts.terms.is_regiment(unit) {
            return mostly_detached(facts, unit, deed)?.raise();
        }
        // A regiment that fire cut down in its charge must still be allowed to press home.
        if !facts.terms.is_squadron(unit)
            || facts.fights(unit, Attack::Charge).any(|charge| charge.as_regiment)
        {
            return None;
        }
        let limit = facts.terms.squadron_below;
        if !unit.is_in(Formation::Mounted) {
            return Breach::new(format!("{}. It is a squadron.", deed.attacked()))
                .requires("Squadrons may scout but not attack.")
                .raise();
        }
        Breach::new(format!("{} with {}.", deed.attacked(), unit.arm.count(unit.strength)))
            .requires(format!(
                "A regiment of under {limit} counts as a squadron, and squadrons may not attack."
            ))
            .measured(unit.strength, limit)
            .raise()
    }
}

fn mostly_detached(facts: Facts, unit: &Counter, deed: &Deed) -> Option<Breach> {
    let detached = strength(&facts.detachments_of(&unit.id));
    // What it lost in this file was still with it as it set out.
    let kept = facts.strength_before_losses(unit);
    if detached <= kept {
        return None;
    }
    let breach =
        Breach::new(format!("{} with {detached} of its {} men detached.", deed.attacked(), detached + kept))
            .requires(
                "With over half its men away a regiment counts as a squadron, and squadrons may not attack.",
            )
            .measured(detached, (detached + kept) / 2)
            .resting_on(Assumption::Parent);
    Some(breach)
}
