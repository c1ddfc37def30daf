use crate::hexgame::rules::Shift;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "night-combat",
    explanation: "No unit may fire, charge or attack in melee in a night turn. That includes defensive fire that a \
        player orders, but not what the game does by itself. In a save, the enemy's losses show it.",
    rests_on: &[Assumption::Clock],
    turns_on_enemy_distance: false,
    in_save: InSave::TRACES_ONLY,
    load: load::<NightCombat>,
};

#[derive(Deserialize)]
struct NightCombat {}

impl Check for NightCombat {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if facts.light != Light::Night {
            return None;
        }
        if let Deed::Shift(shift) = deed {
            return losses(facts, unit, shift)?.raise();
        }
        // Fire in a save is found by the losses that show it.
        if deed.attack()? == Attack::Fire && facts.is_save() {
            return None;
        }
        Breach::new(format!("{} at {}.", deed.attacked(), facts.hour())).requires(no_fighting(facts)).raise()
    }
}

fn no_fighting(facts: Facts) -> String {
    let until = facts.first_light().map(|dawn| format!(", which lasts until {}", dawn.format("%H:%M")));
    format!("No fighting of any kind is allowed at night{}.", until.unwrap_or_default())
}

/// For an enemy that a save shows to have lost strength. A melee that is proved has its own finding.
fn losses(facts: Facts, enemy: &Counter, shift: &Shift) -> Option<Breach> {
    if shift.lost == 0 || shift.is_melee_proved || !shift.was_in_range {
        return None;
    }
    let mut loss = Breach::new("lost")
        .figure(enemy.count(shift.lost), "strength")
        .then(format!(" in the turn of {}.", facts.hour()));
    if let Some(firer) = shift.sole_firer {
        loss = loss
            .because(Message::new("No unit but").naming(facts.unit(firer)).then(" could have caused that."));
    }
    let question = match facts.phase {
        Phase::Movement | Phase::DefensiveFire => "Did the game fire by itself?",
        _ if shift.may_be_routed => "Was it attacked, or did it lose them in a rout?",
        _ => return Some(loss.requires(no_fighting(facts)).based_on(Basis::PositionBefore)),
    };
    Some(loss.at_most(Level::Query).requires(format!("{} {question}", no_fighting(facts))))
}
