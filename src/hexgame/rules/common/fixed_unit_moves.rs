use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "fixed-unit-moves",
    explanation: "A fixed unit may not move until it is released or attacked. Some titles also release a unit when \
        the enemy comes near, so with one within {alarm_hexes} hexes it is a query.",
    rests_on: &[Assumption::Fixed],
    turns_on_enemy_distance: true,
    in_save: InSave::Compared,
    load: load::<FixedUnitMoves>,
};

#[derive(Deserialize)]
struct FixedUnitMoves {
    alarm_hexes: u32,
}

impl Check for FixedUnitMoves {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let march = deed.march()?;
        if !march.was_fixed || march.path.is_empty() {
            return None;
        }
        let moved = format!("is fixed, and moved from {} before its release", march.from);
        let is_released_in_save = march.leap.is_some_and(|leap| !leap.is_still_fixed);
        let may_have_unseen_enemy_near =
            march.leap.is_none() && facts.sure_range().is_some_and(|range| range < self.alarm_hexes);
        let mut breach = if let Some(enemy) = facts.enemy_within(march.from, self.alarm_hexes, |_| true) {
            Breach::query(format!("{moved}, with")).naming(enemy).then(" near. Did the game release it?")
        } else if is_released_in_save {
            Breach::query(format!(
                "{moved}, though the save no longer calls it fixed. Did the game release it?"
            ))
        } else if may_have_unseen_enemy_near {
            Breach::query(format!("{moved}. Did the game release it, for an enemy who came near?"))
        } else {
            Breach::new(format!("{moved}."))
        };
        if let Some(time) = facts.scenario.release_of(unit) {
            breach = breach
                .resting_on(Assumption::Clock)
                .advise(format!("Its release is due at {}.", time.format("%H:%M on %-d %B")));
        }
        breach.at(march.from).raise()
    }
}
