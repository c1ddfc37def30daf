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
        deed.attack()?;
        if facts.terms.is_regiment(unit) {
            return mostly_detached(facts, unit, deed)?.raise();
        }
        // A regiment that fire cut down in its charge must still be allowed to press home.
        if !facts.terms.is_squadron(unit)
            || facts.fights(unit, Attack::Charge).any(|charge| charge.as_regiment)
        {
            return None;
        }
        let attack = format!("{} {}", facts.name(unit), deed.attacked());
        let limit = facts.terms.squadron_below;
        if !unit.is_in(Formation::Mounted) {
            return Flag::breach(format!(
                "{attack}. It is a squadron, and squadrons may scout but not attack."
            ))
            .raise();
        }
        Flag::breach(format!(
            "{attack} with {}. A regiment of under {limit} counts as a squadron, and squadrons may not attack.",
            unit.arm.count(unit.strength),
        ))
        .measured(unit.strength, limit)
        .raise()
    }
}

fn mostly_detached(facts: Facts, unit: &Counter, deed: &Deed) -> Option<Flag> {
    let detached = strength(&facts.detachments_of(&unit.id));
    // What it lost in this file was still with it as it set out.
    let kept = facts.strength_before_losses(unit);
    (detached > kept).then(|| {
        Flag::breach(format!(
            "{} {} with {detached} of its {} men detached. With over half away it counts as a squadron, and squadrons may not attack.",
            facts.name(unit), deed.attacked(), detached + kept))
        .measured(detached, (detached + kept) / 2)
        .resting_on(Assumption::Parent)
    })
}
