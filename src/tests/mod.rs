//! Tests of the pure layers together. Those that need a server are in `tests/`.

mod book_text;
mod club_books;
mod club_language;
mod first_saves;
mod fog;
mod ford;
mod fuzzing;
mod house_rules;
mod import;
mod ladder;
mod layers;
mod limits_on_work;
mod mailed;
mod narrow_view;
mod night;
mod orders;
mod other_titles;
mod play;
mod random;
mod refusals;
mod rosters;
mod rule_cases;
mod rule_forms;
mod saved_battles;
mod saves;
mod schemas;
mod score;
mod sentences;
pub mod sketch;
mod snapshots;
mod symmetry;
mod tabletop;
mod tournaments;
mod whole_games;

/// How many games a property test plays. `ARBITER_TEST_SEEDS` asks for more.
fn seeds() -> u64 {
    std::env::var("ARBITER_TEST_SEEDS").map_or(60, |count| count.parse().unwrap())
}

/// Holds a page in `docs/` to what the code now makes.
fn check_generated(name: &str, page: &str) {
    check_stored(&format!("docs/{name}"), page);
}

/// `ARBITER_UPDATE_DOCS=1` rewrites the file.
fn check_stored(name: &str, page: &str) {
    let path = format!("{}/{name}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("ARBITER_UPDATE_DOCS").is_some() {
        std::fs::create_dir_all(std::path::Path::new(&path).parent().unwrap()).unwrap();
        std::fs::write(&path, page).unwrap();
    }
    let is_fresh = std::fs::read_to_string(&path).is_ok_and(|stored| stored == page);
    assert!(is_fresh, "{path} is stale; run the tests with ARBITER_UPDATE_DOCS=1");
}
