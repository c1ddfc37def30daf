//! Which findings the opponent may read under fog.
//!
//! A finding on a unit in plain view can still betray a hidden one: "they are 3 from their parent",
//! or just the absence of a finding when a hidden battalion screens them. So the check is run again
//! on only the units that the opponent sees. If it relies on a hex that he cannot see being empty,
//! that raises a doubt, and he gets the bare notice instead.

use std::cell::Cell;

use super::Facts;
use crate::geometry::Hex;
use crate::hexgame::model::Watch;

/// How far a witness looks round a hex for ground that he could not see at dusk.
const DUSK_SEARCH: u32 = 12;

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

    pub fn is_witnessed(self) -> bool {
        self.witness.is_some()
    }

    /// Always true when judging for the sender.
    pub fn in_view(self, hex: Hex) -> bool {
        self.witness.is_none() || self.scene.watch.sees(hex)
    }

    /// The opponent cannot be sure of this finding.
    pub fn doubt(self) {
        if let Some(witness) = self.witness.filter(|_| !self.lower_bound) {
            witness.doubt.set(true);
        }
    }

    /// The answer just given would change if a unit of the sender's stood unseen in one of these.
    pub fn rely_on(self, hexes: impl IntoIterator<Item = Hex>) {
        let unseen = |hex: Hex| self.scenario.map.contains(hex) && !self.scene.watch.sees(hex);
        if self.witness.is_some_and(Witness::is_sure) && !self.lower_bound && hexes.into_iter().any(unseen) {
            self.doubt();
        }
    }

    /// The least and the most that `hex` can be from the sender's frozen `line`. They differ only
    /// for a witness, who may not have seen all of it.
    pub fn distance_from_line(self, line: &[Hex], hex: Hex) -> (u32, u32) {
        let watch = self.witness.and_then(|witness| witness.at_dusk);
        let seen = |hex: &Hex| watch.is_none_or(|watch| watch.sees(*hex));
        let most =
            line.iter().filter(|post| seen(post)).map(|post| post.distance(hex)).min().unwrap_or(u32::MAX);
        if watch.is_none() {
            return (most, most);
        }
        let searched = most.min(DUSK_SEARCH);
        let hides =
            |radius: &u32| hex.disc(*radius).any(|other| self.scenario.map.contains(other) && !seen(&other));
        ((0..searched).find(hides).unwrap_or(searched), most)
    }
}
