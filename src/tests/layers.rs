//! The layout that `docs/architecture.md` describes.

use std::path::{Path, PathBuf};

/// Every source file under a path, without its own tests.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    let file = path.with_extension("rs");
    let text = std::fs::read_to_string(&file).unwrap_or_default();
    vec![(file, text.split("#[cfg(test)]\nmod tests {").next().unwrap().into())]
}

/// The modules that a file declares, in order, up to any that is only for tests.
fn modules(file: &str) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let lines = text.lines().take_while(|line| !line.starts_with("#[cfg"));
    lines
        .filter_map(|line| {
            Some(line.trim_start_matches("pub ").strip_prefix("mod ")?.trim_end_matches(';').into())
        })
        .collect()
}

fn files_with(folder: &str, words: &str) -> Vec<PathBuf> {
    sources(Path::new(folder))
        .into_iter()
        .filter(|(_, text)| text.contains(words))
        .map(|(file, _)| file)
        .collect()
}

#[test]
fn each_module_uses_only_those_before_it() {
    for (file, folder, path) in
        [("src/lib.rs", "src", "crate"), ("src/hexgame/mod.rs", "src/hexgame", "crate::hexgame")]
    {
        let layers = modules(file);
        assert!(layers.len() > 5);
        for (place, layer) in layers.iter().enumerate() {
            for later in &layers[place + 1..] {
                let users = files_with(&format!("{folder}/{layer}"), &format!("{path}::{later}::"));
                assert!(users.is_empty(), "{users:?} must not use {later}");
            }
        }
    }
}

#[test]
fn the_two_games_do_not_know_each_other() {
    assert_eq!(files_with("src/tabletop", "hexgame"), Vec::<PathBuf>::new());
}

#[test]
fn the_pure_layers_have_no_disk_network_or_clock() {
    for layer in modules("src/lib.rs").into_iter().take_while(|layer| layer != "settings") {
        for words in ["std::fs", "tokio", "sqlx", "Utc::now", "std::collections::HashMap"] {
            assert_eq!(files_with(&format!("src/{layer}"), words), Vec::<PathBuf>::new(), "{words}");
        }
    }
}

#[test]
fn only_a_locked_game_is_written_to() {
    for words in
        ["store::record::append(", "store::games::save(", "store::games::create(", "store::games::lock("]
    {
        assert_eq!(files_with("src/service", words), [Path::new("src/service/locked_game.rs")]);
    }
}
