//! Replays a stored turn of version 0.1, which had no narrow view. Its orders may name any enemy in sight.

use crate::hexgame::play::{Battle, Judgement, Rejection, Sending, lookout};
use crate::input::Contents;
use crate::input::Wording;

pub fn needs_full_view(battle: &Battle, sending: Sending) -> bool {
    sending.wording == Wording::Version0_1 && battle.has_narrow_view()
}

/// Widens the view for this one file.
pub fn judge_in_full_view(
    battle: &mut Battle,
    contents: &Contents,
    sending: Sending,
) -> Result<Judgement, Rejection> {
    battle.state.agreed.full_view = true;
    lookout::survey(&battle.scenario, &mut battle.state);
    let judged = battle.judge(contents, sending);
    battle.state.agreed.full_view = super::has_turned_to_orders(&battle.state);
    lookout::survey(&battle.scenario, &mut battle.state);
    judged
}
