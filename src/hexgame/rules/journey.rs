//! Where a unit has gone in one phase, and what that cost.

use crate::geometry::Hex;

/// All of a unit's moves in one phase.
#[derive(Clone, Debug)]
pub struct Journey {
    pub start: Hex,
    /// It was detached in this phase.
    pub detached: bool,
    /// For a detachment made in this phase: the points that its parent had already spent.
    pub inherited: u32,
    /// Movement points, with those inherited.
    pub spent: u32,
    /// What the same steps would have cost with no roads.
    pub across_country: u32,
    pub path: Vec<Hex>,
    /// It has made a detachment.
    pub divided: bool,
}

impl Journey {
    /// For a unit that has not moved yet.
    pub fn from(start: Hex) -> Self {
        Self {
            start,
            detached: false,
            inherited: 0,
            spent: 0,
            across_country: 0,
            path: Vec::new(),
            divided: false,
        }
    }

    /// The hex left, then those entered.
    pub fn hexes(&self) -> Vec<Hex> {
        std::iter::once(self.start).chain(self.path.iter().copied()).collect()
    }
}
