use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "early-arrival",
    explanation: "A save may not show a reinforcement on the map before the turn in which it is due.",
    rests_on: &[Assumption::Clock],
    turns_on_enemy_distance: false,
    in_save: InSave::Judged,
    load: load::<EarlyArrival>,
};

#[derive(Deserialize)]
struct EarlyArrival {}

impl Check for EarlyArrival {
    fn on_deed(&self, facts: Facts, _: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Shift(shift) = deed else { return None };
        let due = shift.not_due_until?.format("%H:%M on %-d %B");
        Breach::new(format!("is on the map at {}, and is not due until {due}.", facts.hour())).raise()
    }
}
