//! One program for every parser, because each would take minutes to link. `ARBITER_PARSER` picks one.
#![no_main]

static PARSER: std::sync::LazyLock<String> =
    std::sync::LazyLock::new(|| std::env::var("ARBITER_PARSER").expect("run this with scripts/fuzz"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    pbem_arbiter::fuzz::feed(&PARSER, bytes);
});
