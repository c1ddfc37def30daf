//! How a request's body is read, and the words in which one is refused.

use reqwest::Method;
use serde_json::json;

use crate::harness::{Answer, OPERATOR, Server};

/// The place and the cause of the one fault in `json`.
fn fault_in(route: &str, json: &'static str) -> String {
    let request = Server::shared().request(Method::POST, route, Some(OPERATOR)).body(json);
    let problem = Answer::to(request).expect(422);
    let [fault] = &problem["faults"].as_array().unwrap()[..] else { panic!("{problem}") };
    format!("{}: {}", fault["place"].as_str().unwrap(), fault["cause"].as_str().unwrap())
}

#[test]
fn a_fault_has_its_place_and_a_plain_cause() {
    for (json, fault) in [
        ("[]", ": expected an object in { }, found a list of 0"),
        (r#"{"title": 5}"#, "title: expected text in quotes, found 5"),
        (r#"{"title": " "}"#, "title: this may not be blank"),
        (r#"{"title": "a", "title": "b"}"#, "title: this is given twice, and one of the two would be lost"),
        (r#"{"players": {}}"#, "players: expected a list in [ ], found an object"),
        (r#"{"players": [true]}"#, "players[0]: expected an object in { }, found true"),
        (r#"{"players": [{"side": "a"}]}"#, "players[0]: \"name\" is missing"),
        (r#"{"players": [{"side": "a", "name": null}]}"#, "players[0]: \"name\" is missing"),
        (r#"{"players": [{"side": "a", "name": "b", "mail": null}]}"#, "players[0].mail: unknown field"),
        (
            r#"{"umpire": "nobody"}"#,
            "umpire: expected \"none\" or an object in { }, found the text \"nobody\"",
        ),
        (r#"{"umpire": {"name": ""}}"#, "umpire.name: this may not be blank"),
        (r#"{"umpire": {"name": "a", "side": "b"}}"#, "umpire.side: unknown field"),
        (r#"{"terms": {"plain_replies": 1}}"#, "terms.plain_replies: expected true or false, found 1"),
        (r#"{"terms": {"talk_by_mail": true}}"#, "terms.talk_by_mail: unknown field"),
        (r#"{"terms": {"undo": 1}}"#, "terms.undo: expected text in quotes, found 1"),
        (
            r#"{"terms": {"undo": "nevr"}}"#,
            "terms.undo: expected either, both_sides, umpire or never, found \"nevr\"; did you mean \"never\"?",
        ),
        (
            r#"{"terms": {"clock": {"days": 1.5}}}"#,
            "terms.clock.days: expected a whole number from 1 to 365, found 1.5",
        ),
    ] {
        assert_eq!(fault_in("games", json), fault);
    }
    for (route, json, fault) in [
        ("me", r#"{"notices": {"move": false}}"#, "notices.move: unknown field"),
        ("me/keys", r#"{"rename": "x"}"#, ": \"name\" is missing"),
        ("tournaments", r#"{"title": "Example", "format": null}"#, ": \"format\" is missing"),
        (
            "tournaments",
            r#"{"title": "Example", "format": "swiss", "template": null}"#,
            ": \"template\" is missing",
        ),
        ("challenges", r#"{"battle": "x"}"#, "battle: expected an id, found the text \"x\""),
        ("challenges", r#"{"days": -1}"#, "days: expected a whole number from 0 to 65535, found -1"),
    ] {
        assert_eq!(fault_in(route, json), fault);
    }
}

#[test]
fn a_null_is_as_if_left_out_and_a_whole_number_may_have_a_point() {
    let server = Server::shared();
    let request = json!({
        "scenario": null,
        "sides": ["blue", "red"],
        "players": [
            {"side": "blue", "name": "Example", "email": null, "confirmed": null},
            {"side": "red", "name": "Another example"},
        ],
        "terms": {"undo": null, "plain_replies": null, "clock": {"days": 3.0, "grace_hours": null}},
        "umpire": null,
    });
    let created = server.post("games", Some(OPERATOR), request).expect(201);
    let game = server.get(&format!("games/{}", created["id"].as_str().unwrap()), Some(OPERATOR)).expect(200);
    assert_eq!(game["terms"]["undo"], "either");
    assert_eq!(
        game["terms"]["clock"],
        json!({"days": 3, "grace_hours": 24, "remind_hours": 24, "absence_days": 21})
    );
}
