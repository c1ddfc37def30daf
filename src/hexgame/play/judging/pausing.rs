//! Leaves a phase and comes back to it, for orders that move or fire after a melee.

use rustc_hash::FxHashMap;

use super::{Judging, PhaseStart};
use crate::hexgame::model::{Phase, Position, UnitKey};
use crate::hexgame::rules::{Hit, Journey, Known, Memo};

/// All that belongs to one phase.
pub struct Paused {
    phase: Phase,
    start: PhaseStart,
    journeys: FxHashMap<UnitKey, Journey>,
    hits: FxHashMap<UnitKey, Hit>,
}

impl Judging<'_> {
    /// Puts the present phase aside without ending it, so its units keep the points that they have left.
    pub fn pause_phase(&mut self) {
        if self.phase == Phase::Movement {
            self.record_offences(&self.state.position.keys_of(self.side));
        }
        let blank =
            PhaseStart { position: Position::default(), known: Known::default(), regions: Memo::default() };
        let start = std::mem::replace(&mut self.start, blank);
        self.paused.push(Paused {
            phase: self.phase,
            start,
            journeys: std::mem::take(&mut self.journal.journeys),
            hits: std::mem::take(&mut self.journal.hits),
        });
    }

    pub fn is_paused(&self, phase: Phase) -> bool {
        self.paused.iter().any(|paused| paused.phase == phase)
    }

    /// Goes on with a phase that was paused, or else begins it. `has_deeds` says whether any order belongs to it.
    pub fn enter_phase(&mut self, phase: Phase, has_deeds: bool) {
        let Some(place) = self.paused.iter().position(|paused| paused.phase == phase) else {
            // A paused phase has taken its opening position with it.
            return self.begin_phase(phase, has_deeds || !self.paused.is_empty());
        };
        let paused = self.paused.swap_remove(place);
        self.phase = phase;
        self.start = paused.start;
        self.journal.journeys = paused.journeys;
        self.journal.hits = paused.hits;
    }
}
