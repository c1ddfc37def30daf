//! What units really did, which may be less than they were ordered to.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assault, Budget, Melee, Way};
use crate::geometry::Hex;
use crate::hexgame::model::{Attack, Change, Counter, Formation, Step, UnitKey};

pub enum Deed {
    Move(March),
    Charge {
        march: March,
        target: Option<Hex>,
    },
    Fire {
        target: Hex,
    },
    Melee {
        target: Hex,
    },
    /// Judged on the parent.
    Detach {
        strength: u32,
        formation: Formation,
    },
    Face,
    Rejoin,
    /// Judged while the unit still stands on the edge of the map.
    Exit,
    Form {
        was: Option<Formation>,
        declared: bool,
    },
    /// Judged on each leader and wagon beside a hex that is attacked in melee.
    StandsBy {
        target: Hex,
    },
    /// Judged on the unit that it befell, of either side.
    Result(Change),
    /// In a save: judged on the unit that stands on an objective, or that is likeliest to have passed over it.
    Capture {
        objective: Hex,
    },
    /// Judged on a unit of either side.
    Shift(Shift),
}

/// How a unit differs between two positions. No action is known.
#[derive(Clone, Default)]
pub struct Shift {
    /// For a reinforcement that has come on too soon.
    pub not_due_until: Option<chrono::NaiveDateTime>,
    /// For an enemy.
    pub moved_to: Option<Hex>,
    /// For an enemy, with its detachments.
    pub lost: u32,
    /// Its strength before and now, with its detachments.
    pub grew: Option<(u32, u32)>,
    /// For one of the sender's: its fatigue before and now, if it fell.
    pub recovered: Option<(u8, u8)>,
    /// The turn is of the night or just after it, when units rest better.
    pub may_have_slept: bool,
    /// For an enemy: its fatigue before and now, if it rose.
    pub tired: Option<(u8, u8)>,
    pub is_shaken: bool,
    pub is_gone: bool,
    /// The most men that those in reach could have killed.
    pub most_lost: u32,
    /// A leader who may have fallen, and whose successor the game has put elsewhere.
    pub may_be_replaced: bool,
    /// One of the sender's units may have hit it, or a neighbour whose panic spread.
    pub was_near_fighting: bool,
    /// The attack on its hex is judged as a melee, so its losses and retreat need no finding of their own.
    pub is_melee_deduced: bool,
    pub is_melee_proved: bool,
    /// The one unit that could have caused its losses.
    pub sole_firer: Option<UnitKey>,
    pub may_be_routed: bool,
    /// One of the sender's units may have come near enough to assault it, or to fire on it.
    pub was_assailable: bool,
    pub was_in_range: bool,
}

/// A move of which only the two ends are known.
#[derive(Clone, Copy)]
pub struct Leap {
    /// The fewest points that it can have cost. `None` if no way is anywhere near affordable.
    pub least: Option<u32>,
    /// The most that the unit could spend in the file.
    pub points: u32,
    pub is_still_fixed: bool,
}

pub struct March {
    pub from: Hex,
    /// The hexes entered.
    pub path: Vec<Hex>,
    pub was_fixed: bool,
    /// How many of the side's posts there were as it set out.
    pub posts_before: usize,
    /// The first step that the ground barred.
    pub barred: Option<(Hex, Step)>,
    /// The first hex at which an enemy known beforehand should have stopped it.
    pub through_zone: Option<(Hex, UnitKey)>,
    /// An enemy known beforehand, into whose hex it was ordered.
    pub blocked_by: Option<UnitKey>,
    /// The arbiter found the path, so the sender is shown it.
    pub is_filled_in: bool,
    /// For a move read from a save, whose `path` holds only the last hex.
    pub leap: Option<Leap>,
}

impl March {
    /// With nothing in its way.
    pub fn along(from: Hex, path: Vec<Hex>) -> Self {
        Self {
            from,
            path,
            was_fixed: false,
            posts_before: 0,
            barred: None,
            through_zone: None,
            blocked_by: None,
            is_filled_in: false,
            leap: None,
        }
    }
    /// The hex left, then those entered.
    pub fn hexes(&self) -> impl Iterator<Item = Hex> {
        std::iter::once(self.from).chain(self.path.iter().copied())
    }
}

impl Deed {
    /// As a club's rule names it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Move(_) => "move",
            Self::Charge { .. } => "charge",
            Self::Fire { .. } => "fire",
            Self::Melee { .. } => "melee",
            Self::Detach { .. } => "detach",
            Self::Rejoin => "rejoin",
            Self::Exit => "exit",
            Self::Face => "face",
            Self::Form { .. } => "form",
            Self::StandsBy { .. } | Self::Result(_) | Self::Capture { .. } | Self::Shift(_) => "result",
        }
    }

    /// Whether a unit did it, and it is not only what came of something done.
    pub fn is_action(&self) -> bool {
        match self {
            // The move that explains a leap is judged by itself.
            Self::Move(march) => march.leap.is_none(),
            Self::StandsBy { .. } | Self::Result(_) | Self::Capture { .. } | Self::Shift(_) => false,
            _ => true,
        }
    }

    pub fn march(&self) -> Option<&March> {
        match self {
            Self::Move(march) | Self::Charge { march, .. } => Some(march),
            _ => None,
        }
    }

    pub fn attack(&self) -> Option<Attack> {
        match self {
            Self::Fire { .. } => Some(Attack::Fire),
            Self::Charge { .. } => Some(Attack::Charge),
            Self::Melee { .. } => Some(Attack::Melee),
            _ => None,
        }
    }

    pub fn target(&self) -> Option<Hex> {
        match *self {
            Self::Fire { target } | Self::Melee { target } => Some(target),
            Self::Charge { target, .. } => target,
            _ => None,
        }
    }

    /// An attack in words, to follow the attacker's name.
    pub fn attacked(&self) -> String {
        self.attack().unwrap_or(Attack::Charge).in_words(self.target())
    }
}

/// A unit's travel in one phase.
#[derive(Clone, Debug)]
pub struct Journey {
    pub start: Hex,
    /// It was detached in this phase.
    pub detached: bool,
    /// What a detachment's parent had spent.
    pub inherited: u32,
    pub spent: u32,
    /// What the same steps would have cost with no roads.
    pub across_country: u32,
    pub path: Vec<Hex>,
    /// It has made a detachment.
    pub divided: bool,
}

impl Journey {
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

/// One unit's part in an attack.
#[derive(Clone, Copy, Debug)]
pub struct Fight {
    pub attack: Attack,
    /// Counts this file's attacks of the kind.
    pub number: usize,
    pub target: Option<Hex>,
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

pub struct Hit {
    pub before: Counter,
    /// How far it had got.
    pub steps: usize,
    pub spent: u32,
}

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
    /// In a save.
    pub assault: Option<Assault>,
    /// In their order.
    pub melees: Vec<Melee>,
    pub done: Done,
    pub budget: Budget,
}

/// The kinds of the actions that have been judged, in their order.
#[derive(Default)]
pub struct Done {
    pub count: usize,
    pub last_unit: Option<UnitKey>,
    /// Each with its number.
    pub by_unit: FxHashMap<UnitKey, Vec<(&'static str, usize)>>,
    pub on_hex: FxHashMap<Hex, Vec<&'static str>>,
    /// Each once.
    pub kinds: Vec<&'static str>,
}

impl Done {
    /// `units` made it together.
    pub fn add(&mut self, units: &[UnitKey], deed: &Deed) {
        let kind = deed.kind();
        self.count += 1;
        self.last_unit = units.last().copied();
        units.iter().for_each(|unit| self.by_unit.entry(*unit).or_default().push((kind, self.count)));
        deed.target().into_iter().for_each(|hex| self.on_hex.entry(hex).or_default().push(kind));
        if !self.kinds.contains(&kind) {
            self.kinds.push(kind);
        }
    }
}

impl Journal {
    pub fn has_made(&self, key: UnitKey, attack: Attack) -> bool {
        self.fights.get(&key).is_some_and(|fights| fights.iter().any(|fight| fight.attack == attack))
    }
}
