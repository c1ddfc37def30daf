//! "The night at Nirgendorf": its saves, the demo that plays them, and what the README shows of it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::harness::*;

/// Each move's light, and all that the umpire is told is wrong with it.
const MOVES: [(&str, &[&str]); 15] = [
    ("day", &[]),
    ("day", &["violation: skirmisher-tether"]),
    ("day", &[]),
    ("day", &[]),
    ("night", &["violation: night-movement"]),
    ("night", &[]),
    ("night", &["violation: night-combat", "violation: night-movement"]),
    ("night", &[]),
    ("night", &[]),
    ("night", &[]),
    ("first_light", &[]),
    ("first_light", &["violation: first-light-assault"]),
    ("first_light", &[]),
    ("first_light", &[]),
    ("day", &[]),
];

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// In the order of play.
fn saves() -> Vec<PathBuf> {
    let folder = in_project("examples/nirgendorf/Saves");
    let mut saves: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    saves.sort();
    saves
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn each_save_of_the_example_draws_exactly_its_findings() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = folder.path().join("battle.json");
    let served = Server::shared().get("examples/nirgendorf", None).expect(200);
    std::fs::write(&scenario, served.to_string()).unwrap();

    let checked = arbiter()
        .arg("check")
        .arg(scenario)
        .args(saves())
        .args(["--json", "--as", "umpire"])
        .output()
        .unwrap();
    let reports: Vec<Value> = serde_json::from_slice(&checked.stdout).unwrap();
    assert_eq!(reports.len(), MOVES.len());
    for (report, (light, expected)) in reports.iter().zip(MOVES) {
        let describe = |finding: &Value| format!("{}: {}", text(&finding["level"]), text(&finding["rule"]));
        let mut found: Vec<_> = report["findings"].as_array().unwrap().iter().map(describe).collect();
        found.dedup();
        assert_eq!(found, expected, "{}", report["findings"]);
        assert_eq!(report["light"], light);
        assert_eq!(report["evidence"], "position");
    }
}

#[test]
fn check_shows_saves_only_as_the_side_that_moved_last_sees_them() {
    let scenario = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&scenario, Server::shared().get("examples/nirgendorf", None).text).unwrap();
    let saves = saves();
    let check = |files: &[PathBuf], flags: &[&str]| {
        let output = arbiter().arg("check").arg(scenario.path()).args(files).args(flags).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    for (moves, side) in [(5, "french"), (4, "allied")] {
        let printed = check(&saves[..moves], &[]);
        assert_eq!(printed.matches(&format!("View: {side}")).count(), moves);
        assert_eq!(printed, check(&saves[..moves], &["--as", side]));
    }
    assert_eq!(check(&[saves[0].clone(), saves[0].clone()], &[]), "");
}

#[test]
fn the_demo_plays_the_saves_through_the_night_and_leaves_the_last_to_send() {
    let data = tempfile::tempdir().unwrap();
    let printed =
        succeed(arbiter().args(["demo", "--exit", "--listen", "127.0.0.1:0", "--data"]).arg(data.path()));
    let findings: Vec<_> = printed.lines().filter_map(|line| line.strip_prefix("        ")).collect();
    assert_eq!(findings, MOVES.map(|(_, findings)| findings).concat(), "{printed}");
    for shown in ["| Night: no fire", "|   - 1/51e Léger", "|   - 1 French unit that your side is not shown"]
    {
        assert!(printed.contains(shown), "{printed}");
    }
    assert_eq!(printed.matches("/sign-in/").count(), 3);
    assert!(printed.contains("need `arbiter serve --listen 127.0.0.1:"));

    let paths = printed.lines().filter_map(|line| line.strip_prefix("  cat "));
    let reports: Vec<_> = paths.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert!(reports[0].contains("View: french") && reports[0].contains("night-combat"));
    assert!(reports[1].contains("View: allied") && reports[1].contains("night-combat"));
    let fetched = reports[1].split_once("It is saved as ").unwrap().1.trim_end().trim_end_matches('.');
    assert_eq!(std::fs::read(fetched).unwrap(), std::fs::read(&saves()[6]).unwrap());

    let unplayed = printed.split_once(" submit ").unwrap().1.split_once(" --game").unwrap().0;
    assert_eq!(std::fs::read(unplayed).unwrap(), std::fs::read(&saves()[14]).unwrap());

    let server = Server::start(data.path());
    assert!(server.get("/tournaments", None).text.contains("The example cup"));
    assert_eq!(server.get("/watch", None).text.matches("picture.svg").count(), 2);
}

#[test]
fn the_readme_shows_what_its_commands_print() {
    let readme = std::fs::read_to_string(in_project("README.md")).unwrap();
    let block = |start: &str| readme.split_once(start).unwrap().1.split_once("```").unwrap().0;
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(in_project("examples"), folder.path().join("examples")).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_arbiter")).parent().unwrap();
    let run = std::process::Command::new("/bin/sh")
        .args(["-c", &format!("battle={}", block("```sh\nbattle="))])
        .env("PATH", programs)
        .current_dir(folder.path())
        .output()
        .unwrap();
    let printed = String::from_utf8(run.stdout).unwrap();
    for shown in readme.split("```text\n").skip(1) {
        assert!(printed.contains(shown.split_once("```").unwrap().0), "{printed}");
    }
}
