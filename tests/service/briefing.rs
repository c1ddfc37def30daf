//! The briefing and its night map: who gets them, and by which ways.

use serde_json::{Value, json};

use crate::ford;
use crate::harness::*;
use crate::peers::*;

const NIGHT: &str = "move only inside your night zone";
/// The moves of "The night at Nirgendorf" that are played by day.
const BY_DAY: usize = 4;

fn nirgendorf(server: &Server) -> Value {
    server.get("examples/nirgendorf", None).expect(200)
}

fn by_saves(scenario: Value) -> Value {
    json!({"scenario": scenario, "terms": {"played_by": "saves"}, "confirmed": true})
}

fn save(seq: usize) -> Vec<u8> {
    let side = ["allied", "french"][seq % 2];
    std::fs::read(format!("examples/nirgendorf/Saves/{seq:02}-{side}.bte")).unwrap()
}

/// The French are first.
fn play(server: &Server, players: &[Player], moves: std::ops::RangeInclusive<usize>) {
    for seq in moves {
        ford::send(server, &players[(seq + 1) % 2], &[("turn.bte", &save(seq))]).expect(201);
    }
}

/// The example of the mill, begun after dark.
fn night_at_the_mill() -> Value {
    let mut scenario = scenario();
    scenario["clock"]["nightfall"] = "12:00".into();
    scenario
}

fn night_map(server: &Server, player: &Player) -> Vec<u8> {
    server.download(&format!("games/{}/night-map.png", player.game), &player.token)
}

fn page(server: &Server, player: &Player) -> String {
    server.get(&format!("/games/{}", player.game), Some(&player.token)).text
}

#[test]
fn only_the_side_to_play_and_the_umpire_are_briefed() {
    let server = Server::shared();
    let players = server.seat(by_saves(nirgendorf(server)), ["french", "allied", "french"]);
    let [french, allied, teammate] = &players;
    assert_eq!(server.read(french, "/briefing").expect(200)["to_play"]["turn"], 1);
    server.read(french, "/night-map.png").refused(404, "no night zone");

    play(server, &players, 1..=BY_DAY);
    let briefing = server.read(french, "/briefing").expect(200);
    assert_eq!(briefing, server.read(french, "/reports/4").expect(200)["briefing"]);
    assert!(briefing["night_zone"].as_array().unwrap().len() > 20);
    for reader in [teammate, &french.umpire()] {
        assert_eq!(server.read(reader, "/briefing").expect(200), briefing);
        assert_eq!(night_map(server, reader), night_map(server, french));
    }
    assert!(page(server, french).contains(NIGHT) && page(server, french).contains("night-map.png"));
    let my_games = |player: &Player| server.get("/", Some(&player.token)).text;
    assert!(my_games(french).contains(NIGHT) && !my_games(allied).contains(NIGHT));

    for player in [french, allied] {
        server.act(player, "/publicity", json!({"public": true, "delay_moves": 0})).expect(200);
    }
    for route in ["/briefing", "/briefing?seq=4", "/night-map.png"] {
        server.read(allied, route).refused(409, "not your move");
        server.get(&format!("games/{}{route}", french.game), None).refused(403, "read a briefing");
    }
    for page in [page(server, allied), server.get(&format!("/games/{}", french.game), None).text] {
        assert!(page.contains("Nirgendorf") && !page.contains("night_zone"));
    }

    play(server, &players, 5..=5);
    assert_eq!(server.read(french, "/briefing?seq=4").expect(200), briefing);
    server.read(french, "/briefing").refused(409, "not your move");
    server.act(&french.umpire(), "/undo", json!({"seq": 5, "reason": "An example"})).expect(200);
    assert_eq!(server.read(french, "/briefing").expect(200), briefing);
    server.act(french, "/concession", json!({})).expect(200);
    server.read(french, "/briefing").refused(409, "over");
}

#[test]
fn the_briefing_follows_a_change_of_book() {
    let server = Server::shared();
    let players =
        server.seat(json!({"scenario": night_at_the_mill(), "umpire": "none"}), ["french", "prussian"]);
    assert!(server.read(&players[0], "/briefing").expect(200)["night_zone"].is_array());
    let proposed = server.act(&players[0], "/rulebook", json!({"drop": "night-movement"})).expect(200);
    server.act(&players[1], "/rulebook", json!({"agree": proposed["proposal"]["id"]})).expect(200);
    assert_eq!(server.read(&players[0], "/briefing").expect(200)["night_zone"], Value::Null);
}

#[test]
fn a_table_and_a_game_in_custody_have_no_briefing() {
    let server = Server::shared();
    let table = server.get("examples/the-crossroads", None).expect(200);
    let sides = [0, 1].map(|side| table["sides"][side].as_str().unwrap());
    for request in [json!({"scenario": table}), json!({"sides": sides})] {
        for player in server.seat(request, sides) {
            server.read(&player, "/briefing").refused(404, "judged on hexes");
            assert!(page(server, &player).contains("History"));
        }
    }
}

#[test]
fn the_night_map_shows_no_hidden_enemy_and_takes_any_name_as_text() {
    let server = Server::shared();
    let map = |change: &dyn Fn(&mut Value)| {
        let mut scenario = night_at_the_mill();
        change(&mut scenario);
        let [french, _] = server.seat(json!({"scenario": scenario}), ["french", "prussian"]);
        night_map(server, &french)
    };
    let plain = map(&|_| ());
    let with_reserve = map(&|scenario| {
        let units = scenario["units"].as_array_mut().unwrap();
        let mut reserve = units.iter().find(|unit| unit["name"] == "Reserve hussars").unwrap().clone();
        (reserve["id"], reserve["name"], reserve["at"]) = ("more".into(), "More".into(), json!([20, 1]));
        units.push(reserve);
    });
    assert!(plain == with_reserve);
    let named = map(&|scenario| scenario["places"] = json!([{"at": [3, 3], "name": "</text><a & 'b'"}]));
    assert!(named != plain);
}

#[test]
fn status_briefs_the_side_to_play_alone() {
    let server = Server::shared();
    let game = server.create(OPERATOR, json!({"scenario": night_at_the_mill()}), &["french", "prussian"]);
    let [french, prussian] = [0, 1].map(|seat| {
        let home = tempfile::tempdir().unwrap();
        let link = game["seats"][seat]["link"].as_str().unwrap();
        succeed(arbiter().args(["join", link, "--server", &server.url, "--home"]).arg(home.path()));
        succeed(arbiter().args(["status", "--home"]).arg(home.path()))
    });
    assert!(
        french.contains("Before you move:\nNight: ") && french.contains("zone is on the map at"),
        "{french}"
    );
    assert!(prussian.contains("Waiting") && !prussian.contains("Before you move"), "{prussian}");
}

#[test]
fn the_letter_that_hands_over_the_move_opens_with_the_briefing_and_its_map() {
    let (smtp, folder) = (Smtp::new(), tempfile::tempdir().unwrap());
    let (_running, inbox) = (smtp.run(), smtp.inbox());
    let (server, _) = Server::apart(folder.path(), &mut smtp.arbiter());
    let (first, second) = ("player0@example.org", "player1@example.org");

    server.seat(json!({"scenario": night_at_the_mill(), "confirmed": true}), ["french", "prussian"]);
    let opening = letter(&inbox, first, "you are invited");
    assert!(opening.text.contains(NIGHT) && opening.pictures[0].0 == "night-map.png");
    assert!(!letter(&inbox, second, "you are invited").text.contains(NIGHT));

    // An address that nobody has vouched for may not be the player's.
    let players = [("french", "a@example.org"), ("prussian", "b@example.org")]
        .map(|(side, email)| json!({"side": side, "name": side, "email": email}));
    server
        .post("games", Some(OPERATOR), json!({"scenario": night_at_the_mill(), "players": players}))
        .expect(201);
    let invitation = letter(&inbox, "a@example.org", "you are invited");
    assert!(!invitation.text.contains(NIGHT) && invitation.pictures.is_empty());

    let players = server.seat(by_saves(nirgendorf(&server)), ["french", "allied"]);
    play(&server, &players, 1..=BY_DAY);
    let handed = letter(&inbox, first, "sent move 4");
    assert!(handed.text.find(NIGHT).unwrap() < handed.text.find("Open the game").unwrap());
    assert!(handed.html.contains(NIGHT) && handed.html.contains("<img src=\"cid:"));
    let (name, map) = &handed.pictures[0];
    assert!(name == "night-map.png" && *map == night_map(&server, &players[0]));
    assert_eq!(handed.files[0].1, save(BY_DAY));
    assert!(map.starts_with(b"\x89PNG") && map.len() < 100_000);

    let own = letter(&inbox, second, "sent move 4");
    assert!(!own.text.contains("Before you move") && own.pictures.is_empty());
}
