//! Published scenarios, which are not ours to ship.
//!
//! These tests are reported as ignored, unless `scripts/test` finds the files and asks for them.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::*;

fn scenarios() -> PathBuf {
    let folder =
        std::env::var_os("ARBITER_REAL_FILES").expect("ARBITER_REAL_FILES names the folder of real files");
    PathBuf::from(folder).join("Scenarios")
}

#[test]
#[ignore = "needs real game files"]
fn every_real_scenario_imports_with_a_unit_for_each_counter() {
    let folder = scenarios();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let scenario: Value = succeed(arbiter().args(["import"]).arg(&path)).parse().unwrap();
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        let counters = text
            .lines()
            .skip(13)
            .take_while(|line| line.trim_end() != "0")
            .filter(|line| line.starts_with("1 "));
        assert_eq!(scenario["units"].as_array().unwrap().len(), counters.count(), "{path:?}");
    }
}

#[test]
#[ignore = "needs real game files"]
fn vitoria_takes_a_turn_from_ssh_keygen_and_curl_and_survives_a_kill() {
    let folder = scenarios();
    let scenario: Value =
        succeed(arbiter().arg("import").arg(folder.join("167.Vitoria1_21June13.scn"))).parse().unwrap();
    assert_eq!(scenario["units"].as_array().unwrap().len(), 389);

    let work = tempfile::tempdir().unwrap();
    let server = Server::start(work.path());
    let [allied, french] =
        server.seat(json!({"scenario": scenario, "terms": {"played_by": "orders"}}), ["allied", "french"]);
    let turn = json!({"format": 1, "turn": 1, "side": "allied", "phases": {"movement": [
        {"do": "arrive", "group": "r1"}, {"do": "move", "unit": "2.2.2.2.5", "path": [[11, 99]]}]}});
    let envelope = server.envelope(&allied, &[("turn.json", turn.to_string().as_bytes())], json!({}));
    std::fs::write(work.path().join("turn.json"), turn.to_string()).unwrap();
    std::fs::write(work.path().join("dispatch.json"), envelope.dispatch).unwrap();
    succeed(
        Command::new("ssh-keygen")
            .args(["-Y", "sign", "-n", "pbem-arbiter", "-f"])
            .arg(allied.key.path())
            .arg("dispatch.json")
            .current_dir(&work),
    );
    let curl = |server: &Server| {
        let form = [
            "-sSf",
            "-F",
            "dispatch=@dispatch.json",
            "-F",
            "signature=@dispatch.json.sig",
            "-F",
            "file=@turn.json",
        ];
        succeed(
            Command::new("curl")
                .args(form)
                .arg(format!("{}/api/v1/games/{}/turns", server.url, allied.game))
                .current_dir(&work),
        )
    };
    let reports =
        |server: &Server| [&allied, &french].map(|player| server.read(player, "/reports/1").expect(200));
    let (receipt, before) = (curl(&server), reports(&server));
    assert_eq!(before[0]["events"].as_array().unwrap().len(), 15);
    assert_ne!(before[0]["events"], before[1]["events"]);

    server.stop("KILL");
    let server = Server::start(work.path());
    assert_eq!((curl(&server), reports(&server)), (receipt, before));
    server.play(&french, br#"{"turn": 1, "side": "french", "phases": {}}"#).expect(201);
}

#[test]
#[ignore = "needs real game files"]
fn vitoria_with_a_line_skirmisher_moved_from_its_battalion_is_flagged_as_a_turn() {
    let folder = scenarios();
    let (original, work) = (folder.join("167.Vitoria1_21June13.scn"), tempfile::tempdir().unwrap());
    let imported = succeed(arbiter().arg("import").arg(&original));
    let text = encoding_rs::WINDOWS_1252.decode(&std::fs::read(original).unwrap()).0.into_owned();
    // No line battalion starts with skirmishers out, so this one sends a company three hexes off.
    let edit = |line: &str| match line {
        "1813 6 21 8 0 1 0 1 45" => "1813 6 21 8 0 0 0 1 45\r\n".into(),
        _ if line.starts_with("1 2.2.2.5.2 ") => {
            format!("{}\r\n1 2.2.2.5.2 2 4 90 0 0 8650752 17 98\r\n", line.replace(" 522 ", " 432 "))
        }
        _ => format!("{line}\r\n"),
    };
    std::fs::write(work.path().join("turn.btl"), text.lines().map(edit).collect::<String>()).unwrap();
    std::fs::write(work.path().join("vitoria.json"), &imported).unwrap();
    let output = arbiter()
        .args(["check", "vitoria.json", "turn.btl", "--json", "--as", "umpire"])
        .current_dir(&work)
        .output()
        .unwrap();
    let reports: Value = serde_json::from_slice(&output.stdout).unwrap();
    let is_it = |finding: &&Value| {
        finding["rule"] == "skirmisher-tether" && finding["units"] == json!(["2.2.2.5.2-s1"])
    };
    assert_eq!(reports[0]["findings"].as_array().unwrap().iter().find(is_it).unwrap()["level"], "violation");
}

#[test]
#[ignore = "needs real game files"]
fn vitoria_played_by_bte_is_judged_and_passed_on_and_names_no_enemy() {
    let folder = scenarios();
    let original = folder.join("167.Vitoria1_21June13.scn");
    let scenario: Value = succeed(arbiter().arg("import").arg(&original)).parse().unwrap();
    let text = encoding_rs::WINDOWS_1252.decode(&std::fs::read(original).unwrap()).0.into_owned();
    let server = Server::shared();
    let request = json!({"scenario": scenario, "terms": {"played_by": "saves"}});
    let players = server.seat(request, ["allied", "french"]);
    for (seq, clock) in [(1, "1813 6 21 8 0 0 0 1 45"), (2, "1813 6 21 8 15 1 0 2 45")] {
        let position = text.replace("1813 6 21 8 0 1 0 1 45", clock);
        let save = format!("----- PEM Header -----\n1 0 -1 -1\n{position}----- PEM Middle -----\n");
        let save = encoding_rs::WINDOWS_1252.encode(&save).0;
        let sender = &players[(seq + 1) % 2];
        server.send(&server.envelope(sender, &[("turn.bte", &save)], json!({}))).expect(201);
        let route = format!("games/{}/turns/{seq}/files/turn.bte", sender.game);
        assert_eq!(server.download(&route, &players[seq % 2].token), *save);
        for player in &players {
            assert_eq!(server.read(player, &format!("/reports/{seq}")).expect(200)["evidence"], "position");
            let told =
                server.read(player, &format!("/reports/{seq}")).text + &server.read(player, "/position").text;
            let enemies =
                scenario["units"].as_array().unwrap().iter().filter(|unit| unit["side"] != player.side);
            // A clause's number can look like an id.
            let told = told.replace("\"clause\":\"", "");
            assert_eq!(enemies.filter(|unit| told.contains(&unit["id"].to_string())).count(), 0);
        }
    }
    assert_sound(server, &players[0].game);
}

#[test]
#[ignore = "needs real game files"]
fn no_real_scenario_draws_a_finding_before_anyone_has_moved() {
    let work = tempfile::tempdir().unwrap();
    let [battle, pass] = ["battle.json", "pass.txt"].map(|name| work.path().join(name));
    std::fs::write(&pass, "pass").unwrap();
    let paths: Vec<_> = scenarios().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    for (path, book) in paths.iter().flat_map(|path| [(path, "battleground"), (path, "nhwc")]) {
        std::fs::write(&battle, succeed(arbiter().args(["import", "--rulebook", book]).arg(path))).unwrap();
        let checked = arbiter().arg("check").args([&battle, &pass, &pass]).arg("--json").output().unwrap();
        let reports: Vec<Value> = serde_json::from_slice(&checked.stdout).unwrap();
        let findings = reports.iter().flat_map(|report| report["findings"].as_array().unwrap());
        let flagged: Vec<_> = findings.filter(|finding| finding["level"] != "note").collect();
        assert!(reports.len() == 2 && flagged.is_empty(), "{path:?} under {book}: {flagged:?}");
    }
}
