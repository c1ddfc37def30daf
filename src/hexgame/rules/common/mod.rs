//! In every book: what the players' own game enforces, for turns written by hand and saves edited by hand.

pub mod early_arrival;
pub mod enemy_moved;
pub mod fire_arc;
pub mod fixed_unit_moves;
pub mod formation_change;
pub mod impassable_ground;
pub mod out_of_range;
pub mod over_allowance;
pub mod overstacked;
pub mod strength_grew;
pub mod suspicions;
pub mod unexplained_result;
pub mod unfit_to_attack;
pub mod zone_of_control;
