//! Knockouts from the draw to their winner, and what the staff and viewers of any tournament see and can do.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::*;
use crate::matters::{hidden_breach, page};
use crate::timed_game::Site;
use crate::tournaments::Cup;

fn knockout(field: usize) -> Cup {
    Cup::start(json!({"format": "knockout", "public": true, "template": {"scenario": scenario()}}), field)
}

fn rule(player: &Player, winner: Option<&str>, level: &str) -> Value {
    let result = json!({"winner": winner, "level": level, "reason": "Example"});
    Server::shared().post(&format!("games/{}/result", player.game), Some(OPERATOR), result).expect(200)
}

#[test]
fn a_knockout_names_its_winner_takes_no_late_entrant_and_warns_of_a_late_correction() {
    let (server, mut cup) = (Server::shared(), knockout(4));
    cup.post("/rounds", json!({"round": 1, "pairings": [[1, 2]]})).refused(409, "Example 3 is still in");
    let semi_finals = cup.seat_round(json!(null));
    cup.post("/entrants/new", json!({"name": "Example late"})).refused(409, "would never be paired");
    let sheet = server.request(Method::POST, &format!("{}/entrants", cup.route), Some(OPERATOR));
    Answer::to(sheet.body("Example 1\nExample late\n")).refused(409, "drawn without Example late");
    semi_finals.iter().for_each(|(_, [french, _])| drop(rule(french, Some("french"), "minor")));
    let [(finalists, [french, _])] = &cup.seat_round(json!(null))[..] else { panic!("there is one final") };
    assert_eq!((*finalists, &cup.view()["is_over"]), ([1, 2], &json!(false)));
    assert_eq!(rule(french, Some("prussian"), "minor")["message"], Value::Null);

    let view = cup.view();
    assert_eq!(json!([view["is_over"], view["winners"], view["has_rounds_left"]]), json!([true, [2], false]));
    let shown = cup.page(Some(OPERATOR));
    assert!(shown.contains("<strong>Example 2</strong> has won") && !shown.contains("Make round"), "{shown}");
    cup.post("/rounds", json!({"round": 3})).refused(409, "won by Example 2");

    let semi_finalist = &semi_finals[0].1[0];
    assert!(page(server, &semi_finalist.umpire(), "").contains("has been drawn from this result"));
    let warning = "Example 4 goes on from round 1 in place of Example 1";
    assert!(rule(semi_finalist, Some("prussian"), "minor")["message"].as_str().unwrap().contains(warning));
    assert!(cup.page(None).contains(warning));
    rule(semi_finalist, Some("french"), "major");
    assert_eq!(cup.view()["warnings"], json!([]));
}

#[test]
fn a_drawn_tie_goes_against_the_side_that_the_book_penalised() {
    let mut cup = Cup::start(json!({"format": "knockout", "template": hidden_breach("penalty = 100")}), 2);
    let (_, [french, _]) = cup.seat_round(json!(null)).remove(0);
    Server::shared().write(&french, "pass").expect(201);
    assert_eq!(cup.view()["standings"][0]["penalties"], 0);
    rule(&french, None, "draw");
    let view = cup.view();
    assert_eq!(
        json!([view["winners"], view["bracket"][0]["decided_by"], view["standings"][1]["penalties"]]),
        json!([[2], "penalties", 100])
    );
    assert_eq!(
        Server::shared().get(&format!("{}/totals", cup.route), Some(OPERATOR)).expect(200)[0]["points"],
        100
    );
}

#[test]
fn a_club_can_have_a_drawn_tie_decided_on_losses() {
    let server = Server::shared();
    for pairing in [[1, 2], [2, 1]] {
        let mut cup = knockout(2);
        let (_, players) = cup.seat_round(json!([pairing])).remove(0);
        server.play_example(&players, 4);
        rule(&players[0], None, "draw");
        assert_eq!(cup.view()["bracket"][0]["decided_by"], "seed");
        let score = server.read(&players[0], "/score").expect(200);
        let lost = [0, 1].map(|side| score["sides"][side]["losses"]["men"].as_u64().unwrap());
        let view = cup.post("/scoring", json!({"ties_on_losses": true})).expect(200);
        assert_eq!(
            json!([view["bracket"][0]["decided_by"], view["winners"]]),
            json!(["losses", [pairing[usize::from(lost[1] < lost[0])]]])
        );
    }
}

#[test]
fn a_round_is_taken_back_once_its_moves_are_undone_and_never_loses_a_result_unasked() {
    let (server, mut cup) = (Server::shared(), knockout(4));
    let games = cup.seat_round(json!(null));
    let (played, ruled) = (&games[0].1[0], &games[1].1[0]);
    rule(ruled, Some("french"), "forfeit");
    server.write(played, "pass").expect(201);
    let discard = json!({"discard_results": true});
    cup.post("/rounds/1/cancellation", discard.clone()).refused(409, "A move has been made");
    server.act(&played.umpire(), "/undo", json!({"seq": 1, "reason": "Example"})).expect(200);
    cup.post("/rounds/1/cancellation", json!({})).refused(409, "results of Example 2 v Example 3");
    assert!(
        cup.page(Some(OPERATOR)).contains("These results are discarded: Example 2 v Example 3 (a win for")
    );
    let view = cup.post("/rounds/1/cancellation", discard).expect(200);
    assert_eq!(view["rounds"], 0);
    assert_eq!(server.read(ruled, "").expect(200)["result"]["level"], "unfinished");
    assert_sound(server, &ruled.game);
}

#[test]
fn a_substitute_is_named_only_from_the_round_in_which_he_came() {
    let mut cup = knockout(3);
    let (_, [french, _]) = cup.seat_round(json!(null)).remove(0);
    rule(&french, Some("french"), "major");
    for (entrant, name) in [(1, "Example X"), (2, "Example Y")] {
        cup.post(&format!("/entrants/{entrant}"), json!({"name": name, "substitute": true})).expect(200);
    }
    cup.post("/rounds", json!({"round": 2})).expect(201);
    let view = cup.view();
    let players: Vec<_> = view["boards"].as_array().unwrap().iter().map(|board| &board["players"]).collect();
    assert_eq!(
        json!(players),
        json!([["Example 1"], ["Example 2", "Example 3"], ["Example X", "Example Y"]])
    );
    let lines = view["standings"].to_string();
    assert!(
        lines.contains("major defeat against Example 2") && lines.contains("bye, by Example 1"),
        "{lines}"
    );
}

#[test]
fn an_entrant_with_a_bye_is_invited_and_his_link_works_before_his_first_game_or_after() {
    let site = Site::start();
    let server = &site.server;
    for joins_early in [true, false] {
        let address = format!("bye-{joins_early}@example.org");
        let sheet = format!("Name,Email\nExample A,{address}\nExample B,\nExample C,\n");
        let route = crate::tournaments::start(server, OPERATOR, "knockout", sheet);
        let post = |tail: &str, body| server.post(&format!("{route}{tail}"), Some(OPERATOR), body);
        let first = post("/rounds", json!({"round": 1})).expect(201);
        let invitation = &first["invitations"][0];
        let secret = invitation["invitation"].as_str().unwrap();
        assert_eq!(json!(site.invitations_to(&address)), json!([secret]));
        assert!(server.get(&format!("/join/{secret}"), None).text.contains("no game to play in this round"));
        let early = joins_early.then(|| server.join(invitation, None));
        if joins_early {
            server.accept(invitation, &Key::new(), None).refused(409, "already been used");
        }
        let result = json!({"winner": "french", "level": "forfeit", "reason": "Example"});
        let played = first["games"][0]["id"].as_str().unwrap();
        server.post(&format!("games/{played}/result"), Some(OPERATOR), result).expect(200);
        let game =
            post("/rounds", json!({"round": 2})).expect(201)["games"][0]["id"].as_str().unwrap().into();
        let player = early.unwrap_or_else(|| server.join(invitation, None));
        server.write(&Player { game, side: "french".into(), ..player }, "pass").expect(201);
    }
}

#[test]
fn entrants_are_added_one_by_one_and_viewers_get_the_list_and_no_staffs_columns() {
    let (server, mut cup) = (Server::shared(), knockout(1));
    let record = || server.get(&format!("{}/record", cup.route), Some(OPERATOR));
    record().refused(409, "no record to download yet");
    cup.post("/entrants/new", json!({"name": "example 1"})).refused(409, "already entered");
    cup.post("/entrants/new", json!({"name": "<b>Example</b>", "email": "nowhere"})).expect(422);
    cup.post("/entrants/new", json!({"name": "<b>Example</b>", "email": "private@example.org"})).expect(200);
    cup.seat_round(json!(null));
    let (public, staffs) = (cup.page(None), cup.page(Some(OPERATOR)));
    assert!(staffs.contains("Needs a look") && !public.contains("Needs a look"));
    assert!(public.contains("&lt;b&gt;Example") && !public.contains("<b>") && !public.contains("private@"));

    let private = Cup::start(json!({"format": "swiss", "template": {"scenario": scenario()}}), 1);
    let listed = server.get("/tournaments", None).text;
    assert!(listed.contains(&cup.route) && !listed.contains(&private.route));
}
