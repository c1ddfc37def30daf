use serde_json::{Value, json};

use crate::harness::*;

/// Each example, and a rule that its moves break.
pub const BROKEN_RULES: [(&str, &str); 3] = [
    ("the-crossroads", "combat-modifier"),
    ("the-long-column", "melee-modifier"),
    ("the-windmill", "move-distance"),
];

pub fn seated(name: &str) -> ([Player; 2], Vec<String>) {
    let read = |file: &str| {
        std::fs::read_to_string(format!("{}/examples/{name}/{file}", env!("CARGO_MANIFEST_DIR")))
    };
    let mut scenario: Value = read("scenario.json").unwrap().parse().unwrap();
    // The example's files are its first two turns.
    scenario["turns"] = json!(2);
    let sides = [0, 1].map(|place| scenario["sides"][place].as_str().unwrap());
    let moves = (1..).map_while(|seq| read(&format!("move-{seq}.txt")).ok());
    (Server::shared().seat(json!({"scenario": scenario}), sides), moves.collect())
}

#[test]
fn each_example_plays_to_a_record_that_verifies() {
    let server = Server::shared();
    for (name, rule) in BROKEN_RULES {
        let ((players, moves), mut reports) = (seated(name), String::new());
        for (seq, orders) in (1..).zip(&moves) {
            assert!(!server.chain(&players[0].game).concat().contains("\"seed\""));
            let next = server.read(&players[0], "").expect(200)["to_play"]["side"].clone();
            server.write(players.iter().find(|player| next == player.side).unwrap(), orders).expect(201);
            reports += &server.read(&players[0], &format!("/reports/{seq}?format=text")).text;
        }
        assert!(reports.contains(&format!("VIOLATION: {rule}")) && reports.contains("\nDice\n"), "{reports}");
        assert!(server.chain(&players[0].game).last().unwrap().contains("dice_revealed"));
        assert_sound(server, &players[0].game);
    }
}

#[test]
fn a_turn_that_rolled_dice_is_not_withdrawn_by_its_sender_alone() {
    let (server, ([french, _], _)) = (Server::shared(), seated("the-crossroads"));
    server.write(&french, "f1 move forward 1").expect(201);
    assert_eq!(server.act(&french, "/undo", json!({"seq": 1})).expect(200)["superseded"], json!([1]));
    server.write(&french, "f1 fire at a1").expect(201);
    let game = server.act(&french, "/undo", json!({"seq": 2})).expect(200);
    assert_eq!((&game["superseded"], &game["requests"]["undo"]["seq"]), (&json!([1]), &json!(2)));
    server.act(&french, "/concession", json!({})).expect(200);
    assert_sound(server, &french.game);
}

#[test]
fn a_sides_link_to_a_set_up_changes_only_that_side() {
    let server = Server::shared();
    let host = server.account("Example host");
    let links = server.post("setups", Some(&host), json!({"ground": {"turns": 3}})).expect(201);
    let route = |part: &str| format!("setups/{}", links[part].as_str().unwrap().split_once('#').unwrap().1);
    let army = json!({"units": [{"id": "b1"}]});
    server.post(&route("second"), None, json!({"second": army})).expect(200);
    server.post(&route("first"), None, json!({"first": army, "second": {}})).expect(403);
    server.post(&route("first"), None, json!({"ground": {}})).expect(403);
    server.post(&route("ground"), None, json!({"ground": {"turns": 4}})).expect(200);
    let read = server.get(&route("first"), None).expect(200);
    let revision = &read["revision"];
    assert_eq!(
        read,
        json!({"key_of": "first", "ground": {"turns": 4}, "first": {}, "second": army, "revision": revision})
    );
    server.get("setups/guessed", None).expect(404);

    server.post(&route("first"), None, json!({"first": army, "revision": revision})).expect(200);
    server.post(&route("ground"), None, json!({"first": {}, "revision": revision})).expect(409);
    assert_eq!(server.get(&route("ground"), None).expect(200)["first"], army);
}

#[test]
fn an_illegal_list_starts_a_game_only_if_it_is_put_to_both_players() {
    let server = Server::shared();
    let mut scenario = server.get("examples/the-windmill", None).expect(200);
    scenario["units"][0]["points"] = json!(1600);
    let players = ["prussian", "austrian"].map(|side| json!({"side": side, "name": "Example player"}));
    let create = |scenario: &Value| {
        server.post("games", Some(OPERATOR), json!({"scenario": scenario, "players": players}))
    };
    create(&scenario).refused(422, "The army costs 2300 points");

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scenario.json");
    std::fs::write(&file, scenario.to_string()).unwrap();
    let checked = arbiter().arg("check").arg(&file).output().unwrap();
    assert_eq!(checked.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&checked.stdout).contains("The army costs 2300 points"));

    scenario["accept_illegal_set_up"] = json!(true);
    let event = json!({"title": "Example", "format": "own", "template": {"scenario": scenario}});
    server.post("tournaments", Some(OPERATOR), event).refused(422, "The army costs 2300 points");
    assert!(create(&scenario).expect(201)["warnings"].to_string().contains("The army costs 2300 points"));

    let [prussian, austrian] = server.seat(json!({"scenario": scenario}), ["prussian", "austrian"]);
    assert!(server.read(&austrian, "").expect(200)["terms"]["illegal_set_up"].to_string().contains("2300"));
    server.write(&prussian, "pass").expect(201);
    assert_eq!(server.read(&austrian, "/reports/1").expect(200)["findings"][0]["level"], "note");
    server.act(&prussian, "/concession", json!({})).expect(200);
    assert_sound(server, &prussian.game);
}
