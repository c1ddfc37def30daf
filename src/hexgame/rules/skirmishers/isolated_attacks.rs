use super::tether::Tether;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "isolated-skirmisher-attacks",
    explanation: "Skirmishers that are isolated or beyond their tether may not attack, except by defensive fire at a \
        unit that threatens them: one within {threat_hexes} hexes or its own range. Any other attack from \
        behind the enemy's line is a query.",
    rests_on: &[Assumption::Formation, Assumption::Isolated],
    turns_on_enemy_distance: true,
    in_save: InSave::SHOWN_ATTACKS,
    load: load::<IsolatedAttacks>,
};

#[derive(Deserialize)]
struct IsolatedAttacks {
    threat_hexes: u32,
}

impl Check for IsolatedAttacks {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if !unit.is_skirmishers() || !deed.is_attack() {
            return None;
        }
        let threatens =
            |enemy: &&Counter| enemy.at.distance(unit.at) <= self.threat_hexes.max(facts.range(enemy));
        if facts.phase == Phase::DefensiveFire && facts.defenders(deed.target()?).iter().any(threatens) {
            return None;
        }
        let attack = deed.attacked();
        let duty = "Such skirmishers may only fire in their own defence.";
        if !facts.was_halted(unit)
            && Tether::of(facts, unit).is_some_and(|tether| tether.gap(facts, unit.at) > 0)
        {
            return Breach::new(format!("{attack} from beyond its tether."))
                .requires(duty)
                .resting_on(Assumption::Parent)
                .raise();
        }
        if facts.isolated(unit) {
            return Breach::new(format!("{attack} while isolated.")).requires(duty).raise();
        }
        let formed = |other: &Counter| facts.terms.is_formed(other);
        let enemy = facts.nearest_enemy(unit.at, formed)?;
        let (friend, own) = facts.nearest_formed_friend(unit, unit.at)?;
        let at_its_back = enemy.at.has_in_front_arc(enemy.facing.opposite(), unit.at);
        let is_enemy_between = enemy.at.distance(unit.at) < own && enemy.at.distance(friend.at) < own;
        if !at_its_back || !is_enemy_between {
            return None;
        }
        Breach::query(format!("{attack} from behind"))
            .naming(enemy)
            .then(format!(", {} from its own formed troops.", hexes(own)))
            .requires("Skirmishers may not attack from behind the enemy's line. Are these behind it?")
            .raise()
    }
}
