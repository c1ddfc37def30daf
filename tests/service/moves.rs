//! A move is all its parts, and nothing is gained by cutting one up or taking one back.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::harness::*;
use crate::timed_game::*;

fn public_with_delay(moves: u16) -> Value {
    json!({"terms": {"publicity": {"public": true, "delay_moves": moves}}})
}

#[test]
fn parts_that_keep_the_move_show_viewers_nothing_and_soften_nothing() {
    let site = Site::start();
    let game = site.game(public_with_delay(4));
    game.pass(FRENCH);
    let junk = [0; 4].map(|_| game.send_junk(PRUSSIAN, PRUSSIAN));
    assert_eq!(
        (&game.public("")["shown_seq"], &game.public("/position")["units"]),
        (&Value::Null, &json!([]))
    );
    assert!(game.undo(PRUSSIAN, junk[1]));

    assert_eq!([PRUSSIAN, FRENCH].map(|side| game.level(game.pass(side))), ["violation"; 2]);
    assert_eq!(game.public("")["shown_seq"], Value::Null);
    game.pass(PRUSSIAN);
    assert_eq!(game.public("")["shown_seq"], 0);
    assert_sound(&site.server, &game.players[0].game);
}

#[test]
fn a_move_that_showed_viewers_more_of_the_enemy_is_not_withdrawn_alone() {
    let site = Site::start();
    let game = site.game(public_with_delay(1));
    game.pass(FRENCH);
    let seq = game.pass(PRUSSIAN);
    game.act(PRUSSIAN, "/publicity", json!({})).expect(200);
    assert!(!game.undo(PRUSSIAN, seq));
    assert!(game.undo(FRENCH, seq));
}

#[test]
fn an_unread_move_never_softens_its_senders_findings_and_its_doubt_can_be_settled() {
    let site = Site::start();
    let game = site.game(json!({}));
    let position = || json!({"about": "position"});
    game.act(FRENCH, "/agreements", position()).refused(409, "not in doubt");
    game.send_junk(FRENCH, PRUSSIAN);
    assert_eq!([PRUSSIAN, FRENCH].map(|side| game.level(game.pass(side))), ["query", "violation"]);

    assert_eq!(game.act(FRENCH, "/agreements", position()).expect(200)["position_in_doubt"], true);
    assert_eq!(game.act(PRUSSIAN, "/agreements", position()).expect(200)["position_in_doubt"], false);
    assert_eq!(game.level(game.pass(PRUSSIAN)), "violation");

    // The first agreement does not settle a second doubt.
    game.send_junk(FRENCH, PRUSSIAN);
    assert_eq!(game.act(PRUSSIAN, "/agreements", position()).expect(200)["position_in_doubt"], true);
    assert_sound(&site.server, &game.players[0].game);
}

#[test]
fn keeping_or_withdrawing_a_move_leaves_its_deadline_and_a_claim() {
    let site = Site::start();
    let game = site.game(json!({}));
    site.clock.set("2027-05-04 12:00:00");
    game.act(PRUSSIAN, "/clock", json!({"do": "claim"})).expect(200);
    let late = game.status()["clock"].clone();
    assert_eq!((&late["due"], &late["claim"]["against"]), (&json!("2027-05-03T12:00:00Z"), &json!("french")));

    let kept = game.send_junk(FRENCH, FRENCH);
    assert_eq!(game.status()["clock"], late);
    game.pass(FRENCH);
    assert_eq!(game.status()["clock"]["due"], "2027-05-06T12:00:00Z");
    site.clock.set("2027-05-05 12:00:00");
    assert!(game.undo(FRENCH, kept));
    assert_eq!(game.status()["clock"], late);
    assert_eq!(
        game.official("/clock").expect(200)["seconds_used"],
        json!({"french": 4 * 86_400, "prussian": 0})
    );

    let seq = game.pass(FRENCH);
    assert!(!game.undo(PRUSSIAN, seq) && game.undo(FRENCH, seq));
    assert_eq!(game.status()["clock"]["due"], "2027-05-07T12:00:00Z", "both sides agreed to this one");
}

#[test]
fn a_move_that_the_opponent_has_been_shown_is_not_withdrawn_alone() {
    let site = Site::start();
    for route in ["/reports/1", "/moves/1", "/position", "/orders", "/turns/1/files/junk.vlog"] {
        let game = site.game(json!({"terms": {"undo": "umpire"}}));
        game.send_junk(FRENCH, PRUSSIAN);
        assert_eq!(game.read(PRUSSIAN, route).status, 200);
        assert!(!game.undo(FRENCH, 1), "{route}");
    }

    let answered = site.game(json!({}));
    let [first, second] = [FRENCH, PRUSSIAN].map(|side| answered.pass(side));
    assert!(answered.undo(PRUSSIAN, second) && !answered.undo(FRENCH, first));
}

#[test]
fn the_terms_can_forbid_every_undo() {
    let site = Site::start();
    let game = site.game(json!({"terms": {"undo": "never"}}));
    game.pass(FRENCH);
    let umpire = game.players[0].umpire();
    for party in [&game.players[FRENCH], &game.players[PRUSSIAN], &umpire] {
        site.server
            .act(party, "/undo", json!({"seq": 1, "reason": "A slip"}))
            .refused(409, "no move is undone");
    }
    let replay =
        json!({"seq": 1, "do": "order_replay", "rule": "separated-skirmisher-return", "text": "Again"});
    site.server.act(&umpire, "/findings", replay).refused(409, "the terms forbid it");
}

#[test]
fn a_reply_to_an_undone_move_is_not_played_against_its_replacement() {
    let site = Site::start();
    let game = site.game(json!({"confirmed": true}));
    game.pass(FRENCH);
    let first = site.letter(PRUSSIAN, "sent move 1").id;
    assert_eq!(game.read(PRUSSIAN, "/reports/1").status, 200);
    assert!(!game.undo(FRENCH, 1) && game.undo(PRUSSIAN, 1));
    let undone = site.letter(PRUSSIAN, "agreed to undo").id;
    assert!(game.reply(FRENCH, Some(&site.letter(FRENCH, "agreed to undo").id)).contains("as move 2"));

    let second = site.letter(PRUSSIAN, "sent move 2").id;
    for answered in [first, undone] {
        assert!(game.reply(PRUSSIAN, Some(&answered)).contains("move 1 was undone"));
    }
    assert!(game.reply(PRUSSIAN, Some(&second)).contains("as move 3"));
}

#[test]
fn the_opponent_gets_one_letter_with_every_part_of_a_move() {
    let site = Site::start();
    let game = site.game(json!({"confirmed": true}));
    game.send_junk(FRENCH, FRENCH);
    game.send_junk(FRENCH, PRUSSIAN);
    let letter = site.letter(PRUSSIAN, "sent move 2");
    let is_early: Vec<_> = letter.files.iter().map(|(name, _)| name.starts_with("part-1-")).collect();
    assert_eq!(is_early, [false, true]);
    site.letter(FRENCH, "sent move 1");
    assert!(!site.letters().iter().any(|other| other.to == letter.to && other.text.contains("sent move 1")));
}

#[test]
fn a_table_turn_in_two_parts_is_shown_whole_on_one_clock() {
    let server = Server::shared();
    let scenario = std::fs::read_to_string(example("../the-crossroads/scenario.json")).unwrap();
    let request = json!({"scenario": scenario.parse::<Value>().unwrap(), "terms": {"clock": {"days": 2}}});
    let [french, austrian] = server.seat(request, ["french", "austrian"]);
    let due = || server.read(&french, "").expect(200)["clock"]["due"].clone();
    let first_due = due();
    server.write(&french, "f1 move forward 5\nf1 fire at a1\nmore").expect(201);
    server.write(&french, "more").expect(201);
    assert_eq!(due(), first_due);
    server.write(&french, "pass").expect(201);

    let page = server.get(&format!("/games/{}", french.game), Some(&austrian.token)).text;
    for shown in ["in 3 parts", "violation", "Dice", "1re Brigade used 5"] {
        assert!(page.contains(shown), "{shown}");
    }
    assert!(!page.contains("No breach"));
    let whole = server.read(&austrian, "/moves/2").expect(200);
    let first = server.read(&austrian, "/reports/1").expect(200);
    assert_eq!((&whole["report"]["rolls"], &whole["parts"][2]["seq"]), (&first["rolls"], &json!(3)));
}

#[test]
fn a_private_step_does_not_move_the_opponents_event_counter() {
    let server = Server::shared();
    let players = server.example_game();
    server.play_example(&players, 2);
    let counter = |player: &Player, query: &str| {
        let stream = server.request(reqwest::Method::GET, &format!("events{query}"), Some(&player.token));
        BufReader::new(stream.send().unwrap())
            .lines()
            .map(Result::unwrap)
            .find(|line| line.starts_with("data:"))
    };
    let of_game = format!("?game={}", players[0].game);
    let counters = |player| [counter(player, &of_game), counter(player, "")];
    let before = players.each_ref().map(counters);
    let step =
        json!({"seq": 2, "do": "explain", "rule": "skirmisher-tether", "text": "Why", "private": true});
    server.act(&players[PRUSSIAN], "/findings", step).expect(200);
    assert_eq!(counters(&players[FRENCH]), before[FRENCH]);
    assert_ne!(counters(&players[PRUSSIAN]), before[PRUSSIAN]);
}

#[test]
fn the_command_line_does_not_take_last_turns_receipt_for_a_new_one() {
    let (server, folder) = (Server::shared(), tempfile::tempdir().unwrap());
    let created = server.create(OPERATOR, json!({"scenario": scenario()}), &SIDES);
    let prussian = server.join(&created["seats"][1], None);
    let run = |arguments: &[&str]| {
        arbiter().args(arguments).env("ARBITER_HOME", "home").current_dir(&folder).output().unwrap()
    };
    run(&["join", created["seats"][0]["invitation"].as_str().unwrap(), "--server", &server.url]);
    std::fs::write(folder.path().join("pass.txt"), "pass").unwrap();
    assert!(run(&["submit", "pass.txt"]).status.success());

    // As if the server's answer had been lost on the way.
    let receipts =
        succeed(std::process::Command::new("find").arg(folder.path()).args(["-name", "receipt-1.json"]));
    let sql = format!(
        "select json_build_object('dispatch', convert_from(bytes, 'UTF8'), 'signature', convert_from(body, 'UTF8')::json->>'signature')::text
         from turns join blobs using (game_id) join entries using (game_id)
         where game_id = '{}' and blobs.sha256 = dispatch_sha256 and number = entry",
        prussian.game
    );
    let unanswered = || {
        std::fs::write(receipts.trim().replace("receipt-1", "unanswered"), &server.sql(&sql).unwrap()[0])
            .unwrap()
    };
    unanswered();
    assert!(run(&["submit", "pass.txt"]).stdout.starts_with(b"Accepted as move 1."));

    unanswered();
    server.write(&prussian, "pass").expect(201);
    let output = run(&["submit", "pass.txt"]);
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("accepted as move 1, which has since been answered")
    );
}
