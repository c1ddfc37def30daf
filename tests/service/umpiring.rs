//! Disputes, undoing, substitutes and results.

use serde_json::{Value, json};

use crate::harness::*;

fn statuses(answer: &Answer) -> Value {
    answer
        .expect(200)
        .as_array()
        .unwrap()
        .iter()
        .map(|matter| json!([matter["seq"], matter["rule"], matter["status"]]))
        .collect()
}

#[test]
fn a_finding_is_explained_answered_and_ruled_on() {
    let server = Server::shared();
    let book = "extends = ['battleground']\nrules.night-combat.penalty = 5";
    let players = server.seat(json!({"scenario": scenario(), "rulebook": book}), ["french", "prussian"]);
    let ([french, prussian], umpire) = (&players, players[0].umpire());
    server.play_example(&players, 3);
    let step = |who, verb: &str, rule: &str| {
        server.act(
            who,
            "/findings",
            json!({"seq": 3, "do": verb, "rule": rule, "text": format!("Words for {verb}"), "points": 20}),
        )
    };
    let penalty = || server.read(french, "/position").expect(200)["penalties"]["french"].clone();

    step(french, "dismiss", "night-combat").expect(403);
    step(prussian, "explain", "night-combat").expect(403);
    step(prussian, "let_stand", "wagon-standoff").expect(404);
    step(french, "explain", "night-combat").expect(200);
    step(prussian, "call_umpire", "night-combat").expect(200);
    step(prussian, "raise", "a claimed result").expect(200);
    step(prussian, "ask_replay", "raised-1").expect(200);
    server.play(prussian, &example_move(4)).expect(201);
    step(&umpire, "order_replay", "night-combat").refused(409, "play has gone on");
    assert_eq!(penalty(), 5);
    step(&umpire, "penalise", "night-combat").expect(200);
    assert_eq!(penalty(), 20);
    step(prussian, "let_stand", "night-combat").expect(409);
    step(&umpire, "dismiss", "night-combat").expect(200);
    assert_eq!(penalty(), 0);

    let of_third: Vec<_> = statuses(&server.read(french, "/findings"))
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row[0] == 3)
        .cloned()
        .collect();
    assert_eq!(
        json!(of_third),
        json!([
            [3, "night-combat", "dismissed"],
            [3, "night-movement", "played_on"],
            [3, "raised-1", "played_on"]
        ])
    );
    assert!(
        server
            .read(prussian, "/history")
            .text
            .contains(r#"explained \"night combat\" in move 3. “Words for explain”"#)
    );
    assert_sound(server, &french.game);
}

#[test]
fn playing_on_lets_an_illegal_unit_fight() {
    let (server, mut battle) = (Server::shared(), scenario());
    (battle["rulebook"], battle["play"]) = (json!("nhwc"), json!("phases"));
    let [french, prussian] = server.seat(json!({"scenario": battle}), ["french", "prussian"]);
    server.write(&french, "f1 to 12,5").expect(201);
    assert!(server.read(&french, "/reports/1").text.contains("over-allowance"));
    server.write(&prussian, "pass").expect(201);
    server.write(&french, "f1 fire at 14,5").expect(201);
    assert!(!server.read(&french, "/reports/3").text.contains("illegal-unit-fights"));
}

#[test]
fn a_sender_withdraws_alone_only_what_showed_him_nothing_and_no_undo_erases_a_sighting() {
    let (server, mut battle) = (Server::shared(), scenario());
    (battle["clock"]["start"], battle["parameters"]) =
        (json!("1813-10-15T12:00"), json!({"sight": {"day": 5}}));
    let [french, prussian] = server.seat(json!({"scenario": battle}), ["french", "prussian"]);
    let undo = |who, seq: i32| server.act(who, "/undo", json!({"seq": seq})).expect(200);
    let mut heads = vec![server.read(&french, "").expect(200)["head"].clone()];
    for seq in 1..=2 {
        heads.push(server.write(&french, "f1 face se").expect(201)["head"].clone());
        let game = undo(&french, seq);
        assert_eq!(game["to_play"]["side"], "french");
        heads.push(game["head"].clone());
    }
    assert!(heads.iter().all(|head| heads.iter().filter(|other| *other == head).count() == 1));

    server.write(&french, "f1 to 10,5").expect(201);
    assert_eq!(undo(&french, 3)["requests"]["undo"], json!({"side": "french", "seq": 3}));
    server.read(&prussian, "/reports/3").expect(200);
    assert_eq!(undo(&prussian, 3)["superseded"], json!([1, 2, 3]));
    let position = server.read(&french, "/position").expect(200);
    let has = |list: &str, id: &str, field: &str, value: Value| {
        position[list].as_array().unwrap().iter().any(|unit| unit["id"] == id && unit[field] == value)
    };
    assert!(has("units", "f1", "at", json!([6, 5])) && has("enemy", "p1", "in_view", json!(false)));
    assert!(
        server
            .read(&french, "/history")
            .text
            .contains("agreed to undo move 3. Example player 1 had been shown it.")
    );
    assert_eq!(server.read(&prussian, "/turns").expect(200)[2]["superseded"], true);

    server.write(&french, "pass").expect(201);
    server.write(&prussian, "pass").expect(201);
    server.act(&french.umpire(), "/undo", json!({"seq": 4, "reason": "Wrong file"})).expect(200);
    let before = server.read(&french, "/position").text;
    server.sql(&format!("update games set state = null where id = '{}'", french.game)).unwrap();
    assert_eq!(server.read(&french, "/position").text, before);
    server.write(&french, "pass").expect(201);
    assert_sound(server, &french.game);
}

#[test]
fn the_terms_say_who_undoes() {
    let server = Server::shared();
    for (undoer, by_players, by_umpire) in [("both_sides", 200, 409), ("umpire", 409, 200)] {
        let players =
            server.seat(json!({"scenario": scenario(), "terms": {"undo": undoer}}), ["french", "prussian"]);
        server.play_example(&players, 3);
        let undo = |who: &Player, seq: i32| server.act(who, "/undo", json!({"seq": seq, "reason": "A slip"}));
        undo(&players[0].umpire(), 3).expect(by_umpire);
        undo(&players[0], 1).expect(200);
        undo(&players[1], 1).expect(by_players);
    }
}

#[test]
fn a_substitute_gets_the_sides_history_and_the_silent_player_loses_it() {
    let server = Server::shared();
    let players = server.seat(json!({"scenario": scenario()}), ["french", "prussian", "prussian"]);
    let [french, silent, teammate] = &players;
    server.play_example(&players, 3);
    let form = reqwest::blocking::multipart::Form::new()
        .part("file", reqwest::blocking::multipart::Part::text("half").file_name("left wing.btl"));
    let route = format!("games/{}/drafts", french.game);
    let draft =
        Answer::to(server.request(reqwest::Method::POST, &route, Some(&teammate.token)).multipart(form))
            .expect(200)[0]["id"]
            .clone();
    server.read(french, &format!("/drafts/{draft}")).expect(404);

    let stale = server.envelope(silent, &[("t.json", &example_move(4))], json!({}));
    let replace = |email| {
        server.act(
            &french.umpire(),
            "/seats/2/replacement",
            json!({"name": "Example substitute", "email": email}),
        )
    };
    replace("PLAYER0@example.org").refused(409, "both sides");
    let invitation = replace("new@example.org").expect(200);
    server.read(silent, "/reports/2").expect(404);
    server.send(&stale).expect(403);
    for (key, token) in
        [(&Key::new(), Some(&*french.token)), (&french.key, None), (&Key::new(), Some(OPERATOR))]
    {
        server.accept(&invitation, key, token).refused(409, "both sides");
    }
    let substitute = server.join(&invitation, None);
    assert_eq!(server.read(&substitute, "/turns/2/files/turn.json").text.as_bytes(), example_move(2));
    assert_eq!(server.read(&substitute, &format!("/drafts/{draft}")).text, "half");
    server.play(&substitute, &example_move(4)).expect(201);
    assert_sound(server, &french.game);
}

#[test]
fn a_result_is_agreed_or_ruled_and_corrected_on_the_record() {
    let server = Server::shared();
    let [french, prussian] = server.example_game();
    let give = |who: &Player, level: &str| {
        server.act(who, "/result", json!({"winner": "french", "level": level, "reason": "The mill fell"}))
    };
    give(&french, "major").expect(200);
    assert_eq!(give(&prussian, "minor").expect(200)["ending"], Value::Null);
    let game = give(&french, "minor").expect(200);
    assert_eq!(json!([game["ending"]["by"], game["result"]["level"]]), json!(["agreement", "minor"]));
    assert_eq!(give(&french.umpire(), "major").expect(200)["result"]["level"], "major");
    give(&prussian, "minor").refused(409, "only a ruling");
    assert_eq!(server.chain(&french.game)[3..], ["result", "result", "result", "ended", "result"]);
}
