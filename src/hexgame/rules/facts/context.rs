//! What `play` hands over for a check to be asked: the position, what the side knows, and any supposition.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::Memo;
use crate::geometry::HexIndex;
use crate::hexgame::model::{
    Counter, GameState, Light, Phase, Position, Scenario, Terrain, UnitKey, Visibility,
};
use crate::hexgame::rules::{Journal, Terms, Zone};

/// The enemies that a side knows of.
pub type Known = FxHashSet<UnitKey>;

/// A position, with what has been worked out about it.
pub struct Scene<'a> {
    pub(super) position: &'a Position,
    pub(super) regions: &'a Memo,
}

impl<'a> Scene<'a> {
    pub fn new(position: &'a Position, regions: &'a Memo) -> Self {
        Self { position, regions }
    }
}

/// What the engine holds at one moment of a file.
pub struct RuleContext<'a> {
    pub scenario: &'a Scenario,
    pub terms: &'a Terms,
    pub state: &'a GameState,
    pub phase: Phase,
    pub light: Light,
    pub is_save: bool,
    pub journal: &'a Journal,
    pub now: Scene<'a>,
    pub phase_start: Scene<'a>,
    /// The enemies that the side knew of as it began the file.
    pub known_before_file: &'a Known,
    /// Those that it knew of as the phase began. In a save, also those that its game may have shown then, and that
    /// are in sure sight by the end.
    pub known_at_phase_start: &'a Known,
    /// Those that it knows of now.
    pub known: &'a Known,
    /// The narrow view: the side's game may show it more enemies than these, and shows no name or exact strength.
    pub knows_only_sure_sight: bool,
    /// Whether the enemy's true line may be used to excuse a unit. It is false in a check that must reveal nothing of
    /// the hidden enemy.
    pub has_whole_enemy: bool,
    pub sure_range: u32,
    pub widest_visibility: Visibility,
    /// These two are worked out when first needed, and kept for the move.
    pub night_zone: &'a OnceCell<Zone>,
    pub true_enemy_line: &'a OnceCell<HexIndex<u32>>,
}

impl<'a> RuleContext<'a> {
    pub fn unit(&self, key: UnitKey) -> &'a Counter {
        &self.now.position[key]
    }
}

/// Something that the evidence leaves open. A rule is asked again as if it were so.
pub enum Supposition {
    /// The unit being judged was like this.
    Unit(Counter),
    /// Fire had left these enemies like this before they were assaulted.
    Enemies(Vec<Counter>),
    /// A friend stood here as well.
    Friend(Counter),
    /// The whole map is of this terrain, and allows no step.
    Ground(Terrain),
    /// A save does not show what a move cost, so it may have cost everything.
    PointsSpent,
    /// The same, and friends count only where the save shows them, not where they may have stood earlier.
    SpentOnWhatIsShown,
    /// The game showed no enemy beyond sure sight as the move began.
    EnemyUnseen,
    /// Only these enemies still stood. The rest had already been driven off.
    OnlyEnemies(Known),
}
