use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "target-priority",
    explanation: "Fire goes at the nearest or most threatening enemy. It is raised when a nearer battalion or \
        regiment that faces the firer within {threat_hexes} hexes was passed over, or when guns fire on \
        skirmishers or guns beyond short range with a formed target on offer.",
    rests_on: &[Assumption::Formation, Assumption::Facing],
    turns_on_enemy_distance: true,
    in_save: InSave::SOLE_FIRERS,
    load: load::<TargetPriority>,
};

#[derive(Deserialize)]
struct TargetPriority {
    threat_hexes: u32,
}

impl Check for TargetPriority {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Fire { target } = *deed else { return None };
        if !unit.arm.fights() || facts.was_halted(unit) {
            return None;
        }
        let distance = unit.at.distance(target);
        let is_good_target = |enemy: &Counter| {
            facts.terms.is_formed(enemy)
                && enemy.arm != Arm::Artillery
                && enemy.state != State::Routed
                && facts.could_fire_on(unit, enemy.at)
        };
        let threatens = |enemy: &Counter| {
            enemy.at.distance(unit.at) < distance
                && enemy.at.has_in_front_arc(enemy.facing, unit.at)
                && is_good_target(enemy)
        };
        let shot = format!("{} at {}", deed.attacked(), hexes(distance));
        if let Some(enemy) = facts.enemy_within(unit.at, self.threat_hexes, threatens) {
            return Breach::new(format!("{shot}, passing over"))
                .naming(enemy)
                .then(format!(", which faces it at {}.", enemy.at.distance(unit.at)))
                .requires(
                    "Fire goes at the nearest or most threatening enemy. Was the target the greater threat?",
                )
                .raise();
        }
        let defenders = facts.defenders(target);
        let is_minor_target =
            !defenders.is_empty() && defenders.iter().all(|enemy| enemy.is_guns_or_skirmishers());
        if unit.arm != Arm::Artillery || !is_minor_target || distance <= facts.short_range(unit) {
            return None;
        }
        let unmasked =
            |enemy: &Counter| facts.in_line_of_fire(unit, enemy.at, |other| other.arm.fights()).is_none();
        let enemy = facts
            .enemy_within(unit.at, facts.range(unit), |enemy| is_good_target(enemy) && unmasked(enemy))?;
        Breach::new(format!("{shot}, at guns or skirmishers beyond short range, when"))
            .naming(enemy)
            .then(" was on offer.")
            .requires("Guns fire on a formed target where they can. Was there a reason?")
            .raise()
    }
}
