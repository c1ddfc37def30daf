//! Who may fire, how far, and over whom.

pub mod column_limit;
pub mod defensive_range;
pub mod over_troops;
pub mod overhead;
pub mod stack_fire;
pub mod target_priority;
