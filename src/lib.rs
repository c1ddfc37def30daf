//! A neutral umpire for Napoleonic wargames played by email.
//!
//! The product is the `arbiter` command, its HTTP API and its file formats. [`run`] is the only
//! Rust interface. `docs/architecture.md` maps the modules; each uses only those listed before it.

mod geometry;

mod input;

mod ruling;

mod rulebook;

mod hexgame;

mod tabletop;

mod engine;

mod night_map;

mod moves;

mod rule_form;

mod record;

mod ladder;

mod tournament;

mod settings;

mod store;

mod mail;

mod service;

mod worker;

mod http;

mod cli;

#[doc(hidden)]
pub mod bench;

#[cfg(any(fuzzing, test))]
pub mod fuzz;
#[cfg(test)]
mod tests;

pub use cli::run;
