//! The hex game itself. It knows no house rule and no file format.

mod action;
mod assumed;
mod clock;
mod knowledge;
mod map;
mod memory;
mod movement;
mod night;
mod parameters;
mod position;
mod route;
mod scenario;
mod sequence;
mod sight;
mod state;
mod unit;

pub use action::{Action, Attack, Change, Order, Route, Subject, TurnFile};
pub use assumed::Assumption;
pub use clock::{Clock, Light};
pub use knowledge::{Knowledge, Sighting};
pub use map::{Edge, Map, Terrain};
pub use memory::{Attacked, Memory, Offence};
pub use movement::{Mover, Step};
pub use night::{FrozenLines, Night};
pub use parameters::Parameters;
pub use position::{Counter, Position, Presence, UnitKey};
pub use route::{Hindrance, Search};
pub use scenario::{Objective, Place, Reinforcement, Release, Scenario, Source};
pub use sequence::{Move, Phase, Play};
pub use sight::Watch;
pub use state::{GameState, Trust};
pub use unit::{Ammo, Arm, Class, Formation, Side, State, Unit, Weapon};
