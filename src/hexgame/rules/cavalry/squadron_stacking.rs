use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "squadron-stacking",
    explanation: "More than {squadrons} squadrons of one regiment may not end in one hex without recombining. An \
        army has squadrons or piquets, so it may not detach one kind while it has the other.",
    rests_on: &[Assumption::Formation, Assumption::Parent],
    turns_on_enemy_distance: false,
    in_save: InSave::Judged,
    load: load::<SquadronStacking>,
};

#[derive(Deserialize)]
struct SquadronStacking {
    squadrons: usize,
}

impl Check for SquadronStacking {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_in(Formation::Squadron) || unit.parent.is_none() || facts.is_helpless(unit) {
            return None;
        }
        let mut stack = facts.stack(unit.at);
        stack.retain(|other| {
            other.is_in(Formation::Squadron) && other.parent == unit.parent && !facts.is_misplaced(other)
        });
        if stack.len() <= self.squadrons {
            return None;
        }
        Breach::new(format!("stood in a stack of {} squadrons of one regiment.", stack.len()))
            .requires(format!("More than {} in a hex must recombine.", self.squadrons))
            .shared_by(Group::Stack)
            .measured(stack.len() as u32, self.squadrons as u32)
            .raise()
    }

    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Detach { formation, .. } = *deed else { return None };
        let other_kind = match formation {
            Formation::Squadron => Formation::Piquet,
            Formation::Piquet => Formation::Squadron,
            _ => return None,
        };
        let (other, _) = facts.nearest_friend(unit, unit.at, |friend| friend.is_in(other_kind))?;
        Breach::new(format!("detached a {formation}, though"))
            .naming(other)
            .then(format!(" is a {other_kind}."))
            .requires("A scenario has squadrons or piquets, and not both.")
            .raise()
    }
}
