use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "exhausted-not-withdrawn",
    explanation: "A unit that has reached fatigue {fatigue} may not attack, or stay where it can fire on a known \
        enemy or be fired on by one, until it is back to {recovered}.",
    rests_on: &[Assumption::Fatigue],
    turns_on_enemy_distance: true,
    in_save: InSave::SHOWN_ATTACKS,
    load: load::<Exhausted>,
};

#[derive(Deserialize)]
struct Exhausted {
    fatigue: u8,
    recovered: usize,
}

impl Check for Exhausted {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        if !deed.is_attack() || !self.binds(unit) || facts.presses_home(unit, deed, self.fatigue) {
            return None;
        }
        Breach::new(format!("{} at fatigue {}.", deed.attacked(), unit.fatigue)).requires(self.duty()).raise()
    }

    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !self.binds(unit) {
            return None;
        }
        let (enemy, _) = in_the_action(facts, unit, unit.at)?;
        let refuge = facts
            .missed_refuge(unit, &|facts, hex| in_the_action(facts, unit, hex).map_or(0, |(_, gap)| gap))?;
        Breach::new(format!(
            "is at fatigue {} and stays within range, {}",
            unit.fatigue,
            hexes_from(unit.at.distance(enemy.at))
        ))
        .naming(enemy)
        .then(".")
        .requires(self.duty())
        .resting_on(Assumption::Range)
        .refuge(refuge)
        .raise()
    }
}

impl Exhausted {
    /// Whether the unit has reached the fatigue, and has not recovered since.
    fn binds(&self, unit: &Counter) -> bool {
        unit.arm.fights()
            && unit.memory.fatigue_peaks.get(self.recovered).is_some_and(|peak| *peak >= self.fatigue)
    }

    fn duty(&self) -> String {
        format!(
            "A unit that has reached fatigue {} must stay out of the action until it is back to {}.",
            self.fatigue, self.recovered
        )
    }
}

/// Were the unit in `hex`: an enemy that could fire on it or that it could fire on, and how many hexes it must go to
/// be out of range. Of several, it is the one that needs the most.
fn in_the_action<'a>(facts: Facts<'a>, unit: &Counter, hex: Hex) -> Option<(&'a Counter, u32)> {
    let depth = |enemy: &Counter| {
        let enemy_range = if enemy.state == State::Routed { 0 } else { facts.range(enemy) };
        (enemy_range.max(facts.range(unit)) + 1).saturating_sub(enemy.at.distance(hex))
    };
    let near = facts.enemies_near(hex, facts.scenario.longest_range).map(|enemy| (enemy, depth(enemy)));
    near.filter(|(enemy, depth)| *depth > 0 && facts.sees(hex, enemy.at))
        .min_by_key(|(enemy, depth)| (std::cmp::Reverse(*depth), enemy.key))
}
