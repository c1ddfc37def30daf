//! Road columns, and what may follow a march by road.

pub mod bonus_combat;
mod column;
pub mod column_spacing;
pub mod crossing;
pub mod deploy;
