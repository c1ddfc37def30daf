//! Tests of the pure layers together. Those that need a server are in `tests/`.

mod club_books;
mod fog;
mod import;
mod play;
mod random;
mod refusals;
mod rule_cases;
mod sketch;
mod symmetry;
mod whole_games;

/// How many games a property test plays. `ARBITER_TEST_SEEDS` asks for more.
fn seeds() -> u64 {
    std::env::var("ARBITER_TEST_SEEDS").map_or(60, |count| count.parse().unwrap())
}
