//! Surrender and escorts.

pub mod escort;
pub mod surrender_due;
