//! The objectives that a save shows to have changed hands.

use super::Comparing;
use super::tracks::Track;
use crate::geometry::Hex;
use crate::hexgame::model::UnitKey;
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
                // It has stood there all along.
                Some(track) if track.length_by(objective) == 0 => None,
                Some(track) => Some(track),
                None if still_held.contains(&objective) => None,
                // It was taken in passing, most likely by the unit that moved and whose way led nearest.
                None => on_the_map.min_by_key(|track| (!track.has_moved(), track.length_by(objective))),
            };
            if let Some(track) = taker {
                self.judge_capture(track.key, objective);
            }
        }
    }

    /// What a rule says of the capture replaces what it said of the march there, unless that is graver.
    fn judge_capture(&mut self, key: UnitKey, objective: Hex) {
        let earlier = self.judging.judgement().rulings.len();
        self.judging.judge_deed(key, &Deed::Capture { objective });
        let rulings = &mut self.judging.judgement().rulings;
        let new = rulings.split_off(earlier);
        rulings.retain(|march| {
            let is_same_unit = march.unit().is_some_and(|unit| unit.key == key);
            let is_outranked =
                new.iter().any(|new| new.rule == march.rule && new.grade.level >= march.grade.level);
            let is_replaced = is_same_unit && march.breach.hexes == [objective] && is_outranked;
            !is_replaced
        });
        rulings.extend(new);
    }
}
