//! The lines as nightfall froze them, and the hours.

use chrono::NaiveTime;

use super::Facts;
use crate::geometry::{Hex, HexIndex};
use crate::hexgame::model::{FrozenLines, Night};
use crate::hexgame::rules::Zone;

impl<'a> Facts<'a> {
    /// Whether a move just before nightfall went unread, so that the lines may have stood elsewhere. The side's own
    /// matters only in a save, since orders start from the position that the arbiter holds.
    pub fn lines_are_stale(self) -> bool {
        let Some(night) = &self.context.state.night else { return false };
        night.unread[self.side.enemy()] || (night.unread[self.side] && self.is_save())
    }

    /// Whether the lines are those of a save from the middle of a battle, in which night may have fallen earlier.
    pub fn lines_are_from_mid_battle(self) -> bool {
        let first_turn = self.scenario.clock.first_turn;
        let is_first_night = |night: &Night| night.first_move.turn == first_turn;
        let was_saved_in_play = self.scenario.source.as_ref().is_some_and(|source| source.first_turn > 1);
        was_saved_in_play && self.context.state.night.as_ref().is_some_and(is_first_night)
    }

    /// The side's own line, and the enemy's as it knew it.
    pub fn frozen_lines(self) -> Option<&'a FrozenLines> {
        Some(&self.context.state.night.as_ref()?.lines[self.side])
    }

    /// The enemy's whole line at nightfall, as [`Zone::with_gaps`] gives it. It may only ever excuse a unit.
    pub fn true_enemy_line(self, zone: &Zone) -> Option<&'a HexIndex<u32>> {
        let night = self.context.state.night.as_ref()?;
        let is_allowed = self.context.has_whole_enemy || !self.scenario.fog;
        if !is_allowed {
            return None;
        }
        Some(self.context.true_enemy_line.get_or_init(|| zone.with_gaps(&night.lines[self.side.enemy()].own)))
    }

    /// The side's zone. `draw` is called only the first time in a move.
    pub fn night_zone(self, draw: impl FnOnce() -> Zone) -> &'a Zone {
        self.context.night_zone.get_or_init(draw)
    }

    pub fn knows_enemy_holds(self, objective: Hex) -> bool {
        self.context.state.holdings.is_known_to_be_held_against(self.side, objective)
    }

    /// When the night ends, unless that is still in doubt.
    pub fn first_light(self) -> Option<NaiveTime> {
        self.context.state.hours.sure_first_light()
    }
}
