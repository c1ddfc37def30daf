//! Times every command that `arbiter` has, on one battle. `commands.txt` says how to run each.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use pbem_arbiter::bench;
use serde_json::json;

use crate::battles::{self, Battle};
use crate::script::{Names, lines_of};
use crate::server::{OPERATOR, Server, answer};

const SCRIPT: &str = include_str!("commands.txt");

/// The `names` are those that the routes left, with the battle's last move undone.
pub fn measure(server: &mut Server, battle: &Battle, mut names: Names) {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let started = server.restart();
    write_files(folder.path(), server, battle, &mut names);
    println!(" wall ms  exit    command");
    let mut timed = BTreeSet::from(["serve"]);
    print_row(started, "", "serve, until it listens");
    for line in lines_of(SCRIPT) {
        let [name, arguments] = line[..] else { panic!("commands.txt cannot be read at {line:?}") };
        timed.insert(name);
        if let Some(reason) = arguments.strip_prefix("not timed:") {
            println!("{:18}{name} is not timed:{reason}", "");
            continue;
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_arbiter"));
        command.args(name.split(' ')).args(names.in_text(arguments).split_whitespace()).current_dir(&folder);
        command.envs([
            ("ARBITER_HOME", "home"),
            ("ARBITER_SERVER", &server.url),
            ("ARBITER_TOKEN", OPERATOR),
        ]);
        command
            .env("ARBITER_ADMIN_TOKEN", OPERATOR)
            .env_remove("DATABASE_URL")
            .env_remove("ARBITER_DATABASE_URL");
        let began = Instant::now();
        let output = command.stdin(Stdio::null()).output().unwrap();
        print_row(began.elapsed(), &output.status.code().unwrap_or(-1).to_string(), name);
        // 1 is for a violation.
        if output.status.code() > Some(1) {
            println!("{:18}{:.200}", "", String::from_utf8_lossy(&output.stderr).replace('\n', " "));
        }
    }
    let missed: Vec<_> =
        bench::command_list().into_iter().filter(|name| !timed.contains(name.as_str())).collect();
    assert!(missed.is_empty(), "add these to benches/load/commands.txt: {missed:#?}");
}

fn print_row(time: Duration, exit: &str, command: &str) {
    println!("{:8.0}  {exit:6}  {command}", time.as_secs_f64() * 1000.0);
}

/// The battle's files, and a link to the seat that has the move.
fn write_files(folder: &Path, server: &Server, battle: &Battle, names: &mut Names) {
    std::fs::write(folder.join("scenario.json"), battle.scenario.to_string()).unwrap();
    let moves: Vec<_> =
        (1..=battle.files.len()).map(|number| format!("{number}-{}", battle.file_name)).collect();
    for (name, bytes) in moves.iter().zip(&battle.files) {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
    let (next, played) = moves.split_last().unwrap();
    names.set("next", next);
    names.set("played", played.join(" "));
    let way = battle.terms["played_by"].as_str();
    names.set("way", way.map(|way| format!("--played-by {way}")).unwrap_or_default());
    for (name, place) in [("first", 0), ("second", 1)] {
        names.set(name, battle.scenario["sides"][place].as_str().unwrap());
    }
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let scn = battles::real_file(&format!("Scenarios/{}.scn", battles::VITORIA));
    names.set("scn", scn.unwrap_or(example.join("import/Scenarios/Ford.scn")).to_string_lossy());
    names.set("examples", example.to_string_lossy());
    names.set("data", server.data().to_string_lossy());
    let route = format!("games/{}/seats/{}/links", names.get("long_game").unwrap(), played.len() % 2 + 1);
    let link: serde_json::Value = answer(server.posting(&route).json(&json!({}))).parse().unwrap();
    names.keep("invitation=/link", &link);
}
