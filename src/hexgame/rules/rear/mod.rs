//! Officers and wagons.

pub mod officer_away_from_troops;
pub mod staff_beyond_lines;
pub mod wagon_obstructs;
pub mod wagon_standoff;
