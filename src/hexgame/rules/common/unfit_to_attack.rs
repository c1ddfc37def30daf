use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "unfit-to-attack",
    explanation: "Only a unit that is fit for an attack may make it. Routed units and wagons do not \
        attack. Only cavalry charges, and guns do not assault. Leaders, limbered guns and units out of \
        ammunition do not fire, and no unit fires twice in a phase.",
    rests_on: &[Assumption::State, Assumption::Formation, Assumption::Ammo, Assumption::Arm],
    turns_on_enemy_distance: false,
    in_save: InSave::NEEDS_ATTACKS,
    load: load::<UnfitToAttack>,
};

#[derive(Deserialize)]
struct UnfitToAttack {}

impl Check for UnfitToAttack {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let hindrance = match (deed.attack()?, unit.arm) {
            _ if unit.state == State::Routed => "it is routed",
            (_, Arm::Wagon) => "wagons cannot fight",
            (Attack::Charge, Arm::Infantry | Arm::Artillery) => "only cavalry can charge",
            (Attack::Melee, Arm::Artillery) => "guns cannot assault",
            (Attack::Fire, Arm::Leader) => "leaders cannot fire",
            (Attack::Fire, _) if unit.is_in(Formation::Limbered) => "it is limbered",
            (Attack::Fire, _) if unit.ammo == Ammo::Out => "it is out of ammunition",
            (Attack::Fire, _) if facts.fights(unit, Attack::Fire).count() > 1 => {
                "it had already fired in this phase"
            }
            _ => return None,
        };
        Breach::new(format!("{}, but {hindrance}.", deed.attacked())).raise()
    }
}
