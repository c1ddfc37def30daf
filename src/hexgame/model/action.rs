//! A turn file as it was written. The engine checks it against the game.

use super::{Ammo, Assumption, Formation, Phase, State, UnitKey};
use crate::geometry::{Facing, Hex};

/// What could not be read is `None`, so that the rest can still be checked for faults.
#[derive(Clone, Debug, Default)]
pub struct TurnFile {
    pub turn: Option<u32>,
    pub side: Option<String>,
    /// The scenario's title, so that another game's file is caught.
    pub battle: Option<String>,
    pub confirm: Vec<Assumption>,
    /// Lines round written orders that were taken for a greeting or a signature.
    pub passed_over: Vec<String>,
    pub phases: Vec<(Phase, Vec<Order>)>,
}

#[derive(Clone, Debug)]
pub struct Order {
    /// Where the order stands in the file, for naming it in a fault.
    pub place: String,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub enum Action {
    Arrive {
        group: String,
        at: Option<Hex>,
    },
    Move {
        unit: String,
        path: Vec<Hex>,
        route: Option<Route>,
        facing: Option<Facing>,
    },
    Face {
        unit: String,
        facing: Facing,
    },
    Form {
        unit: String,
        formation: Formation,
        declared: bool,
    },
    Detach {
        unit: String,
        new_id: String,
        strength: u32,
        formation: Option<Formation>,
    },
    Rejoin {
        unit: String,
    },
    Restack {
        unit: String,
    },
    Fire {
        units: Vec<String>,
        target: Hex,
    },
    Melee {
        units: Vec<String>,
        target: Hex,
    },
    Charge {
        unit: String,
        path: Vec<Hex>,
        route: Option<Route>,
        target: Option<Hex>,
        overrun_failed: bool,
    },
    /// The unit marches off the map, from a hex on the edge.
    Exit {
        unit: String,
    },
    Surrender {
        unit: String,
    },
    /// The captor says where the enemy's surrendered `unit` must go.
    Escort {
        unit: String,
        to: Hex,
    },
    Result {
        subject: Subject,
        change: Change,
    },
    /// An action that had a fault. What it would have done to these units is unknown.
    Unreadable {
        units: Vec<String>,
    },
}

/// Where a unit is to go. Vetting fills in the action's `path` from it.
#[derive(Clone, Debug)]
pub struct Route {
    /// Where the writer takes the unit to be.
    pub from: Option<Hex>,
    pub waypoints: Vec<Hex>,
}

/// The unit that a result is about.
#[derive(Clone, Debug)]
pub enum Subject {
    Unit(String),
    /// An id that the engine has matched with an enemy known to the sender.
    Enemy(UnitKey),
    /// `nth` counts the enemy's stack from the top, from 1.
    EnemyAt {
        hex: Hex,
        nth: Option<u32>,
    },
}

/// What the players' game did to a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Change {
    pub strength: Option<u32>,
    /// The men lost. It is given in place of `strength`, which the engine then works out.
    pub loses: Option<u32>,
    pub state: Option<State>,
    pub fatigue: Option<u8>,
    pub ammo: Option<Ammo>,
    pub isolated: Option<bool>,
    pub at: Option<Hex>,
    pub captured: bool,
}

impl Change {
    pub fn eliminates(&self) -> bool {
        self.strength == Some(0)
    }
}
