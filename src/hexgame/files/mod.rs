//! The arbiter's own formats for a hex game: scenarios, turn files, written orders and rule cases.

mod cases;
pub mod orders;
mod scenario;
pub mod schemas;
mod turn;

pub use self::cases::{Case, read_cases};
pub use self::scenario::{read_flags, read_scenario};
pub use self::turn::{looks_like_turn_file, read_turn};
