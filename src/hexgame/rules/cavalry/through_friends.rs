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
        let passed = march.path.split_last()?.1.iter();
        let friends: Vec<_> = passed
            .flat_map(|hex| facts.stack(*hex))
            .filter(|friend| friend.key != unit.key && !facts.was_halted(friend))
            .collect();
        let friend = friends.iter().find(|friend| friend.arm != Arm::Leader).or(friends.first())?;
        let charge = format!("{} charged through {} at {}", facts.name(unit), facts.name(friend), friend.at);
        let flag = match friend.arm {
            Arm::Leader => Flag::query(format!("{charge}. Does a lone leader stand in the way of a charge?")),
            _ => Flag::breach(format!("{charge}. Friendly units are an obstacle to a charge."))
                .advise("It could go round, or cavalry in the way could charge first."),
        };
        flag.at(friend.at).citing(friend).raise()
    }
}
