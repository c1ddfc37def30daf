use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "strength-grew",
    explanation: "A save may not show a unit stronger, with all its detachments, than it was before the move. It is a \
                  query if the position before was typed, or saved before its move was over. It is a note if that \
                  position was judged from one file while another was passed on.",
    rests_on: &[Assumption::Strength],
    turns_on_enemy_distance: false,
    in_save: InSave::Compared,
    load: load::<StrengthGrew>,
};

#[derive(Deserialize)]
struct StrengthGrew {}

impl Check for StrengthGrew {
    fn on_deed(&self, _: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Shift(shift) = deed else { return None };
        let (before, now) = shift.grew?;
        Breach::new("has")
            .figure(
                format!("{} in the save, and had {before}", unit.count(now)),
                "more strength in the save than it had",
            )
            .then(" before this move, counting any detachments.")
            .requires("Units do not gain strength.")
            .based_on(Basis::ImpossibleChange)
            .measured(now, before)
            .raise()
    }
}
