use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "strength-grew",
    explanation: "A save may not show a unit stronger, with all its detachments, than it was before the \
        move. A gain of up to 5 men is let pass, since the game may return stragglers. It is a query if it \
        is of up to 25 men, or if the position before was typed, or saved before its move was over. It is \
        a note if that position was judged from one file while another was passed on.",
    rests_on: &[Assumption::Strength],
    turns_on_enemy_distance: false,
    in_save: InSave::Compared,
    load: load::<StrengthGrew>,
};

/// A gain of so many men is let pass.
const STRAGGLERS: u32 = 5;
/// A gain of so many is only a query.
const FEW_MEN: u32 = 25;

#[derive(Deserialize)]
struct StrengthGrew {}

impl Check for StrengthGrew {
    fn on_deed(&self, _: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Shift(shift) = deed else { return None };
        let (before, now) = shift.grew?;
        // One gun or one wagon is never a straggler.
        let is_counted_in_men = matches!(unit.arm, Arm::Infantry | Arm::Cavalry);
        let gained_at_most = |men| is_counted_in_men && now - before <= men;
        if gained_at_most(STRAGGLERS) {
            return None;
        }
        Breach::new("has")
            .figure(
                format!("{} in the save, and had {before}", unit.count(now)),
                "more strength in the save than it had",
            )
            .then(" before this move, counting any detachments.")
            .requires("Units do not gain strength.")
            .at_most(if gained_at_most(FEW_MEN) { Level::Query } else { Level::Violation })
            .based_on(Basis::ImpossibleChange)
            .measured(now, before)
            .raise()
    }
}
