//! The game on a hex map. Each part uses only those listed before it.

pub mod model;

pub mod files;

pub mod wds;

mod open;

pub mod rules;

pub mod play;

pub mod views;

pub use self::open::open_file;
