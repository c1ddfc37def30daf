//! What tired units may not do.

pub mod blown_cavalry;
pub mod exhausted;
pub mod offensive;
