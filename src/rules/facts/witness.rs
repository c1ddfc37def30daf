//! Which findings the opponent may read under fog.
//!
//! A finding on a unit in plain view can still betray a hidden one: "they are 3 from their parent",
//! or just the absence of a finding when a hidden battalion screens them. So the check is run again
//! on only the units that the opponent sees. If it relies on a hex that he cannot see being empty,
//! that raises a doubt, and he gets the bare notice instead.

use std::cell::Cell;

use super::Facts;
use crate::game::Watch;
use crate::geometry::Hex;

pub struct Witness<'a> {
    /// What the opponent saw as night fell.
    at_dusk: Option<&'a Watch<'a>>,
    doubt: Cell<bool>,
}

impl<'a> Witness<'a> {
    pub fn new(at_dusk: Option<&'a Watch<'a>>) -> Self {
        Self { at_dusk, doubt: Cell::new(false) }
    }

    pub fn is_sure(&self) -> bool {
        !self.doubt.get()
    }
}

impl<'a> Facts<'a> {
    pub fn witnessed_by(self, witness: &'a Witness<'a>) -> Self {
        Self { witness: Some(witness), ..self }
    }

    /// Always true when judging for the sender.
    pub fn in_view(self, hex: Hex) -> bool {
        self.witness.is_none() || self.scene.watch.sees(hex)
    }

    pub(super) fn doubt(self) {
        if let Some(witness) = self.witness.filter(|_| !self.lower_bound) {
            witness.doubt.set(true);
        }
    }

    /// The answer just given would change if a unit of the sender's stood unseen in one of these.
    pub(super) fn rely_on(self, hexes: impl IntoIterator<Item = Hex>) {
        self.rely_on_watch(Some(self.scene.watch), hexes);
    }

    /// The same for the frozen lines.
    pub fn rely_on_at_dusk(self, hexes: impl IntoIterator<Item = Hex>) {
        self.rely_on_watch(self.witness.and_then(|witness| witness.at_dusk), hexes);
    }

    fn rely_on_watch(self, watch: Option<&Watch>, hexes: impl IntoIterator<Item = Hex>) {
        let unseen =
            |hex: Hex| self.scenario.map.contains(hex) && !watch.is_some_and(|watch| watch.sees(hex));
        if self.witness.is_some_and(Witness::is_sure) && !self.lower_bound && hexes.into_iter().any(unseen) {
            self.doubt();
        }
    }
}
