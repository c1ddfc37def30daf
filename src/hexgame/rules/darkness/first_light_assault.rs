use crate::hexgame::rules::Shift;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "first-light-assault",
    explanation: "No unit may charge or attack in melee in a turn that starts in the hour of first light. Fire and \
        movement are free. In a save, a unit that stands in the hex of an enemy who was driven out with losses has \
        attacked. Any other retreat by formed troops is a query.",
    rests_on: &[Assumption::Clock],
    turns_on_enemy_distance: false,
    in_save: InSave::TRACES_ONLY,
    load: load::<FirstLightAssault>,
};

#[derive(Deserialize)]
struct FirstLightAssault {}

impl Check for FirstLightAssault {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if facts.light != Light::FirstLight {
            return None;
        }
        if let Deed::Shift(shift) = deed {
            return driven_back(facts, unit, shift)?.raise();
        }
        if !matches!(deed, Deed::Charge { .. } | Deed::Melee { .. }) {
            return None;
        }
        Breach::new(format!("{} at {}.", deed.attacked(), facts.hour()))
            .requires(
                "No charge or melee is allowed in the hour of first light. Moving and firing are allowed.",
            )
            .raise()
    }
}

/// For an enemy that a save shows in another hex, where no melee has been deduced to account for it.
fn driven_back(facts: Facts, enemy: &Counter, shift: &Shift) -> Option<Breach> {
    let to = shift.moved_to?;
    if !shift.was_assailable || shift.may_be_routed || shift.is_melee_deduced {
        return None;
    }
    // Formed troops may push skirmishers aside as they move, and leaders go where the game puts them.
    if !facts.terms.is_formed(enemy) && !facts.terms.is_squadron(enemy) {
        return None;
    }
    let breach = Breach::query("was driven to")
        .place(to)
        .then(format!(" at {}, in the hour of first light.", facts.hour()))
        .requires("No charge or melee is allowed in that hour. Was there one?");
    Some(breach.at(enemy.at).at(to))
}
