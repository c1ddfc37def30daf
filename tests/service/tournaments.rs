use std::collections::{BTreeMap, BTreeSet};

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::*;

pub fn start(server: &Server, organiser: &str, format: &str, roster: String) -> String {
    let request = json!({"title": "Example cup", "format": format, "template": {"scenario": scenario()}});
    let route = format!(
        "tournaments/{}",
        server.post("tournaments", Some(organiser), request).expect(201)["id"].as_str().unwrap()
    );
    Answer::to(server.request(Method::POST, &format!("{route}/entrants"), Some(organiser)).body(roster))
        .expect(200);
    route
}

/// One of the operator's tournaments on the shared server, whose entrants are "Example 1" and so on.
pub struct Cup {
    pub route: String,
    /// Each entrant's token and key, once he has joined.
    joined: BTreeMap<usize, (String, Key)>,
}

impl Cup {
    pub fn start(mut request: Value, field: usize) -> Self {
        request["title"] = "Example cup".into();
        let created = Server::shared().post("tournaments", Some(OPERATOR), request).expect(201);
        let cup = Self {
            route: format!("tournaments/{}", created["id"].as_str().unwrap()),
            joined: BTreeMap::new(),
        };
        for number in 1..=field {
            cup.post("/entrants/new", json!({"name": format!("Example {number}")})).expect(200);
        }
        cup
    }

    pub fn post(&self, tail: &str, body: Value) -> Answer {
        Server::shared().post(&format!("{}{tail}", self.route), Some(OPERATOR), body)
    }

    pub fn view(&self) -> Value {
        Server::shared().get(&self.route, Some(OPERATOR)).expect(200)
    }

    pub fn page(&self, token: Option<&str>) -> String {
        Server::shared().get(&format!("/{}", self.route), token).text
    }

    /// Makes the next round, and returns each game's entrants and players.
    pub fn seat_round(&mut self, pairings: Value) -> Vec<([usize; 2], [Player; 2])> {
        let round = self.view()["rounds"].as_i64().unwrap() + 1;
        let made = self.post("/rounds", json!({"round": round, "pairings": pairings})).expect(201);
        let boards = self.view()["boards"].take();
        let mut games = Vec::new();
        for game in made["games"].as_array().unwrap() {
            let board =
                boards.as_array().unwrap().iter().find(|board| board["game"]["id"] == game["id"]).unwrap();
            let entrants = [0, 1].map(|place| board["entrants"][place].as_u64().unwrap() as usize);
            let players = [0, 1].map(|place| {
                let side = board["sides"][place].as_str().unwrap();
                let (token, key) = self.joined.entry(entrants[place]).or_insert_with(|| {
                    let seat = game["seats"].as_array().unwrap().iter().find(|seat| seat["side"] == side);
                    let player = Server::shared().join(seat.unwrap(), None);
                    (player.token, player.key)
                });
                Player {
                    game: game["id"].as_str().unwrap().into(),
                    side: side.into(),
                    token: token.clone(),
                    key: key.copy(),
                }
            });
            games.push((entrants, players));
        }
        games
    }
}

#[test]
fn twenty_four_players_get_through_three_rounds_and_every_record_verifies() {
    let server = Server::shared();
    let (organiser, deputy) = (server.account("Example 1"), server.account("Example deputy"));
    let rows: String = (1..=24)
        .map(|n| format!("example-{n}@example.org;{}Example {n}\r\n", if n == 2 { "=" } else { "" }))
        .collect();
    let route = start(server, &organiser, "swiss", format!("\u{feff}Entries;\r\nE-mail;Name\r\n{rows};\r\n"));
    let post = |token: &str, tail: &str, body| server.post(&format!("{route}{tail}"), Some(token), body);
    post(&organiser, "/deputies", json!({"add": server.get("me", Some(&deputy)).expect(200)["id"]}))
        .expect(200);
    let key = Key::new();
    server.post("me/keys", Some(&organiser), json!({"add": key.public()})).expect(200);
    let mut people = BTreeMap::from([(
        1,
        Player { game: String::new(), side: String::new(), token: organiser.clone(), key },
    )]);
    let mut met = BTreeSet::new();

    for round in 1..=3 {
        let made = post(&deputy, "/rounds", json!({"round": round})).expect(201);
        post(&deputy, "/rounds", json!({"round": round + 1})).refused(409, "Games with none yet: 12.");
        let boards = server.get(&route, Some(&deputy)).expect(200)["boards"].as_array().unwrap().clone();
        for (board, created) in
            boards.iter().filter(|board| board["round"] == round).zip(made["games"].as_array().unwrap())
        {
            let (id, numbers) = (
                created["id"].as_str().unwrap(),
                [0, 1].map(|side| board["entrants"][side].as_i64().unwrap()),
            );
            assert!(met.insert(BTreeSet::from(numbers)), "a rematch");
            let seated = |(number, side): (i64, &str)| {
                let invitation =
                    || created["seats"].as_array().unwrap().iter().find(|seat| seat["side"] == side).unwrap();
                Player {
                    game: id.into(),
                    side: side.into(),
                    ..people.remove(&number).unwrap_or_else(|| server.join(invitation(), None))
                }
            };
            let mut players = [(numbers[0], "french"), (numbers[1], "prussian")].map(seated);
            let official =
                |tail: &str, body| server.post(&format!("games/{id}{tail}"), Some(&deputy), body).expect(200);
            let role = &server.get(&format!("games/{id}"), Some(&organiser)).expect(200)["role"];
            assert_eq!(role, if numbers.contains(&1) { "player" } else { "umpire" });

            server.write(&players[0], "pass").expect(201);
            match (round, board["board"].as_i64().unwrap()) {
                (1, 1) => {
                    server.play(&players[1], &example_move(2)).expect(201);
                    server
                        .act(
                            &players[0],
                            "/findings",
                            json!({"seq": 2, "do": "raise", "text": "Those losses are too high"}),
                        )
                        .expect(200);
                    assert_eq!(
                        server.get(&route, Some(&organiser)).expect(200)["boards"][0]["game"]["requests"]["disputed"],
                        json!([2])
                    );
                    official(
                        "/findings",
                        json!({"seq": 2, "rule": "skirmisher-tether", "do": "penalise", "points": 10, "text": "Clause 1.2"}),
                    );
                    official(
                        "/findings",
                        json!({"seq": 2, "rule": "raised-1", "do": "order_replay", "text": "Play it again"}),
                    );
                    server.write(&players[1], "pass").expect(201);
                }
                (2, 2) => {
                    let substitute = server
                        .join(&official("/seats/2/replacement", json!({"name": "Example substitute"})), None);
                    server.write(&substitute, "pass").expect(201);
                    server.act(&substitute, "/concession", json!({})).expect(200);
                    players[1] = substitute;
                }
                (3, 3) => drop(official(
                    "/result",
                    json!({"winner": "french", "level": "forfeit", "reason": "Silent for a month"}),
                )),
                _ => {}
            }
            if server.read(&players[0], "").expect(200)["ending"].is_null() {
                let result = json!({"winner": if numbers[0] < numbers[1] { "french" } else { "prussian" }, "level": "minor"});
                players
                    .iter()
                    .for_each(|player| drop(server.act(player, "/result", result.clone()).expect(200)));
            }
            people.extend(numbers.into_iter().zip(players));
        }
    }

    let event = post(&organiser, "/entrants/24", json!({"points": -1, "reason": "Late twice"})).expect(200);
    let places = event["standings"].as_array().unwrap();
    let sum = |list: &[Value]| list.iter().map(|item| item["points"].as_i64().unwrap()).sum::<i64>();
    assert_eq!(sum(places), 36 * 4 - 1);
    assert!(places.iter().all(|place| place["points"] == sum(place["lines"].as_array().unwrap())));
    assert_eq!(places.iter().find(|place| place["entrant"] == 2).unwrap()["penalties"], 10);
    assert!(
        server
            .get(&format!("{route}/standings.csv"), Some(&people[&5].token))
            .text
            .contains(",\"'=Example 2\",")
    );
    let totals = server.get(&format!("{route}/totals"), Some(&organiser)).expect(200);
    assert_eq!(
        json!([totals[1]["player"], totals[1]["rule"], totals[1]["violations"], totals[1]["points"]]),
        json!(["=Example 2", "skirmisher-tether", 1, 10])
    );
    let (status, verdict) = verify(&server.download(&format!("{route}/record"), &organiser), &[]);
    assert!(status == 0 && verdict.ends_with("36 records, 0 not sound.\n"), "{verdict}");
}

#[test]
fn an_organiser_who_may_yet_be_a_player_has_no_umpires_view() {
    let server = Server::shared();
    let organiser = server.account("Example organiser");
    let route = start(server, &organiser, "round_robin", "A nickname\nExample B\n".into());
    let game = &server.post(&format!("{route}/rounds"), Some(&organiser), json!({"round": 1})).expect(201)["games"]
        [0];
    let opponent = server.join(&game["seats"][0], None);
    server.play(&opponent, &example_move(1)).expect(201);
    let role =
        || server.get(&format!("games/{}", opponent.game), Some(&organiser)).expect(200)["role"].clone();
    assert_eq!(role(), "organiser");
    server.join(&game["seats"][1], Some(&organiser));
    assert_eq!(role(), "player");
}
