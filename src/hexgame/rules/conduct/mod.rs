//! The order of a turn's melees, and leaving the map.

pub mod embedded_melee;
pub mod leaves_the_map;
