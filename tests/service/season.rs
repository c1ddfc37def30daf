//! A club's season: mishaps with seats and clocks, rounds that are taken back, and books that are kept.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::*;
use crate::timed_game::{FRENCH, PRUSSIAN, Site};
use crate::tournaments::start;

fn invitation(link: &Value) -> Value {
    json!({"invitation": link["link"].as_str().unwrap().rsplit('/').next()})
}

#[test]
fn a_link_for_a_seat_shuts_out_its_lost_key_and_gains_no_time() {
    let server = Server::shared();
    let [lost, _] =
        server.seat(json!({"scenario": scenario(), "terms": {"clock": {"days": 2}}}), ["french", "prussian"]);
    let before = server.read(&lost, "").expect(200)["clock"]["due"].clone();
    let stolen = server.envelope(&lost, &[("orders.txt", b"pass")], json!({}));
    let back =
        server.join(&invitation(&server.act(&lost.umpire(), "/seats/1/links", json!({})).expect(200)), None);
    server.send(&stolen).refused(403, "does not sign");
    assert_eq!(server.read(&lost, "").status, 404);
    assert_eq!(server.read(&back, "").expect(200)["clock"]["due"], before);
    server.write(&back, "pass").expect(201);
    assert_sound(server, &back.game);
}

#[test]
fn only_a_new_person_gets_a_fresh_clock() {
    let site = Site::start();
    let game = site.game(json!({}));
    let umpire = game.players[FRENCH].umpire();
    let due = || game.status()["clock"]["due"].clone();
    let first = due();
    site.clock.set("2027-05-02 12:00:00");
    site.server
        .act(&umpire, "/seats/1/replacement", json!({"name": "Another name", "email": "player0@example.org"}))
        .expect(200);
    assert_eq!(due(), first);
    let disguised =
        site.server.act(&umpire, "/seats/3/replacement", json!({"name": "A third name"})).expect(200);
    assert_ne!(due(), first);
    assert!(site.letter(FRENCH, "asks for a password").text.contains("Another name"));
    site.server.join(&disguised, Some(&game.players[FRENCH].token));
    assert_eq!(due(), first);
}

#[test]
fn an_extension_counts_from_now_and_absences_are_listed_and_charged_once() {
    let site = Site::start();
    let game = site.game(json!({}));
    site.clock.set("2027-05-10 12:00:00");
    let clock = &game.act(PRUSSIAN, "/clock", json!({"do": "extend", "days": 1})).expect(200)["clock"];
    assert!(
        clock["due"].as_str().unwrap().starts_with("2027-05-11T1") && clock["is_late"] == false,
        "{clock}"
    );
    for from in ["2027-06-01T00:00:00Z", "2027-06-03T00:00:00Z"] {
        game.act(FRENCH, "/clock", json!({"do": "absence", "from": from, "days": 14})).expect(200);
    }
    let sheet = game.read(PRUSSIAN, "/clock").expect(200);
    assert_eq!(
        json!([
            sheet["absence_hours_left"]["french"],
            sheet["clock"]["absences"][1]["from"],
            sheet["clock"]["extension_hours"]
        ]),
        json!([5 * 24, "2027-06-03T00:00:00Z", 24])
    );
}

#[test]
fn words_for_the_umpire_never_reach_the_opponent_and_a_game_with_none_does_not_offer_him() {
    let site = Site::start();
    let game = site.game(json!({}));
    let seq = game.pass(FRENCH);
    let explain = json!({"seq": seq, "rule": "separated-skirmisher-return", "do": "explain", "text": "A quiet word", "private": true});
    game.act(FRENCH, "/findings", explain.clone()).expect(200);
    game.act(FRENCH, "/concession", json!({})).expect(200);
    assert!(game.official("/history").text.contains("for the umpire only. “A quiet word”"));
    assert!(game.read(FRENCH, "/findings").text.contains("A quiet word"));
    assert!(
        ["/history", "/findings"]
            .iter()
            .all(|route| !game.read(PRUSSIAN, route).text.contains("A quiet word"))
    );
    let entries = Server::sql_at(&site.database, "select convert_from(body, 'UTF8') from entries").unwrap();
    assert!(!entries.concat().contains("A quiet word"));

    let alone = site.game(json!({"umpire": "none"}));
    alone.pass(FRENCH);
    alone.act(FRENCH, "/findings", explain).refused(409, "between themselves");
    assert!(!alone.read(PRUSSIAN, "/findings").text.contains("call_umpire"));
    let players = json!([{"side": "a", "name": "A"}, {"side": "b", "name": "B"}]);
    let request =
        json!({"sides": ["a", "b"], "players": players, "umpire": "none", "terms": {"undo": "umpire"}});
    site.server.post("games", Some(OPERATOR), request).refused(422, "no umpire");
}

#[test]
fn a_round_keeps_the_events_terms_names_who_is_left_out_and_can_be_taken_back_until_a_move() {
    let server = Server::shared();
    let organiser = server.account("Example round maker");
    let request = json!({"title": "Example", "format": "own", "template": {"scenario": scenario(), "terms": {"clock": {"days": 3}}}});
    let route = format!(
        "tournaments/{}",
        server.post("tournaments", Some(&organiser), request).expect(201)["id"].as_str().unwrap()
    );
    let post = |tail: &str, body| server.post(&format!("{route}{tail}"), Some(&organiser), body);
    Answer::to(
        server.request(Method::POST, &format!("{route}/entrants"), Some(&organiser)).body("Name\nA\nB\nC\n"),
    )
    .expect(200);
    let round = json!({"round": 1, "pairings": [[1, 2]], "template": {"scenario": scenario()}});
    let made = post("/rounds", round.clone()).expect(201);
    assert_eq!(made["left_out"], json!(["C"]));
    let first = server.join(&made["games"][0]["seats"][0], None);
    assert_eq!(server.read(&first, "").expect(200)["terms"]["clock"]["days"], 3);
    assert_eq!(post("/rounds/1/cancellation", json!({})).expect(200)["boards"], json!([]));
    assert_eq!(server.read(&first, "").expect(200)["ending"]["by"], "cancellation");
    let game = post("/rounds", round).expect(201)["games"][0]["id"].as_str().unwrap().to_owned();
    server.write(&Player { game, ..first }, "pass").expect(201);
    post("/rounds/1/cancellation", json!({})).refused(409, "A move has been made");
}

#[test]
fn this_is_me_takes_the_running_seats_and_can_be_taken_back_and_an_old_sheet_undoes_nothing() {
    let server = Server::shared();
    let organiser = server.account("Example unsure organiser");
    let sheet = "Name,Email\nA,\nB,b@example.org\n";
    let route = start(server, &organiser, "round_robin", sheet.into());
    let post = |tail: &str, body| server.post(&format!("{route}{tail}"), Some(&organiser), body);
    post("/rounds", json!({"round": 1})).expect(201);
    assert_eq!(
        post("/entrants/1", json!({"is_me": true})).expect(200)["boards"][0]["game"]["side"],
        "french"
    );
    post("/entrants/2", json!({"name": "My other self", "substitute": true}))
        .refused(403, "You are playing him");
    let view = post("/entrants/1", json!({"is_me": false})).expect(200);
    assert_eq!(
        json!([view["entrants"][0]["account"], view["boards"][0]["game"]["directs"]]),
        json!([null, true])
    );
    server.join(&invitation(&view), None);
    post("/entrants/2", json!({"name": "C", "email": "c@example.org"})).expect(200);
    let again =
        Answer::to(server.request(Method::POST, &format!("{route}/entrants"), Some(&organiser)).body(sheet))
            .expect(200);
    assert_eq!(json!([again["entrants"][1]["name"], again["entrants"][2]]), json!(["C", null]));
    assert!(again["message"].as_str().unwrap().ends_with("corrected: B."));
}

#[test]
fn a_kept_book_ends_a_game_with_its_result_and_costs_levels() {
    let server = Server::shared();
    let club = server.account("Example club");
    let book = "extends = ['battleground']\n[rules.over]\nends_game_when = \"side == 'prussian'\"\nends_in = 'minor_defeat'\nmessage = 'It is over.'\n\
        [rules.all-wrong]\nwhen = \"unit.id == 'f1'\"\nmessage = 'Wrong.'\npenalty_levels = 1";
    let send = |route, text: &str| {
        Answer::to(server.request(Method::POST, route, Some(&club)).body(text.to_owned()))
    };
    assert!(
        send("rulebook-checks", "extends = ['nwhc']").expect(200)["faults"][0]["cause"]
            .as_str()
            .unwrap()
            .contains("nhwc")
    );
    assert!(
        send("rulebook-checks", book).expect(200)["warnings"][0].as_str().unwrap().contains("'prussian'")
    );
    send("rulebooks?name=Ours", "extends = ['nhwc']").expect(201);
    let id = send("rulebooks?name=Ours", book).expect(201)["id"].clone();
    let kept = server.get("rulebooks", Some(&club)).expect(200);
    assert_eq!(json!([kept[0]["id"], kept[0]["name"], kept[1]]), json!([id, "Ours", null]));
    let mut mill = scenario();
    mill["rulebook"] = id;
    let [french, _] = server.seat(json!({"scenario": mill}), ["french", "prussian"]);
    server.write(&french, "pass").expect(201);
    assert_eq!(server.read(&french, "").expect(200)["result"], json!({"winner": "french", "level": "minor"}));
    assert!(
        server
            .get(&format!("/games/{}", french.game), Some(&french.token))
            .text
            .contains("1 level of victory")
    );
    assert_sound(server, &french.game);
}
