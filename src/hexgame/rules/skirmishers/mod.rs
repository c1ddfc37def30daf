//! Where skirmishers may stand, and how they may fight.

pub mod detach_limit;
pub mod disordered_in_front;
pub mod fire_per_hexside;
pub mod idle;
pub mod isolated_attacks;
pub mod melee;
pub mod off_tether;
pub mod out_of_ammo;
pub mod separated_return;
pub mod stacking;
pub mod standoff;
mod tether;
pub mod threatened;
