//! A finding is one matter for every reader, with an umpire or with none.

use std::path::Path;

use serde_json::{Value, json};

use crate::harness::*;
use crate::releases::{load, restored, take_over};

pub const RULE: &str = "separated-skirmisher-return";
pub const PENALTY: &str = "penalty = 50\npenalty_levels = 1";
pub const FORFEIT: &str = "Penalties have cost French 50 victory points and 1 level of victory.";

/// A request for a game in which French skirmishers, whom the Prussians cannot see, break [`RULE`] by standing still.
/// `rule` changes that rule in the book.
pub fn hidden_breach(rule: &str) -> Value {
    let mut mill = scenario();
    mill["clock"]["start"] = json!("1813-10-15T09:00");
    mill["parameters"] = json!({"sight": {"day": 4}});
    mill["units"].as_array_mut().unwrap().push(json!({
        "id": "f1s", "side": "french", "arm": "infantry", "formation": "skirmish",
        "parent": "f1", "strength": 50, "at": [1, 1], "facing": "e"}));
    json!({"scenario": mill, "rulebook": format!("extends = ['battleground']\n[rules.{RULE}]\n{rule}")})
}

/// That game after its first move, with no umpire.
pub fn between_friends(server: &Server, rule: &str) -> [Player; 2] {
    let mut request = hidden_breach(rule);
    request["umpire"] = "none".into();
    request["confirmed"] = true.into();
    let players = server.seat(request, ["french", "prussian"]);
    server.write(&players[0], "pass").expect(201);
    players
}

pub fn step(server: &Server, who: &Player, seq: i32, verb: &str) -> Answer {
    let step =
        json!({"seq": seq, "rule": RULE, "do": verb, "text": format!("Words for {verb}"), "points": 100});
    server.act(who, "/findings", step)
}

pub fn matters(server: &Server, who: &Player) -> Vec<Value> {
    serde_json::from_value(server.read(who, "/findings").expect(200)).unwrap()
}

pub fn page(server: &Server, who: &Player, path: &str) -> String {
    let answer = server.get(&format!("/games/{}{path}", who.game), Some(&who.token));
    assert_eq!(answer.status, 200, "{path}: {}", answer.text);
    answer.text
}

fn french_penalty(server: &Server, who: &Player) -> Value {
    server.read(who, "/position").expect(200)["penalties"]["french"].take()
}

#[test]
fn every_step_on_a_hidden_violation_reaches_both_sides_and_a_ruling_replaces_the_penalty() {
    let server = Server::shared();
    let [french, prussian] = server.seat(hidden_breach(PENALTY), ["french", "prussian"]);
    let umpire = french.umpire();
    server.write(&french, "pass").expect(201);
    step(server, &french, 1, "explain").expect(200);
    step(server, &prussian, 1, "accept_penalty").expect(409);
    step(server, &prussian, 1, "let_stand").expect(200);
    assert_eq!(french_penalty(server, &french), 50);
    step(server, &umpire, 1, "penalise").expect(200);
    assert_eq!(french_penalty(server, &french), 100);
    for reader in [&french, &prussian, &umpire] {
        let [matter] = &matters(server, reader)[..] else { panic!("one breach is one matter") };
        assert_eq!(
            json!([matter["rule"], matter["level"], matter["status"]]),
            json!([RULE, "violation", "penalised"])
        );
        assert_eq!(matter["forfeit"], json!({"points": 100, "levels": 1}));
        assert_eq!(server.read(reader, "/history").text.matches("Words for").count(), 3);
    }
}

#[test]
fn the_explanation_of_a_hidden_query_goes_to_the_opponent_only_if_there_is_no_umpire() {
    let server = Server::shared();
    let [french, prussian] = server.seat(hidden_breach("level = 'query'"), ["french", "prussian"]);
    server.write(&french, "pass").expect(201);
    step(server, &prussian, 1, "call_umpire").expect(404);
    step(server, &french, 1, "explain").expect(200);
    step(server, &french.umpire(), 1, "warn").expect(200);
    let told = server.read(&prussian, "/history").text + &server.read(&prussian, "/findings").text;
    assert!(told.contains("has not been shown") && !told.contains("Words") && !told.contains(RULE), "{told}");

    let [french, prussian] = between_friends(server, "level = 'query'");
    assert!(matters(server, &prussian).is_empty());
    assert!(page(server, &french, "").contains("Your opponent will read it, and so learn of this query"));
    step(server, &french, 1, "explain").expect(200);
    let opened = &matters(server, &prussian)[0];
    assert_eq!(json!([opened["level"], opened["may"]]), json!(["query", ["let_stand", "ask_replay"]]));
    step(server, &prussian, 1, "let_stand").expect(200);
    assert!(page(server, &prussian, "").contains("Words for let_stand"));
}

#[test]
fn with_no_umpire_the_opponent_waives_the_penalty_or_accepts_it_once_and_for_all() {
    let server = Server::shared();
    for (verb, points, status) in [("let_stand", 0, "let_stand"), ("accept_penalty", 50, "penalty_accepted")]
    {
        let [french, prussian] = between_friends(server, PENALTY);
        let matter = &matters(server, &prussian)[0];
        assert_eq!(matter["may"], json!(["let_stand", "ask_replay", "accept_penalty"]));
        assert_eq!(matter["book_penalty"], json!({"points": 50, "levels": 1}));
        step(server, &french, 1, verb).expect(403);
        step(server, &prussian, 1, "ask_replay").expect(200);
        assert_eq!(step(server, &prussian, 1, verb).expect(200)[0]["status"], status);
        assert_eq!(server.read(&french, "").expect(200)["requests"]["undo"], Value::Null);
        assert_eq!(french_penalty(server, &french), points);
        for reader in [&french, &prussian] {
            assert_eq!(page(server, reader, "").contains(FORFEIT), points > 0);
        }
        assert_eq!(server.read(&prussian, "/moves/1").text.contains("It was let stand"), points == 0);
        assert!(!server.read(&prussian, "/reports/1").text.contains("It was let stand"));
        for second_thought in ["let_stand", "ask_replay", "accept_penalty"] {
            step(server, &prussian, 1, second_thought).refused(409, "already marked");
        }
    }
    let [_, prussian] = between_friends(server, "");
    step(server, &prussian, 1, "accept_penalty").refused(409, "no penalty");
}

/// Version 0.2.0 kept this game. The book took 50 points for a wagon, and the umpire 100 more for `withheld`.
#[test]
fn steps_that_were_stored_on_a_withheld_finding_belong_to_the_real_matter() {
    let folder = tempfile::tempdir().unwrap();
    let backup = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases/0.2.0/withheld-backup.zip");
    let (upgraded, games) = restored(&backup, folder.path());
    let (other, _) = Server::apart(&folder.path().join("other"), &mut arbiter());
    load(&other, upgraded.download(&format!("games/{}/record", games[0]), OPERATOR));
    for server in [&upgraded, &other] {
        let [french, allied] = ["french", "allied"].map(|side| take_over(server, &games[0], &side.into()));
        for reader in [&french, &allied, &french.umpire()] {
            let [matter] = &matters(server, reader)[..] else { panic!("one breach is one matter") };
            assert_eq!(json!([matter["rule"], matter["status"]]), json!(["wagon-standoff", "penalised"]));
            assert_eq!(matter["steps"].as_array().unwrap().len(), 2);
        }
        assert_eq!(french_penalty(server, &french), 100);
        let dismissal = json!({"seq": 1, "rule": "withheld", "do": "dismiss", "text": "It was screened"});
        assert_eq!(
            server.act(&french.umpire(), "/findings", dismissal).expect(200)[0]["status"],
            "dismissed"
        );
        assert_eq!(french_penalty(server, &french), 0);
    }
}

#[test]
fn with_no_umpire_a_dispute_ends_when_play_goes_on_or_the_game_does() {
    let server = Server::shared();
    for plays_on in [true, false] {
        let [french, prussian] = between_friends(server, PENALTY);
        let disputed = || server.read(&french, "").expect(200)["requests"]["disputed"].take();
        step(server, &prussian, 1, "raise").expect(200);
        step(server, &prussian, 1, "ask_replay").expect(200);
        server.act(&french, "/undo", json!({"seq": 1, "decline": true})).expect(200);
        assert_eq!(json!([matters(server, &french)[0]["status"], disputed()]), json!(["in_dispute", [1]]));
        if plays_on {
            server.write(&prussian, "pass").expect(201);
        } else {
            server.act(&french, "/concession", json!({})).expect(200);
        }
        assert_eq!(disputed(), json!([]));
        assert!(!page(server, &french, "/moves/1").contains("n dispute"));
    }
}

#[test]
fn an_undone_move_leaves_nothing_to_answer() {
    let server = Server::shared();
    for verb in ["accept_penalty", "ask_replay"] {
        let [french, prussian] = between_friends(server, PENALTY);
        step(server, &prussian, 1, verb).expect(200);
        if verb == "accept_penalty" {
            server.act(&prussian, "/undo", json!({"seq": 1})).expect(200);
        }
        server.act(&french, "/undo", json!({"seq": 1})).expect(200);
        let matter = &matters(server, &prussian)[0];
        assert_eq!(json!([matter["status"], matter["may"]]), json!(["replayed", []]));
        step(server, &prussian, 1, "let_stand").refused(409, "undone");
        assert!(!page(server, &prussian, "").contains("Penalties have cost"));
    }
}

#[test]
fn a_matter_stays_open_and_listed_through_the_opponents_defensive_fire() {
    let (server, mut battle) = (Server::shared(), scenario());
    battle["play"] = json!("phases");
    for asks in [true, false] {
        let request = json!({"scenario": battle, "umpire": "none", "confirmed": true});
        let [french, prussian] = server.seat(request, ["french", "prussian"]);
        server.write(&french, "f1 to 12,5").expect(201);
        server.write(&prussian, "pass").expect(201);
        server.write(&french, "pass").expect(201);
        let link = "/moves/1#matter-1-over-allowance";
        assert!(page(server, &prussian, "").contains(link) && !page(server, &french, "").contains(link));
        let ask = || {
            server.act(
                &prussian,
                "/findings",
                json!({"seq": 1, "rule": "over-allowance", "do": "ask_replay"}),
            )
        };
        if asks {
            ask().expect(200);
            assert_eq!(
                server.act(&french, "/undo", json!({"seq": 1})).expect(200)["superseded"],
                json!([1, 2, 3])
            );
            server.act(&french, "/concession", json!({})).expect(200);
            let record = server.download(&format!("games/{}/record", french.game), &french.token);
            assert_eq!(verify(&record, &[]).0, 0);
        } else {
            server.write(&prussian, "Turn 1\npass").expect(201);
            ask().refused(409, "play has gone on");
        }
        assert!(!page(server, &prussian, "").contains(link));
    }
}
