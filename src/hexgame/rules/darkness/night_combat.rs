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
        deed.attack().filter(|attack| *attack != Attack::Fire || !facts.is_save())?;
        Flag::breach(format!(
            "{} {} at {}, and night lasts until {}. No fighting of any kind is allowed at night.",
            facts.name(unit),
            deed.attacked(),
            facts.hour(),
            facts.scenario.clock.first_light.format("%H:%M"),
        ))
        .raise()
    }

    fn is_plain_to_see(&self) -> bool {
        true
    }
}

fn losses(facts: Facts, enemy: &Counter, shift: &Shift) -> Option<Flag> {
    if shift.lost == 0 || shift.is_melee_proved || !facts.was_in_range(shift) {
        return None;
    }
    let lost = enemy.arm.count(shift.lost);
    let dawn = facts.scenario.clock.first_light.format("%H:%M");
    let message = format!(
        "{} at {} lost {lost} in the turn of {}, and night lasts until {dawn}.",
        facts.name(enemy),
        enemy.at,
        facts.hour()
    );
    let mut flag = match facts.phase {
        Phase::Movement | Phase::DefensiveFire => {
            Flag::query(format!("{message} Did the game fire by itself?"))
        }
        _ if shift.may_be_routed => {
            Flag::query(format!("{message} Was it attacked, or did it lose them in a rout?"))
        }
        _ => shift.proves(format!("{message} No fighting of any kind is allowed at night.")),
    };
    // That no other unit could have fired would tell the opponent where the hidden ones are not.
    if let Some(firer) = shift.sole_firer.filter(|_| !facts.is_witnessed()).map(|key| facts.unit(key)) {
        flag.message += &format!(" No unit but {} could have caused that.", facts.name(firer));
        flag = flag.citing(firer);
    }
    Some(flag)
}
