//! Night and first light.

pub mod first_light_assault;
pub mod night_combat;
pub mod night_movement;
pub mod zone;
