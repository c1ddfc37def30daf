use std::process::Command;

use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn a_receipt_verifies_with_ssh_keygen_and_a_retry_gets_the_same_one() {
    let server = Server::shared();
    let [french, prussian] = server.example_game();
    let envelope = server.envelope(&french, &[("turn.json", &example_move(1))], json!({}));
    let receipt = server.send(&envelope).expect(201);
    assert_eq!(
        (&receipt["seq"], &receipt["dispatch_sha256"]),
        (&json!(1), &json!(sha256(&envelope.dispatch)))
    );
    assert_eq!(server.read(&prussian, "").expect(200)["head"], receipt["head"]);

    let folder = tempfile::tempdir().unwrap();
    let key = server.get("server-key", None).expect(200);
    std::fs::write(folder.path().join("signers"), format!("arbiter {}\n", key["key"].as_str().unwrap()))
        .unwrap();
    std::fs::write(folder.path().join("sig"), receipt["signature"].as_str().unwrap()).unwrap();
    let verify =
        ["-Y", "verify", "-f", "signers", "-I", "arbiter", "-n", "pbem-arbiter-receipt", "-s", "sig"];
    piped(Command::new("ssh-keygen").args(verify).current_dir(&folder), receipt["signed"].as_str().unwrap());

    server.play(&prussian, &example_move(2)).expect(201);
    assert_eq!(server.send(&envelope).expect(200), receipt);
    assert_eq!(server.chain(&french.game), ["created", "seat_accepted", "seat_accepted", "turn", "turn"]);
}

#[test]
fn only_a_key_of_the_side_signs_for_it() {
    let server = Server::shared();
    let [french, prussian] = server.example_game();
    let genuine = server.envelope(&french, &[("turn.json", &example_move(1))], json!({}));
    let signed = |signature| Envelope { signature, ..genuine.clone() };
    server
        .send(&signed(prussian.key.sign("pbem-arbiter", &genuine.dispatch)))
        .refused(403, "does not sign for \"french\"");
    server.send(&signed(french.key.sign("file", &genuine.dispatch))).refused(403, "-n pbem-arbiter");
    server.send(&signed("no signature".into())).refused(403, "expected an SSH signature");
    server
        .send(&Envelope { dispatch: format!("{}\r\n", genuine.dispatch), ..genuine.clone() })
        .refused(403, "has changed");

    server.send(&signed(format!("\u{feff}{}", genuine.signature.replace('\n', " \r\n")))).expect(201);
    // The opponent cannot confirm a guess at a played dispatch by signing it himself.
    server.send(&signed(prussian.key.sign("pbem-arbiter", &genuine.dispatch))).expect(403);
}

#[test]
fn a_refusal_says_why_and_stores_nothing() {
    let server = Server::shared();
    let [french, prussian] = server.example_game();
    let (turn, before) = (example_move(1), server.read(&french, "").text);
    let envelope = |extra| server.envelope(&french, &[("turn.json", &turn)], extra);
    let with_files = |files: &[(&str, &[u8])]| Envelope {
        files: files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect(),
        ..envelope(json!({}))
    };
    server.play(&prussian, &example_move(2)).refused(409, "It is not your move");
    server.send(&envelope(json!({"previous": "0".repeat(64)}))).refused(409, "moved on since it was signed");
    server.send(&envelope(json!({"notes": "x"}))).refused(422, "did you mean \"note\"?");
    server.send(&envelope(json!({"game": uuid::Uuid::nil()}))).refused(422, "signed for game");
    server.send(&with_files(&[("turn.json", b"{}")])).refused(422, "turn.json: this file has changed since");
    server.send(&with_files(&[])).refused(422, "no file with its hash was sent");
    server
        .send(&with_files(&[("turn.json", &turn), ("more.txt", b"x")]))
        .refused(422, "more.txt: this file was sent, but");
    server.play(&french, b"").refused(422, "the file is empty");
    server.play(&french, b"\x00\xff\x00").refused(422, "not valid JSON");
    server.play(&french, &vec![b' '; 17 << 20]).refused(413, "16 MiB");

    let faulty = json!({"turn": 1, "side": "french", "phases": {"movement": [
        {"do": "move", "unit": "f1", "path": [[9, 9]]}, {"do": "move", "unit": "p1", "path": [[13, 5]]}]}});
    let faults = &server.play(&french, faulty.to_string().as_bytes()).expect(422)["faults"];
    assert_eq!(
        json!([faults[0]["file"], faults[0]["place"], faults[1]["place"]]),
        json!(["turn.json", "phases.movement[0].path[0]", "phases.movement[1].unit"])
    );

    assert_eq!(server.read(&french, "").text, before);
    assert_eq!(
        server.sql(&format!("select count(*)::text from blobs where game_id = '{}'", french.game)).unwrap(),
        ["3"]
    );
}

#[test]
fn of_teammates_racing_for_one_move_one_wins_and_the_others_are_told_why() {
    let server = Server::shared();
    let [first, second, _] = server.seat(json!({"scenario": scenario()}), ["french", "french", "prussian"]);
    let turn = example_move(1);
    let envelopes: Vec<_> = (0..6)
        .map(|n| {
            server.envelope([&first, &second][n % 2], &[("t.json", &turn)], json!({"nonce": n.to_string()}))
        })
        .collect();
    let mut answers: Vec<_> = std::thread::scope(|scope| {
        let racers: Vec<_> = envelopes.iter().map(|envelope| scope.spawn(|| server.send(envelope))).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    });
    answers.sort_by_key(|answer| answer.status);
    answers[0].expect(201);
    answers[1..].iter().for_each(|answer| answer.refused(409, "Move 1 came from french"));
    assert_eq!(server.read(&second, "/reports/1").expect(200)["view"], "french");
}

#[test]
fn a_played_file_is_refused_unless_it_is_a_valid_turn_again() {
    let server = Server::shared();
    let mut by_phases = scenario();
    by_phases["play"] = json!("phases");
    let [french, prussian] = server.seat(json!({"scenario": by_phases}), ["french", "prussian"]);
    let pass = |side: &str| json!({"turn": 1, "side": side, "phases": {}}).to_string().into_bytes();
    server.play(&french, &pass("french")).expect(201);
    // Whether it matches the enemy's file is not for this side to learn.
    server.play(&prussian, &pass("french")).refused(422, "the move is with \"prussian\"");
    for player in [&prussian, &french, &prussian, &french, &prussian] {
        server.play(player, &pass(&player.side)).expect(201);
    }
    server.play(&french, &pass("french")).refused(422, "the same file as was played in move 1");
}

#[test]
fn each_reader_has_his_own_view_until_the_game_ends() {
    let server = Server::shared();
    let [french, prussian] = server.example_game();
    for seq in 1..=4 {
        server.play([&prussian, &french][seq % 2], &example_move(seq)).expect(201);
    }
    let everything = |player| {
        ["", "/turns", "/position", "/reports/2", "/reports/4"]
            .map(|route| server.read(player, route).text)
            .concat()
    };
    assert!(
        !everything(&french).contains("Reserve hussars") && everything(&prussian).contains("Reserve hussars")
    );
    assert!(!everything(&french).contains(&sha256(example_move(2))));
    assert_eq!(server.read(&french, "/turns").expect(200)[1]["receipt"], Value::Null);
    server.read(&french, "/turns/2/files/turn.json").expect(404);
    server.read(&french, "/reports/4?view=umpire").expect(403);
    server.read(&french, "/position?view=prussian").expect(403);
    assert_eq!(server.read(&prussian, "/turns/2/files/turn.json").text.as_bytes(), example_move(2));
    assert_eq!(server.read(&french, "/reports/4?view=public").expect(200)["findings"], json!([]));
    assert!(
        server.read(&french, "/reports/3?format=text").text.contains("VIOLATION: night-combat, clause 9")
    );
    let umpire = server.get(&format!("games/{}/reports/4", french.game), Some(OPERATOR));
    assert!(umpire.text.contains("Reserve hussars"));

    let concede = |player: &Player| {
        server.post(&format!("games/{}/concession", player.game), Some(&player.token), json!({}))
    };
    assert_eq!(concede(&french).expect(200)["ending"]["side"], "french");
    concede(&french).expect(200);
    concede(&prussian).refused(409, "over");
    server.play(&french, &example_move(5)).refused(409, "over");
    assert_eq!(server.read(&french, "/reports/4").text, umpire.text);
    assert_eq!(server.read(&french, "/turns/2/files/turn.json").text.as_bytes(), example_move(2));
    assert_eq!(server.chain(&french.game)[6..], ["turn", "ended"]);
}

#[test]
fn a_game_ends_with_its_last_turn() {
    let server = Server::shared();
    let mut short = scenario();
    short["clock"]["turns"] = json!(1);
    let [french, prussian] = server.seat(json!({"scenario": short}), ["french", "prussian"]);
    server.play(&french, &example_move(1)).expect(201);
    let last = server.envelope(&prussian, &[("turn.json", &example_move(2))], json!({}));
    let receipt = server.send(&last).expect(201);
    let game = server.read(&french, "").expect(200);
    assert_eq!(json!([game["to_play"], game["ending"]]), json!([null, {"by": "last_turn"}]));
    assert_eq!(server.send(&last).expect(200), receipt);
}

#[test]
fn a_file_may_travel_beside_the_turn_but_never_one_that_shows_the_army() {
    let server = Server::shared();
    let [french, prussian] = server.example_game();
    let turn = example_move(1);
    let beside = |name, bytes| {
        server.send(&server.envelope(
            &french,
            &[("turn.json", &turn), (name, bytes)],
            json!({"note": "Good luck"}),
        ))
    };
    beside("battle.btl", include_bytes!("../../examples/import/Scenarios/Ford.scn"))
        .refused(422, "shows both armies");
    let forwarded = json!({"files": [{"name": "turn.json", "sha256": sha256(&turn), "role": "both"}]});
    server
        .send(&server.envelope(&french, &[("turn.json", &turn)], forwarded))
        .refused(422, "never go to the opponent");
    beside("battle (1).bte", b"opaque").expect(201);
    let seen = &server.read(&prussian, "/turns").expect(200)[0];
    assert_eq!(
        json!([seen["note"], seen["files"][0]["name"], seen["files"][1]]),
        json!(["Good luck", "battle (1).bte", null])
    );
    assert_eq!(server.read(&prussian, "/turns/1/files/battle%20(1).bte").text, "opaque");
}

#[test]
fn a_game_in_custody_passes_files_on_and_claims_to_have_checked_nothing() {
    let server = Server::shared();
    let [red, blue] = server.seat(json!({"sides": ["red", "blue"]}), ["red", "blue"]);
    let send =
        |player, bytes: &[u8], extra| server.send(&server.envelope(player, &[("game.bte", bytes)], extra));
    send(&red, b"one", json!({"next": "red"})).expect(201);
    send(&red, b"two", json!({})).expect(201);
    send(&blue, b"two", json!({})).refused(422, "the file that you received with move 2");
    assert_eq!(server.read(&blue, "/turns/2/files/game.bte").text, "two");
    assert_eq!(server.read(&blue, "/reports/2").expect(200)["not_checked"][0]["rule"], "all");
}
