use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "gun-stacking",
    explanation: "Two or more batteries in a hex may total {guns} guns. While all are limbered it is a query.",
    rests_on: &[Assumption::Formation, Assumption::Strength, Assumption::Arm],
    turns_on_enemy_distance: false,
    in_save: InSave::Judged,
    load: load::<GunStacking>,
};

#[derive(Deserialize)]
struct GunStacking {
    guns: u32,
}

impl Check for GunStacking {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if unit.arm != Arm::Artillery || facts.is_helpless(unit) {
            return None;
        }
        let mut stack = facts.stack(unit.at);
        stack.retain(|other| other.arm == Arm::Artillery && !facts.is_misplaced(other));
        let guns = strength(&stack);
        if stack.len() < 2 || guns <= self.guns {
            return None;
        }
        let room = format!("A hex has room for {} guns.", self.guns);
        let breach = if stack.iter().all(|battery| battery.is_in(Formation::Limbered)) {
            Breach::query(format!("stood in a stack of {guns} guns, all limbered."))
                .requires(format!("{room} Are they only passing through?"))
        } else {
            Breach::new(format!("stood in a stack of {guns} guns.")).requires(room)
        };
        breach.shared_by(Group::Stack).measured(guns, self.guns).raise()
    }
}
