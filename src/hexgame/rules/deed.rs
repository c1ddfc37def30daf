//! What a unit really did, which may be less than it was ordered to. A check judges one deed at a time.

use crate::geometry::Hex;
use crate::hexgame::model::{Attack, Change, Formation, Step, UnitKey};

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
    /// It is judged on the parent.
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
    /// It is judged on the unit that the result is about, of either side.
    Result(Change),
    /// In a save: judged on the unit that stands on an objective, or that is likeliest to have passed over it.
    Capture {
        objective: Hex,
    },
    /// In a save: it is judged on a unit of either side that differs from the position before.
    Shift(Shift),
}

/// What a unit can do, under the names that a club's rule uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum ActionKind {
    Move,
    Charge,
    Fire,
    Melee,
    Detach,
    Rejoin,
    Face,
    Form,
    Exit,
}

/// How a unit differs between two positions, and what may explain that. No action is known.
#[derive(Clone, Default)]
pub struct Shift {
    /// For a reinforcement that has come on too soon: when it is due.
    pub not_due_until: Option<chrono::NaiveDateTime>,
    /// For an enemy: the hex that it has been moved to.
    pub moved_to: Option<Hex>,
    /// For an enemy: the strength that it and its detachments have lost.
    pub lost: u32,
    /// Its strength before and now, with its detachments, if that rose.
    pub grew: Option<(u32, u32)>,
    /// For one of the sender's: its fatigue before and now, if it fell.
    pub recovered: Option<(u8, u8)>,
    /// The turn is of the night or just after it, when units rest better.
    pub may_have_slept: bool,
    /// For an enemy: its fatigue before and now, if it rose.
    pub tired: Option<(u8, u8)>,
    /// It has been disordered or routed.
    pub is_shaken: bool,
    /// Neither it nor any of its detachments is in the save.
    pub is_gone: bool,
    /// The most men that the sender's units in reach could have killed.
    pub most_lost: u32,
    /// It is a leader who may have fallen, and the game may have put his successor elsewhere.
    pub may_be_replaced: bool,
    /// One of the sender's units may have hit it, or hit a neighbour whose panic spread.
    pub was_near_fighting: bool,
    /// The attack on its hex is judged as a melee, so its losses and retreat need no finding of their own.
    pub is_melee_deduced: bool,
    /// That melee is certain, and not only likely.
    pub is_melee_proved: bool,
    /// The one unit that could have caused its losses.
    pub sole_firer: Option<UnitKey>,
    pub may_be_routed: bool,
    /// One of the sender's units may have come near enough to assault it.
    pub was_assailable: bool,
    /// One of the sender's units may have come near enough to assault it or to fire on it.
    pub was_in_range: bool,
}

/// A move of which only the two ends are known.
#[derive(Clone, Copy)]
pub struct Leap {
    /// The fewest points that it can have cost. `None` if no way is anywhere near affordable.
    pub least: Option<u32>,
    /// The most that the unit could spend in the file.
    pub points: u32,
    /// The save still marks the unit as fixed.
    pub is_still_fixed: bool,
}

/// One move or charge, and what stood in its way.
pub struct March {
    pub from: Hex,
    /// The hexes entered.
    pub path: Vec<Hex>,
    pub was_fixed: bool,
    /// How many hexes the side had looked from as the unit set out: the length of `GameState::posts` then.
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
    /// `None` for what is not something that a unit does, such as a result.
    pub fn kind(&self) -> Option<ActionKind> {
        match self {
            Self::Move(_) => Some(ActionKind::Move),
            Self::Charge { .. } => Some(ActionKind::Charge),
            Self::Fire { .. } => Some(ActionKind::Fire),
            Self::Melee { .. } => Some(ActionKind::Melee),
            Self::Detach { .. } => Some(ActionKind::Detach),
            Self::Rejoin => Some(ActionKind::Rejoin),
            Self::Exit => Some(ActionKind::Exit),
            Self::Face => Some(ActionKind::Face),
            Self::Form { .. } => Some(ActionKind::Form),
            Self::StandsBy { .. } | Self::Result(_) | Self::Capture { .. } | Self::Shift(_) => None,
        }
    }

    /// Whether it counts as one of the file's actions. A leap does not: the move that explains it is judged by itself.
    pub fn is_action(&self) -> bool {
        let is_leap = matches!(self, Self::Move(March { leap: Some(_), .. }));
        self.kind().is_some() && !is_leap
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

    pub fn is_attack(&self) -> bool {
        self.attack().is_some()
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
