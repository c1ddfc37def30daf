//! Officers and wagons.

pub mod lone_leader_scouts;
pub mod officer_away_from_troops;
pub mod retreat_blocked;
pub mod staff_beyond_lines;
pub mod wagon_obstructs;
pub mod wagon_standoff;
