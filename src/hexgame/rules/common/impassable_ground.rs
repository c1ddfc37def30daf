use crate::hexgame::model::Step;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "impassable-ground",
    explanation: "A unit may not enter terrain or cross a hexside that is barred to its arm, unless a road, bridge, \
        ford or gate opens the way.",
    rests_on: &[Assumption::Movement, Assumption::Arm],
    turns_on_enemy_distance: false,
    in_save: InSave::ENDS_ONLY,
    load: load::<ImpassableGround>,
};

#[derive(Deserialize)]
struct ImpassableGround {}

impl Check for ImpassableGround {
    fn on_deed(&self, _: Facts, _: &Counter, deed: &Deed) -> Option<Verdict> {
        let (hex, step) = deed.march()?.barred?;
        let obstacle = match step {
            Step::BarredBy(terrain) => format!("entered the {terrain} hex at"),
            Step::BarredAt(edge) => format!("crossed a {} to reach", edge.to_string().replace('_', " ")),
            Step::Costs(_) => return None,
        };
        Breach::new(format!("{obstacle} {hex}, which is barred to it.")).at(hex).raise()
    }
}
