//! All that changes on a table as the game is played.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::scenario::Unit;
use super::{Book, Key, State};
use crate::ruling::Side;

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Position<B: Book> {
    pub turn: u32,
    pub side: Side,
    /// The phase that the side has reached, once its first file of the turn has been played.
    pub phase: Option<usize>,
    /// How many files have been played in the whole game.
    pub files: u32,
    pub units: Vec<Unit<B>>,
    pub memory: B::Memory,
    /// The states that the club's rules have settled in this side's turn.
    pub settled: Vec<SettledState>,
    /// The units that have fired in this side's turn.
    #[serde(default)]
    pub fired: Vec<Key>,
    /// How far routs, results and the like have taken each unit in this side's turn.
    #[serde(default)]
    pub carried: BTreeMap<Key, i64>,
    /// The victory points that each side has lost.
    pub penalties: [u64; 2],
}

/// A unit's state as a rule decided it. A `result` in the same turn may not say otherwise.
#[derive(Clone, Serialize, Deserialize)]
pub struct SettledState {
    pub unit: Key,
    pub state: State,
    pub rule: String,
}

impl<B: Book> Position<B> {
    pub fn at_start(units: Vec<Unit<B>>) -> Self {
        Self {
            turn: 1,
            side: Side::First,
            phase: None,
            files: 0,
            units,
            memory: B::Memory::default(),
            settled: Vec::new(),
            fired: Vec::new(),
            carried: BTreeMap::new(),
            penalties: [0; 2],
        }
    }

    /// Gives the move to the other side.
    pub fn hand_over(&mut self) {
        if self.side == Side::Second {
            self.turn += 1;
        }
        self.side = self.side.enemy();
        self.phase = None;
        self.settled.clear();
        self.fired.clear();
        self.carried.clear();
    }
}
