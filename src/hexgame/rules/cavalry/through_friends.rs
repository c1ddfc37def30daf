use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "charge-through-friends",
    explanation: "A charge may not pass through a hex that holds a friendly unit at that moment. A lone leader there \
        is a query.",
    rests_on: &[],
    turns_on_enemy_distance: false,
    in_save: InSave::NEEDS_CHARGES,
    load: load::<ThroughFriends>,
};

#[derive(Deserialize)]
struct ThroughFriends {}

impl Check for ThroughFriends {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Charge { march, .. } = deed else { return None };
        let (_end, passed) = march.path.split_last()?;
        let friends: Vec<_> = passed
            .iter()
            .flat_map(|hex| facts.stack(*hex))
            .filter(|friend| friend.key != unit.key && !facts.was_halted(friend))
            .collect();
        let friend = friends.iter().find(|friend| friend.arm != Arm::Leader).or(friends.first())?;
        let charge = Breach::new("charged through").naming(friend).then(format!(" at {}.", friend.at));
        let breach = match friend.arm {
            Arm::Leader => {
                charge.at_most(Level::Query).requires("Does a lone leader stand in the way of a charge?")
            }
            _ => charge
                .requires("Friendly units are an obstacle to a charge.")
                .advise("It could go round, or cavalry in the way could charge first."),
        };
        breach.at(friend.at).raise()
    }
}
