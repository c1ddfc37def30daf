use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "disordered-melee",
    explanation: "A disordered unit may not attack in melee, unless the target hex is covered, or it is isolated, \
        or it is cavalry that charged or was disordered by fire this turn. An attack from cover into the open is a \
        query, and so is one by an isolated unit away from its own lines.",
    rests_on: &[Assumption::State, Assumption::Map],
    turns_on_enemy_distance: false,
    in_save: InSave::WON_MELEES,
    load: load::<DisorderedMelee>,
};

#[derive(Deserialize)]
struct DisorderedMelee {}

impl Check for DisorderedMelee {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Melee { target } = *deed else { return None };
        if unit.state != State::Disordered || !unit.arm.fights() || facts.covered(target) {
            return None;
        }
        let was_just_shaken = unit.memory.shaken_by_fire == Some(facts.half_turn());
        if unit.arm == Arm::Cavalry && (facts.has_made(unit, Attack::Charge) || was_just_shaken) {
            return None;
        }
        let attack = format!("is disordered and {}", deed.attacked());
        if facts.isolated(unit) {
            let (_, before) = facts.own_lines(unit, unit.at)?;
            let (_, after) = facts.own_lines(unit, target)?;
            if after <= before {
                return None;
            }
            return Breach::query(format!(
                "{attack}. It is isolated, and stands {} from its lines, and the target is {after}.",
                hexes(before)
            ))
            .requires("An isolated unit may fight its way back. Was this a breakout?")
            .measured(after, before)
            .raise();
        }
        if facts.covered(unit.at) {
            return Breach::query(format!("{attack}, from {} into the open.", facts.terrain(unit.at)))
                .requires(
                    "Disordered units may assault only in covered terrain. Does this attack count as that?",
                )
                .raise();
        }
        Breach::new(format!("{attack}, in the open."))
            .requires("A disordered unit may assault only into covered terrain. It may fire instead.")
            .raise()
    }
}
