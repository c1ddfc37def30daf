//! Each folder of `tests/releases` holds the demo's database and a record, as one release stored them.

use std::path::{Path, PathBuf};

use reqwest::Method;
use serde_json::{Value, json};

use crate::ford;
use crate::harness::*;
use crate::peers::eventually;

fn releases() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases");
    let releases: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(releases.len() >= 3);
    releases
}

/// A server on a backup, and its games. The operator organises them, since no token was kept.
pub fn restored(backup: &Path, data: &Path) -> (Server, Vec<String>) {
    succeed(arbiter().arg("restore").arg(backup).arg("--data").arg(data));
    let server = Server::start(data);
    let sql = "insert into staff select tournaments.id, accounts.id, true from tournaments, accounts where is_operator
        on conflict do nothing";
    server.sql(sql).unwrap();
    let sql =
        "update games set organiser_id = (select id from accounts where is_operator) returning id::text";
    let games = server.sql(sql).unwrap();
    (server, games)
}

pub fn load(server: &Server, record: Vec<u8>) -> Value {
    Answer::to(server.request(Method::POST, "records", Some(OPERATOR)).body(record)).expect(201)
}

fn read(server: &Server, game: &str, route: &str) -> Value {
    server.get(&format!("games/{game}{route}"), Some(OPERATOR)).expect(200)
}

/// Seats a substitute for `side`.
pub fn take_over(server: &Server, game: &str, side: &Value) -> Player {
    let seats = read(server, game, "")["seats"].take();
    let seat = seats.as_array().unwrap().iter().find(|seat| seat["side"] == *side).unwrap();
    let route = format!("games/{game}/seats/{}/replacement", seat["number"]);
    let name = format!("Example substitute {}", seat["number"]);
    server.join(&server.post(&route, Some(OPERATOR), json!({"name": name})).expect(200), None)
}

/// Undoes the last part, and has its side send the same file again.
fn undo_and_play_on(server: &Server, game: &str) {
    let last = read(server, game, "/turns").as_array_mut().unwrap().pop().unwrap();
    let (seq, file) = (&last["seq"], &last["files"][0]);
    let route = format!("games/{game}/turns/{seq}/files/{}", file["save_as"].as_str().unwrap());
    let bytes = server.download(&route, OPERATOR);
    let undo = json!({"seq": seq, "reason": "Example"});
    let undone = server.post(&format!("games/{game}/undo"), Some(OPERATOR), undo).expect(200);
    assert_eq!(undone["superseded"], json!([seq]));
    let player = take_over(server, game, &last["side"]);
    server
        .send(&server.envelope(&player, &[(file["name"].as_str().unwrap(), &bytes)], json!({})))
        .expect(201);
}

/// Requires a sound record, of which all `turns` were judged again.
fn assert_replays(record: &[u8], turns: &Value) {
    let (status, verdict) = verify(record, &[]);
    assert!(status == 0 && verdict.contains(&format!("Moves judged again: {turns}.")), "{verdict}");
}

#[test]
fn every_stored_turn_replays_and_every_running_game_plays_on() {
    for release in releases() {
        let folder = tempfile::tempdir().unwrap();
        let (server, games) = restored(&release.join("backup.zip"), folder.path());
        let (other, _) = Server::apart(&folder.path().join("other"), &mut arbiter());
        assert!(games.len() >= 4);
        server.sql("update games set state = null").unwrap();
        let mut played_on = 0;
        for game in &games {
            let stored = read(&server, game, "");
            assert_eq!(read(&server, game, "/position")["to_play"]["side"], stored["to_play"]["side"]);
            let has_saves = read(&server, game, "/turns").to_string().contains(".bt");
            assert!(!has_saves || stored["terms"]["played_by"] == "saves", "{stored}");
            for route in ["/history", "/findings", "/story", "/reports/1"] {
                read(&server, game, route);
            }
            if stored["ending"].is_null() {
                undo_and_play_on(&server, game);
                played_on += 1;
            }
            // The end reveals the seed of any dice.
            let ruling = json!({"level": "draw", "reason": "Example"});
            let ended = server.post(&format!("games/{game}/result"), Some(OPERATOR), ruling).expect(200);
            let record = server.download(&format!("games/{game}/record"), OPERATOR);
            assert_replays(&record, &ended["seq"]);
            load(&other, record);
            assert_eq!(read(&other, game, "/position"), read(&server, game, "/position"));
        }
        assert!(played_on >= 3, "{release:?}");
    }
}

#[test]
fn every_stored_record_verifies_and_loads() {
    let folder = tempfile::tempdir().unwrap();
    let (server, _) = Server::apart(folder.path(), &mut arbiter());
    for release in releases() {
        let record = std::fs::read(release.join("record.zip")).unwrap();
        let loaded = load(&server, record.clone());
        assert_replays(&record, &read(&server, loaded["id"].as_str().unwrap(), "")["seq"]);
    }
}

#[test]
fn a_position_cached_by_another_version_is_rebuilt_once() {
    let server = Server::shared();
    let players = server.example_game();
    let game = &players[0].game;
    let column =
        |sql: &str| server.sql(&format!("select {sql} from games where id = '{game}'")).unwrap().remove(0);
    let deployment = column("encode(state, 'hex')");
    server.play_example(&players, 2);
    let position = read(server, game, "/position");

    let stale = format!("state = decode('{deployment}', 'hex'), state_engine = '0.0.1'");
    server.sql(&format!("update games set {stale} where id = '{game}'")).unwrap();
    assert_eq!(read(server, game, "/position"), position);
    eventually(|| (column("state_engine") == env!("CARGO_PKG_VERSION")).then_some(()));
    assert_eq!(read(server, game, "/position"), position);
    let is_rebuild = |line: &&String| line.contains("rebuilding") && line.contains(game);
    assert_eq!(server.log.lock().unwrap().iter().filter(is_rebuild).count(), 1);
}

#[test]
fn a_stored_game_with_no_term_gets_the_way_in_which_it_was_played() {
    let folder = tempfile::tempdir().unwrap();
    let (server, database) = Server::apart(folder.path(), &mut arbiter());
    let bte = ford::mailed(ford::BTL);
    let ways = [
        ("saves", "a.bte", &bte[..]),
        ("encrypted_saves", "a.bte", ford::ENCRYPTED),
        ("orders", "a.txt", b"pass"),
    ];
    let games = ways.map(|(way, name, bytes)| {
        let [allied, _] = ford::game(&server, json!({"played_by": way}));
        ford::send(&server, &allied, &[(name, bytes)]).expect(201);
        allied.game
    });
    let template = json!({"scenario": ford::scenario(), "terms": {"played_by": "saves"}});
    let request = json!({"title": "Example", "format": "own", "template": template});
    let event = server.post("tournaments", Some(OPERATOR), request).expect(201)["id"].take();
    let event = format!("tournaments/{}", event.as_str().unwrap());
    let roster = server.request(Method::POST, &format!("{event}/entrants"), Some(OPERATOR));
    Answer::to(roster.body("Example 1\nExample 2\n")).expect(200);
    let old_terms = r#"'{"forward_saves": true}'"#;
    Server::sql_at(&database, &format!("update games set terms = {old_terms}, is_outdated = true")).unwrap();
    let sql = format!(
        "update tournaments set template = jsonb_set(template::jsonb, '{{terms}}', {old_terms})::text"
    );
    Server::sql_at(&database, &sql).unwrap();

    server.stop("TERM");
    let mut command = arbiter();
    let server = Server::launch(
        folder.path(),
        command.env("DATABASE_URL", &database).env("ARBITER_ADMIN_TOKEN", OPERATOR),
    );
    for (game, (way, ..)) in games.iter().zip(ways) {
        assert_eq!(read(&server, game, "")["terms"]["played_by"], way);
    }
    let round = json!({"round": 1, "pairings": [[1, 2]]});
    let round = server.post(&format!("{event}/rounds"), Some(OPERATOR), round).expect(201);
    assert_eq!(read(&server, round["games"][0]["id"].as_str().unwrap(), "")["terms"]["played_by"], "saves");
}
