use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn a_new_game_shows_its_first_move_to_its_own_people_only() {
    let server = Server::shared();
    let [french, _] = server.example_game();
    let [stranger, _] = server.example_game();
    let to_play = &server.read(&french, "").expect(200)["to_play"];
    assert_eq!(
        json!([to_play["turn"], to_play["side"], to_play["phases"]]),
        json!([1, "french", ["movement", "offensive_fire", "charge", "melee"]])
    );
    server.play(&french, &example_move(1)).expect(201);
    for route in ["", "/turns", "/position", "/reports/1", "/turns/1/files/turn.json"] {
        let route = format!("games/{}{route}", french.game);
        server.get(&route, None).expect(401);
        server.get(&route, Some("no such token")).expect(401);
        server.get(&route, Some(&stranger.token)).expect(404);
    }
    assert_eq!(server.get("games", Some(&french.token)).expect(200).as_array().unwrap().len(), 1);
}

#[test]
fn a_bad_request_for_a_game_gets_the_faults_of_its_scenario_and_its_own_first() {
    let server = Server::shared();
    let mut broken = scenario();
    broken["units"][1]["at"] = json!([99, 0]);
    let players = json!([{"side": "french", "name": "A\u{0}", "email": "nowhere"}]);
    let faults =
        server.post("games", Some(OPERATOR), json!({"scenario": broken, "players": players})).expect(422);
    let places: Vec<_> = faults["faults"]
        .as_array()
        .unwrap()
        .iter()
        .map(|fault| json!([fault["file"], fault["place"]]))
        .collect();
    assert_eq!(json!(places), json!([["scenario", "units[1].at"], ["request", "players[0].name"]]));

    let one_player = json!([{"side": "french", "name": "Example"}]);
    server
        .post("games", Some(OPERATOR), json!({"scenario": scenario(), "players": one_player}))
        .refused(422, "\"prussian\" has no player");
    let mut own_book = scenario();
    own_book["rulebook"] = json!("config/rulebooks/battleground.toml");
    server
        .post("games", Some(OPERATOR), json!({"scenario": own_book, "players": one_player}))
        .refused(422, "rulebook: expected");
    server.post("games", None, json!({})).expect(401);
}

#[test]
fn every_error_is_a_problem_document() {
    let server = Server::shared();
    let [french, _] = server.example_game();
    let turns = format!("games/{}/turns", french.game);
    server.get("/nowhere", None).expect(404);
    server.get("games/not-an-id", Some(OPERATOR)).expect(404);
    for route in
        ["/reports/0", "/reports/99999999999", "/reports/x", "/turns/1/files/%00", "/position?view=%00"]
    {
        server.read(&french, route).expect(404);
    }
    server.read(&french, "/reports/1?format=pdf").expect(400);
    server.post("/healthz", None, json!({})).expect(405);
    server.post(&turns, None, json!({})).refused(400, "multipart/form-data");
    let torn = server
        .request(Method::POST, &turns, None)
        .header("content-type", "multipart/form-data; boundary=x")
        .body("--x\r\nContent");
    Answer::to(torn).expect(400);
    let form = reqwest::blocking::multipart::Form::new().text("dispatch", "{}");
    Answer::to(server.request(Method::POST, &turns, None).multipart(form))
        .refused(422, "signature: this part is missing");
    Answer::to(server.request(Method::POST, "games", Some(OPERATOR)).body("[".repeat(100_000)))
        .refused(422, "limit of 127 deep");
}

#[test]
fn an_organiser_who_plays_or_names_another_is_not_the_umpire() {
    let server = Server::shared();
    let account = server.post("accounts", Some(OPERATOR), json!({"name": "Example organiser"})).expect(201);
    let organiser = account["token"].as_str().unwrap();
    let role = |game: &Value, token| {
        let route = format!("games/{}", game["id"].as_str().unwrap());
        let (shown, position) = (
            server.get(&route, Some(token)).expect(200),
            server.get(&format!("{route}/position"), Some(token)).expect(200),
        );
        json!([shown["role"], position["units"].as_array().unwrap().len()])
    };
    let create = |umpire: Value| {
        server.create(organiser, json!({"scenario": scenario(), "umpire": umpire}), &["french", "prussian"])
    };

    let game = create(Value::Null);
    assert_eq!(role(&game, organiser), json!(["umpire", 12]));
    server.accept(&game["seats"][0], &Key::new(), Some(organiser)).expect(200);
    assert_eq!(role(&game, organiser), json!(["player", 6]));
    server.accept(&game["seats"][1], &Key::new(), Some(organiser)).refused(409, "both sides");

    assert_eq!(role(&create(json!("none")), organiser), json!(["organiser", 0]));
    let game = create(json!({"name": "Example umpire"}));
    let umpire = server.accept(&game["umpire"], &Key::new(), None).expect(200);
    assert_eq!(role(&game, organiser), json!(["organiser", 0]));
    assert_eq!(role(&game, umpire["token"].as_str().unwrap()), json!(["umpire", 12]));
}

#[test]
fn only_the_operator_makes_accounts_or_vouches_for_an_address() {
    let server = Server::shared();
    let [player, _] = server.example_game();
    server.post("accounts", Some(&player.token), json!({"name": "Example"})).expect(403);
    let seat = |side| json!({"side": side, "name": "Example", "email": "a@example.org", "confirmed": true});
    let request = json!({"sides": ["red", "blue"], "players": [seat("red"), seat("blue")]});
    server.post("games", Some(&player.token), request.clone()).expect(403);
    server.post("games", Some(OPERATOR), request).expect(201);
}

/// `ARBITER_UPDATE_DOCS=1` rewrites the file.
#[test]
fn the_openapi_file_is_what_the_routes_generate() {
    let served = format!("{:#}\n", Server::shared().get("openapi.json", None).expect(200));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/openapi.json");
    if std::env::var_os("ARBITER_UPDATE_DOCS").is_some() {
        std::fs::write(path, &served).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == served,
        "docs/openapi.json is stale; run the tests with ARBITER_UPDATE_DOCS=1"
    );
    for name in served.split("#/components/schemas/").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(
            served.contains(&format!("\n      \"{name}\": {{")),
            "the schema {name} is referred to, but missing"
        );
    }
}
