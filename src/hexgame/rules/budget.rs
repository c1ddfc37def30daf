//! One budget of work for judging a file. It counts steps and not time, so that replays agree.

use std::cell::Cell;

use strum::EnumCount;

use crate::input::limits;

/// Trying a hex in a search costs this many steps. Looking at a unit costs one.
pub const STEPS_A_HEX: usize = 10;

/// The work that may use only a share of the budget, so that it leaves the built-in rules enough.
#[derive(Clone, Copy, EnumCount)]
pub enum Share {
    ClubRules,
    /// Finding how a save's units can have got where they are.
    Routes,
}

#[derive(Default)]
pub struct Budget {
    spent: Cell<usize>,
    spent_by_share: [Cell<usize>; Share::COUNT],
}

impl Budget {
    pub fn spend(&self, steps: usize) {
        self.spent.update(|spent| spent + steps);
    }

    pub fn spend_from(&self, share: Share, steps: usize) {
        self.spend(steps);
        self.spent_by_share[share as usize].update(|spent| spent + steps);
    }

    pub fn left(&self) -> usize {
        limits::STEPS_A_FILE.saturating_sub(self.spent.get())
    }

    /// What a share may still spend. It is never more than the whole budget has left.
    pub fn left_in(&self, share: Share) -> usize {
        let left = limits::STEPS_A_SHARE.saturating_sub(self.spent_by_share[share as usize].get());
        left.min(self.left())
    }
}
