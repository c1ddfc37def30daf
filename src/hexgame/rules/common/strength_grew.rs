use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "strength-grew",
    explanation: "A save may not show a unit stronger, with all its detachments, than it was before the move. It is a \
                  query if the position before was typed, or saved before its move was over. It is a note if that \
                  position was judged from one file while another was passed on.",
    rests_on: &[Assumption::Strength],
    turns_on_enemy_distance: false,
    in_save: InSave::Judged,
    load: load::<StrengthGrew>,
};

#[derive(Deserialize)]
struct StrengthGrew {}

impl Check for StrengthGrew {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Shift(shift) = deed else { return None };
        let (before, now) = shift.grew?;
        if unit.side == facts.side {
            // The figures count detachments that the opponent may not see.
            facts.doubt();
        }
        let message = format!(
            "{}, with any detachments, had {} before this move and has {now} in the save. Units do not gain strength.",
            facts.name(unit),
            unit.arm.count(before),
        );
        shift.contradicts(message).measured(now, before).raise()
    }
}
