use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "surrender-due",
    explanation: "An isolated unit must break out or surrender by the end of its next turn if it is skirmishers with \
        no way out, or routed, or out of ammunition, or at once outnumbered within {outnumbered_within} \
        hexes, disordered and at fatigue {fatigue} or more. A note warns of it first. \
        With no known enemy within {enemy_within} hexes, only a unit that the game calls isolated is due.",
    rests_on: &[
        Assumption::State,
        Assumption::Ammo,
        Assumption::Fatigue,
        Assumption::Isolated,
        Assumption::Map,
        Assumption::Movement,
    ],
    turns_on_enemy_distance: true,
    in_save: InSave::NEEDS_MARKS,
    load: load::<SurrenderDue>,
};

#[derive(Deserialize)]
struct SurrenderDue {
    fatigue: u8,
    enemy_within: u32,
    outnumbered_within: u32,
}

impl Check for SurrenderDue {
    fn after_melee(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let plight = self.plight(facts, unit)?;
        if facts.mark(unit, RULE.id).is_none() {
            return Breach::new(format!("is isolated and {plight}."))
                .at_most(Level::Note)
                .requires("It must break out or surrender by the end of its next turn.")
                .raise();
        }
        Breach::new(format!("is still isolated and {plight}, a turn after it was warned."))
            .requires("It had to break out or surrender. The action for that is \"surrender\".")
            .raise()
    }

    fn remember(&self, facts: Facts, unit: &Counter) -> Option<u32> {
        self.plight(facts, unit).map(|_| facts.half_turn())
    }
}

impl SurrenderDue {
    fn plight(&self, facts: Facts, unit: &Counter) -> Option<&'static str> {
        let outnumbered = || {
            let enemy: u32 = facts
                .enemies_near(unit.at, self.outnumbered_within)
                .map(|enemy| enemy.arm.weight(facts.strength(enemy)))
                .sum();
            enemy
                > facts
                    .own_units_near(unit.at, self.outnumbered_within)
                    .iter()
                    .map(|friend| friend.weight())
                    .sum()
        };
        // A river alone takes no prisoners.
        let beset =
            || unit.isolated == Some(true) || facts.enemies_near(unit.at, self.enemy_within).next().is_some();
        let plight = match unit.state {
            _ if !unit.arm.fights() || unit.isolated == Some(false) => return None,
            State::Routed => "routed",
            _ if unit.ammo == Ammo::Out => "out of ammunition",
            State::Disordered if unit.fatigue >= self.fatigue && outnumbered() => {
                "outnumbered, disordered and exhausted"
            }
            _ if unit.is_skirmishers() && beset() && facts.cut_off(unit) => "has no way out",
            _ => return None,
        };
        (beset() && facts.isolated(unit)).then_some(plight)
    }
}
