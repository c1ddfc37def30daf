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
    /// Why an isolated unit must surrender, in words that follow "is isolated and".
    fn plight(&self, facts: Facts, unit: &Counter) -> Option<&'static str> {
        if !unit.arm.fights() || unit.isolated == Some(false) {
            return None;
        }
        // A unit that is cut off only by a river, with no enemy near, has nobody to surrender to.
        let is_beset =
            || unit.isolated == Some(true) || facts.enemies_near(unit.at, self.enemy_within).next().is_some();
        let is_spent = unit.state == State::Disordered && unit.fatigue >= self.fatigue;
        let plight = if unit.state == State::Routed {
            "routed"
        } else if unit.ammo == Ammo::Out {
            "out of ammunition"
        } else if is_spent && self.is_outnumbered(facts, unit) {
            "outnumbered, disordered and exhausted"
        } else if unit.is_skirmishers() && is_beset() && facts.cut_off(unit) {
            "has no way out"
        } else {
            return None;
        };
        if is_beset() && facts.isolated(unit) { Some(plight) } else { None }
    }

    fn is_outnumbered(&self, facts: Facts, unit: &Counter) -> bool {
        let enemies = facts.enemies_near(unit.at, self.outnumbered_within);
        let against: u32 = enemies.map(|enemy| enemy.arm.weight(facts.strength(enemy))).sum();
        let friends = facts.own_units_near(unit.at, self.outnumbered_within);
        against > friends.iter().map(|friend| friend.weight()).sum()
    }
}
