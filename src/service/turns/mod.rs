//! Sending a move, checking it first, and reading what came of it.
//!
//! A turn starts in `submit`. `admission` refuses one that is not its sender's to send now, and `moves::decide` refuses one
//! for what its files hold.

mod admission;
pub mod decide;
pub mod dry_run;
pub mod file_names;
pub mod files;
pub mod held;
mod position;
pub mod read;
mod settled;
pub mod submission;
pub mod submit;
