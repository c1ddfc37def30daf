use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "infantry-cuts-off-cavalry",
    explanation: "A battalion that could stand elsewhere may not close an enemy regiment's last way back, the last \
        open hex to its rear or flanks, with its own hex or its zone of control.",
    rests_on: &[Assumption::Formation, Assumption::Facing],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<CutsOffCavalry>,
};

#[derive(Deserialize)]
struct CutsOffCavalry {}

impl Check for CutsOffCavalry {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_battalion() {
            return None;
        }
        let enemy = trapped(facts, unit)?;
        let gap = |facts: Facts, hex| if trapped(facts, &unit.standing_at(hex)).is_some() { 1 } else { 0 };
        let refuge = facts.missed_refuge(unit, &gap)?;
        Breach::new("closes the last way back for")
            .naming(enemy)
            .then(".")
            .requires("Infantry may not cut off cavalry while it has another move open.")
            .refuge(refuge)
            .raise()
    }
}

/// An enemy regiment whose last way back the unit closes.
fn trapped<'a>(facts: Facts<'a>, unit: &Counter) -> Option<&'a Counter> {
    facts.enemy_within(unit.at, 2, |enemy| {
        facts.terms.is_regiment(enemy) && facts.closes_last_way(unit, enemy, &enemy.facing.behind())
    })
}
