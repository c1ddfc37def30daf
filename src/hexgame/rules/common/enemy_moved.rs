use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "enemy-moved",
    explanation: "A player may move the other side's units only by driving them off with his own, and by at most \
                  {rout_hexes} hexes. It is a query if the unit may have routed, or if the \
                  position before was typed, or saved before its move was over. It is a note if that position \
                  was judged from one file while another was passed on.",
    rests_on: &[],
    turns_on_enemy_distance: true,
    in_save: InSave::Compared,
    load: load::<EnemyMoved>,
};

#[derive(Deserialize)]
struct EnemyMoved {}

impl Check for EnemyMoved {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Shift(shift) = deed else { return None };
        let to = shift.moved_to?;
        if shift.may_be_replaced && shift.was_in_range {
            return None;
        }
        let distance = unit.at.distance(to);
        let limit = facts.terms.rout_hexes;
        let moved = Breach::new("was moved to").place(to).then(" in this move.");
        let may_be_driven_off = shift.was_assailable || shift.may_be_routed;
        let breach = if !may_be_driven_off {
            moved.because(Message::new("There was no fighting near it."))
        } else if distance > limit {
            moved
                .at_most(Level::Query)
                .requires(format!("A rout runs at most {}. Is that what the game did?", hexes(limit)))
                .measured(distance, limit)
        } else {
            return None;
        };
        breach.based_on(Basis::ImpossibleChange).at(unit.at).at(to).raise()
    }
}
