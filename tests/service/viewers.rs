//! Public games, past positions, and live updates.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::harness::*;

#[test]
fn viewers_see_only_what_both_sides_allow() {
    let server = Server::shared();
    let [french, prussian] = server.example_game();
    let (route, mut after) = (format!("games/{}", french.game), Vec::new());
    for seq in 1..=4 {
        server.play([&prussian, &french][seq % 2], &example_move(seq)).expect(201);
        after.push(server.read(&french, "/position").text);
    }
    for seq in [3, 1, 4, 2] {
        assert_eq!(server.read(&french, &format!("/position?seq={seq}")).text, after[seq - 1]);
    }
    let allow = |player: &Player, consent: Value| {
        server.post(&format!("{route}/publicity"), Some(&player.token), consent).expect(200)
    };
    let view = |tail: &str| server.get(&format!("{route}{tail}"), None);
    let count = |tail: &str, list: &str| view(tail).expect(200)[list].as_array().unwrap().len();

    allow(&french, json!({"public": true, "delay_moves": 1, "findings": true}));
    view("").expect(401);
    allow(&prussian, json!({"public": true}));
    assert!(server.get("public-games", None).text.contains(&french.game));
    assert_eq!(
        [count("/position", "units"), count("/position?seq=1", "units"), count("/reports/2", "events")],
        [0; 3]
    );

    allow(&prussian, json!({"public": true, "delay_moves": 2}));
    assert_eq!(
        [count("/position", "units"), count("/position?seq=3", "units"), count("/reports/2", "findings")],
        [14, 0, 0]
    );
    allow(&prussian, json!({"public": true, "delay_moves": 2, "findings": true}));
    assert_eq!([count("/reports/2", "findings"), count("/reports/3", "findings")], [1, 0]);
    view("/turns/1/files/turn.json").expect(404);
    view("/reports/3?view=umpire").expect(403);

    allow(&french, json!({}));
    view("/position").expect(401);
}

#[test]
fn an_open_page_hears_of_a_turn_that_another_instance_took() {
    let (first, folder) = (Server::shared(), tempfile::tempdir().unwrap());
    let second = Server::launch(folder.path(), arbiter().env("DATABASE_URL", first.database_url()));
    let [french, prussian] = first.example_game();
    let stream =
        second.request(reqwest::Method::GET, &format!("events?game={}", french.game), Some(&prussian.token));
    let mut events = BufReader::new(stream.send().unwrap())
        .lines()
        .map(Result::unwrap)
        .filter(|line| line.starts_with("data:"));
    assert_eq!(events.next().unwrap(), "data: 3");
    first.play(&french, &example_move(1)).expect(201);
    assert_eq!(events.next().unwrap(), "data: 4");
    assert!(second.stop("TERM").success());
    assert_eq!(events.next(), None);
}
