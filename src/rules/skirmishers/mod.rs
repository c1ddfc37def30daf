pub mod detach_limit;
pub mod disordered_in_front;
pub mod melee;
pub mod off_tether;
pub mod separated_return;
mod tether;
