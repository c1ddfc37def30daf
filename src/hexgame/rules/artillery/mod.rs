//! Where guns may stand, and their ammunition.

pub mod field_of_fire;
pub mod gun_stacking;
pub mod in_chateau;
pub mod without_train;
