//! In every book: what the players' own game enforces, for turns written by hand.

pub mod fire_arc;
pub mod fixed_unit_moves;
pub mod formation_change;
pub mod impassable_ground;
pub mod out_of_range;
pub mod over_allowance;
pub mod overstacked;
pub mod unexplained_result;
pub mod unfit_to_attack;
pub mod zone_of_control;
