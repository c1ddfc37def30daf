use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "enemy-moved",
    explanation: "A save may not show an enemy unit in another hex unless the sender's troops were near enough to drive \
                  it there, and then by at most {rout_hexes} hexes. It is a query if the unit may have routed, or if the \
                  position before was typed, or saved before its move was over. It is a note if that position \
                  was judged from one file while another was passed on.",
    rests_on: &[],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<EnemyMoved>,
};

#[derive(Deserialize)]
struct EnemyMoved {}

impl Check for EnemyMoved {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Shift(shift) = deed else { return None };
        let to = shift.moved_to.filter(|_| !(shift.may_be_replaced && facts.was_in_range(shift)))?;
        let distance = unit.at.distance(to);
        let limit = facts.terms.rout_hexes;
        let moved = format!(
            "The save moves {} {} from {} to {to} in its enemy's move",
            facts.name(unit),
            hexes(distance),
            unit.at
        );
        let flag = match (facts.was_assailable(shift) || shift.may_be_routed, distance > limit) {
            (true, false) => return None,
            (true, true) => {
                let far = shift
                    .contradicts(format!("{moved}, and a rout runs {limit}. Is that what the game did?"));
                Flag { doubtful: true, ..far }.measured(distance, limit)
            }
            (false, _) => shift.contradicts(format!("{moved}, with no fighting near it.")),
        };
        flag.at(unit.at).at(to).raise()
    }
}
