//! A save that was made before its turn was ended.

use serde_json::json;

use crate::ford::{self, BTL, mailed};
use crate::harness::*;

/// The Allies have moved, and are still to move.
fn unended() -> Vec<u8> {
    mailed(&BTL.replace("1811 5 3 9 30 0 0 1 20", "1811 5 3 9 30 1 0 1 20"))
}

#[test]
fn it_is_kept_from_the_opponent_and_the_ended_one_is_the_move() {
    let server = Server::shared();
    let [allied, french] = &ford::game(server, json!({"played_by": "saves"}));
    ford::send(server, allied, &[("half.bte", &unended())]).expect(201);
    let get = |player: &Player, path: &str| {
        server.get(&format!("games/{}{path}", player.game), Some(&player.token))
    };
    assert_eq!(get(french, "").expect(200)["to_play"]["side"], "allied");
    assert!(get(allied, "/reports/1").text.contains("End the turn"));
    assert_eq!(get(french, "/reports/1").expect(200)["events"], json!([]));
    assert_eq!(
        [allied, french].map(|player| get(player, "/turns/1/files/half.bte").status == 200),
        [true, false]
    );

    ford::send(server, allied, &[("turn.bte", &mailed(BTL))]).expect(201);
    let report = get(french, "/reports/2").expect(200);
    assert_eq!((&report["evidence"], &report["next"]["side"]), (&json!("position"), &json!("french")));
    assert_eq!(
        ["1/files/half.bte", "2/files/turn.bte"]
            .map(|file| get(french, &format!("/turns/{file}")).status == 200),
        [false, true]
    );
}

#[test]
fn the_command_says_first_that_it_was_not_passed_on() {
    let server = Server::shared();
    let request = json!({"scenario": ford::scenario(), "terms": {"played_by": "saves"}});
    let created = server.create(OPERATOR, request, &["allied", "french"]);
    let home = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| {
        succeed(arbiter().args(arguments).env("ARBITER_HOME", "home").current_dir(&home))
    };
    run(&["join", created["seats"][0]["invitation"].as_str().unwrap(), "--server", &server.url]);
    std::fs::write(home.path().join("turn.bte"), unended()).unwrap();
    let said = run(&["submit", "turn.bte"]);
    assert!(said.starts_with("Your save was not passed on") && !said.contains("Accepted"), "{said}");
}

#[test]
fn its_sender_can_insist() {
    let server = Server::shared();
    let [allied, french] = &ford::game(server, json!({"played_by": "saves"}));
    let files = [("turn.bte", &unended()[..])];
    ford::send(server, allied, &files).expect(201);
    ford::send(server, allied, &files).refused(422, "send it for custody");
    server.send(&server.envelope(allied, &files, json!({"custody": true}))).expect(201);
    let report = server.get(&format!("games/{}/reports/2", french.game), Some(&french.token)).expect(200);
    assert_eq!((&report["evidence"], &report["next"]["side"]), (&json!("position"), &json!("french")));
}

#[test]
fn a_picture_sent_in_its_place_uses_no_move() {
    let server = Server::shared();
    let [allied, _] = &ford::game(server, json!({"played_by": "saves"}));
    ford::send(server, allied, &[("field.jpg", b"\xff\xd8\xff\xe0\0\x10JFIF\0")]).refused(422, "not a save");
    ford::send(server, allied, &[("turn.bte", &mailed(BTL))]).expect(201);
}
