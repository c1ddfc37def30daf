//! Tests of the pure layers together. Those that need a server are in `tests/`.

mod fog;
mod import;
mod play;
mod random;
mod refusals;
mod rule_cases;
mod sketch;
