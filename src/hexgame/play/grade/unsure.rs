//! What a save leaves open, as comparing it with the position before has found.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::Hex;
use crate::hexgame::model::{Attack, Counter, Trust, UnitKey};
use crate::hexgame::rules::{Deed, Occasion};

/// How a save shows an attack or an exit, which no order states.
#[derive(Clone, Copy)]
pub struct Deduction {
    /// A sentence that names no unit and no figure.
    pub how: &'static str,
    /// Another way of playing gives the same two positions, so a breach is only a query.
    pub is_likely: bool,
}

/// What the evidence leaves open.
#[derive(Default)]
pub struct Unsure {
    pub is_save: bool,
    /// How far the position before is the one from which the sender played.
    pub before: Trust,
    /// The sender's game may have shown him enemies as the move began that were not in sure sight.
    pub may_have_seen_more: bool,
    /// The sender's units that were hurt. For one whose unit divided or rejoined, the men that the whole unit lost,
    /// since the save does not show which part lost them. For any other, 0.
    pub hit: FxHashMap<UnitKey, u32>,
    /// The sender's units whose undecoded flags cannot mean routed.
    pub steady: FxHashSet<UnitKey>,
    /// For each that may have won its hex in a melee: where it can have stood before, the likeliest first.
    /// For each that left the map, likewise the hexes by which it can have gone.
    pub ways_in: FxHashMap<UnitKey, Vec<Hex>>,
    /// Cavalry that may have ridden to where it stands in the charge phase.
    pub chargers: Vec<UnitKey>,
    /// The sender's units that were destroyed, as they began the move.
    pub fallen: Vec<Counter>,
    /// For each hex that was assaulted: its defenders as they would have stood, if fire had done all their harm first.
    pub shaken: FxHashMap<Hex, Vec<Counter>>,
    /// Enemies who are gone, and whom fire alone may have destroyed.
    pub shot_down: FxHashSet<UnitKey>,
    pub exits: FxHashMap<UnitKey, Deduction>,
    pub deductions: FxHashMap<(UnitKey, Attack), Deduction>,
}

impl Unsure {
    /// How the deed that a rule is being asked about was deduced, if it was.
    pub fn deduction(&self, unit: &Counter, occasion: Occasion) -> Option<Deduction> {
        let attack = match occasion {
            Occasion::Deed(Deed::Exit) => return self.exits.get(&unit.key).copied(),
            Occasion::Deed(Deed::StandsBy { .. }) => Attack::Melee,
            Occasion::Deed(deed) => deed.attack()?,
            Occasion::AfterAttacks | Occasion::AfterMelee => Attack::Charge,
            Occasion::AfterMovement | Occasion::Prisoners => return None,
        };
        self.deductions.get(&(unit.key, attack)).copied()
    }
}
