//! Each club's game, in a folder of its own.

pub mod ddwg;
pub mod lpe;
pub mod wtga;
