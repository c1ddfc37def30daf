//! The objectives that a save shows to have changed hands.

use super::Comparing;
use super::firing::Track;
use crate::geometry::Hex;
use crate::hexgame::rules::Deed;

impl Comparing<'_> {
    /// `objectives` are those that the enemy held before the move.
    pub(super) fn judge_captures(&mut self, objectives: &[Hex], tracks: &[Track]) {
        if self.is_start_lost() {
            return;
        }
        let still_held: Vec<_> = self.judging.state.holdings.held_against(self.side).collect();
        for &objective in objectives {
            let position = &self.judging.state.position;
            let on_the_map = tracks.iter().filter(|track| position[track.key].on_map());
            let holder = on_the_map.clone().find(|track| position[track.key].at == objective);
            let taker = match holder {
                Some(track) if track.length_by(objective) == 0 => None,
                Some(track) => Some(track),
                None if still_held.contains(&objective) => None,
                // It was taken in passing, most likely by the unit whose way led nearest.
                None => on_the_map.min_by_key(|track| track.length_by(objective)),
            };
            if let Some(track) = taker {
                self.judging.judge_deed(track.key, &Deed::Capture { objective });
            }
        }
    }
}
