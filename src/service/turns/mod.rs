//! Sending a move, checking it first, and reading what came of it.

pub mod decide;
pub mod dry_run;
pub mod files;
pub mod held;
pub mod read;
mod settled;
pub mod submit;
