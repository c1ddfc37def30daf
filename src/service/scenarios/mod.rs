//! Battles before they are games: examples, imports, and inspecting a file.

pub mod army_sheets;
pub mod examples;
pub mod import;
pub mod inspect;
mod latest;
pub mod secrecy;
pub mod tables;
pub mod trial;
pub mod uploads;
