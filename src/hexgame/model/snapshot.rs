//! A position as a game's own save shows it. Judging a save needs no more of the series' format than this.

use chrono::NaiveDateTime;

use super::{FlagTable, Flags, SaveHeader};
use crate::geometry::{Facing, Hex};
use crate::input::Refusal;

pub struct Snapshot {
    pub file: String,
    pub heading: SaveHeading,
    /// The names of its map and its order of battle.
    pub map: String,
    pub oob: String,
    /// What should stay the same through a battle.
    pub constants: SaveHeader,
    pub counters: Vec<SavedCounter>,
    /// Each objective, with the name that an import gives to the side that holds it.
    pub objectives: Vec<(Hex, &'static str)>,
}

/// Which battle and turn a position says that it is of.
#[derive(Clone, Debug)]
pub struct SaveHeading {
    pub version: Option<u32>,
    pub title: String,
    pub time: NaiveDateTime,
    /// The side's name, as an import gives it.
    pub side_to_move: &'static str,
    /// 0 is movement.
    pub phase: u32,
    pub turn: u32,
    pub last_turn: u32,
}

impl SaveHeading {
    /// Orders positions as far as that can be done without knowing which side opens a turn.
    pub fn when(&self) -> (u32, NaiveDateTime) {
        (self.turn, self.time)
    }
}

/// One counter, as a save shows it.
pub struct SavedCounter {
    /// Its line in the file.
    pub line: usize,
    /// Its entry in the game's order of battle. A detachment has the same as its parent.
    pub leaf: String,
    pub facing: Facing,
    pub strength: u32,
    pub fatigue: u32,
    pub has_spent_points: bool,
    pub bits: u32,
    pub at: Hex,
}

impl SavedCounter {
    pub fn flags<'a>(&self, table: &'a FlagTable) -> Flags<'a> {
        Flags { bits: self.bits, table }
    }

    /// From 0 to 9.
    pub fn fatigue_level(&self) -> u8 {
        (self.fatigue / 100).min(9) as u8
    }
}

/// Whether two positions have the same counters, in the same places and condition.
pub fn same_counters(first: &[SavedCounter], second: &[SavedCounter]) -> bool {
    fn shown(counter: &SavedCounter) -> impl PartialEq {
        (&counter.leaf, counter.at, counter.facing, counter.strength, counter.fatigue, counter.bits)
    }
    first.iter().map(shown).eq(second.iter().map(shown))
}

/// A whole file. A save for play by email may hold a second position after the first.
pub struct SaveFile<Position = Snapshot> {
    pub first: SavePart<Position>,
    pub rest: Rest<Position>,
}

/// One position. Its heading may be readable when the rest is not.
pub struct SavePart<Position = Snapshot> {
    pub heading: Option<SaveHeading>,
    pub position: Result<Position, Refusal>,
}

/// What follows the first position.
pub enum Rest<Position = Snapshot> {
    /// The file has no second half.
    Absent,
    /// Nothing that looks like a position.
    Replay,
    /// Counters or a title, with no clock to place them in time.
    Undated(Vec<SavedCounter>),
    Position(Box<SavePart<Position>>),
}
