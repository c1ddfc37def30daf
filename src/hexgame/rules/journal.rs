//! What has happened so far in the file that is being judged. `play` writes it, and [`super::Facts`] reads it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ActionKind, Assault, Budget, Deed, Journey, Melee, Way};
use crate::geometry::Hex;
use crate::hexgame::model::{Attack, Change, Counter, UnitKey};

/// What the sender's units have done so far in this file.
#[derive(Default)]
pub struct Journal {
    /// For the present phase.
    pub journeys: FxHashMap<UnitKey, Journey>,
    /// For the present phase: units that took losses or were shaken after they had begun to move.
    pub hits: FxHashMap<UnitKey, Hit>,
    pub results: FxHashMap<UnitKey, Vec<Change>>,
    pub fights: FxHashMap<UnitKey, Vec<Fight>>,
    /// Units stopped by an enemy that the sender could not know of, each as its orders would have left it.
    pub halted: BTreeMap<UnitKey, Counter>,
    /// In a save: units that ended beside an enemy whom their game may not have shown as the move began.
    pub may_be_halted: FxHashSet<UnitKey>,
    /// In a save: units that took a hex from the enemy, each in every other hex that it may have held.
    pub elsewhere: Vec<Counter>,
    /// In a save: enemies that no longer stand where they stood.
    pub driven_off: FxHashSet<UnitKey>,
    /// In a save: for each unit that moved.
    pub ways: FxHashMap<UnitKey, Way>,
    /// In a save: the melee that is being judged.
    pub assault: Option<Assault>,
    /// In the order in which they were fought.
    pub melees: Vec<Melee>,
    pub done: Done,
    pub budget: Budget,
}

impl Journal {
    pub fn has_made(&self, key: UnitKey, attack: Attack) -> bool {
        self.fights.get(&key).is_some_and(|fights| fights.iter().any(|fight| fight.attack == attack))
    }
}

/// One unit's part in an attack.
#[derive(Clone, Copy, Debug)]
pub struct Fight {
    pub attack: Attack,
    /// Its place among this file's attacks of the same kind. Units that attack together share it.
    pub number: usize,
    pub target: Option<Hex>,
    /// Whether it was a whole regiment as it attacked, and no squadron.
    pub as_regiment: bool,
    pub strength: u32,
    pub fatigue: u8,
    pub from: Hex,
    /// The points that it had spent in the phase.
    pub spent: u32,
    /// A charge that entered an enemy's hex, or tried to.
    pub overran: bool,
    pub overrun_failed: bool,
}

/// A unit as it was when defensive fire first hit it on the move.
pub struct Hit {
    pub before: Counter,
    /// How many hexes it had entered.
    pub steps: usize,
    pub spent: u32,
}

/// The actions that have been judged, in their order.
#[derive(Default)]
pub struct Done {
    pub count: usize,
    pub last_unit: Option<UnitKey>,
    pub by_unit: FxHashMap<UnitKey, Vec<NumberedAction>>,
    /// The attacks on each hex.
    pub on_hex: FxHashMap<Hex, Vec<ActionKind>>,
    /// Each kind once.
    pub kinds: Vec<ActionKind>,
}

#[derive(Clone, Copy)]
pub struct NumberedAction {
    pub kind: ActionKind,
    /// Its place among the file's actions, from 1.
    pub number: usize,
}

impl Done {
    /// Adds one action, which `units` made together.
    pub fn add(&mut self, units: &[UnitKey], deed: &Deed) {
        let Some(kind) = deed.kind() else { return };
        self.count += 1;
        self.last_unit = units.last().copied();
        for unit in units {
            self.by_unit.entry(*unit).or_default().push(NumberedAction { kind, number: self.count });
        }
        if let Some(target) = deed.target() {
            self.on_hex.entry(target).or_default().push(kind);
        }
        if !self.kinds.contains(&kind) {
            self.kinds.push(kind);
        }
    }
}
