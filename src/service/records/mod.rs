//! Handing out a game's record, auditing it, and loading one from another server.

pub mod audit;
pub mod load;
pub mod requests;
