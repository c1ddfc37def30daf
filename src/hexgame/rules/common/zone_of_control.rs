use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "zone-of-control",
    explanation: "Entering a known enemy's zone of control ends a move, if the scenario says so. A unit ordered into \
        a hex that known enemy troops hold stops short of it; only a charge can overrun guns or skirmishers.",
    rests_on: &[],
    turns_on_enemy_distance: true,
    in_save: InSave::NEEDS_PATHS,
    load: load::<ZoneOfControl>,
};

#[derive(Deserialize)]
struct ZoneOfControl {}

impl Check for ZoneOfControl {
    fn on_deed(&self, facts: Facts, _: &Counter, deed: &Deed) -> Option<Verdict> {
        let march = deed.march()?;
        if let Some(enemy) = march.blocked_by.map(|key| facts.unit(key)) {
            return Breach::new(format!("was ordered into {}, and stopped short because", enemy.at))
                .naming(enemy)
                .then(" holds it.")
                .requires("Taking a hex needs a melee, and a result for the advance.")
                .raise();
        }
        let (hex, enemy) = march.through_zone.map(|(hex, key)| (hex, facts.unit(key)))?;
        Breach::new("entered the zone of control of")
            .naming(enemy)
            .then(format!(" at {hex} and moved on. Its move had to end there."))
            .at(hex)
            .resting_on(Assumption::Movement)
            .raise()
    }
}
