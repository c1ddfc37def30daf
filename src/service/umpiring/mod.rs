//! What people decide: clocks, disputes, undoing and results.

mod clock_actions;
pub mod clocks;
pub mod disputes;
pub mod matters;
pub mod requests;
pub mod results;
pub mod score;
pub mod totals;
pub mod undo;
