//! The hex game itself. It knows no house rule and no file format.

mod action;
mod agreed;
mod army_index;
mod attack;
mod clock;
mod counter;
mod flag_bits;
mod flags;
mod holdings;
mod hours;
mod knowledge;
mod map;
mod memory;
mod movement;
mod night;
mod outlook;
mod parameters;
mod position;
mod route;
mod scenario;
mod sequence;
mod sight;
mod snapshot;
mod source;
mod state;
mod unit;
mod victory;
mod weather;

pub use action::{Action, Change, Order, Route, Subject, TurnFile};
pub use agreed::{Agreed, Agreement, PlayedBy};
pub use army_index::Among;
pub use attack::Attack;
pub use clock::Clock;
pub use counter::{Counter, Presence};
pub use flag_bits::Flags;
pub use flags::{CAPTURED_TAG, EXTENDED_TAG, FLAG_TAG, FlagMeaning, FlagTable};
pub use holdings::Holdings;
pub use hours::Hours;
pub use knowledge::{Knowledge, Sighting, first_digit};
pub use map::{Edge, Map};
pub use memory::{Attacked, Encounter, Memory, SetUpBreach};
pub use movement::{Mover, Step};
pub use night::{FrozenLines, Night};
pub use outlook::{Lights, Outlook};
pub use parameters::Parameters;
pub use position::Position;
pub use route::{Estimate, Hindrance, Router, Search};
pub use scenario::{Play, Reinforcement, Release, Scenario};
pub use sequence::Move;
pub use sight::{Visibility, Watch};
pub use snapshot::{Rest, SaveFile, SaveHeading, SavePart, SavedCounter, Snapshot, same_counters};
pub use source::{SaveHeader, Source};
pub use state::{GameState, Trust};
pub use unit::{Unit, UnitKey, UnitKind, Weapon};
pub use victory::{LossValues, VictoryLevels};
pub use weather::{Twilight, Weather};

pub use crate::ruling::{
    Ammo, Arm, Assumption, Class, Formation, Light, Objective, Phase, Place, State, Terrain,
};
