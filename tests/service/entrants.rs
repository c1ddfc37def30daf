//! Seeded events of every format, whose entrants never join, join late, withdraw, change address and are replaced.

use std::collections::BTreeMap;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::*;
use crate::timed_game::Site;

const FIELD: usize = 4;

/// Whoever is the entrant at present.
struct Person {
    address: String,
    /// His token and his account's id, once he has joined.
    account: Option<(String, Value)>,
}

struct Event<'a> {
    site: &'a Site,
    route: String,
    people: BTreeMap<usize, Person>,
    /// The tokens of those who have been replaced, each with the games that he then had running.
    ousted: Vec<(String, Vec<String>)>,
    random: fastrand::Rng,
}

fn fresh_address() -> String {
    format!("{}@example.org", uuid::Uuid::new_v4().simple())
}

impl<'a> Event<'a> {
    fn start(site: &'a Site, format: &str, seed: u64) -> Self {
        let request = json!({"title": "Example cup", "format": format, "mirrored": seed.is_multiple_of(2), "template": {"sides": ["french", "allied"]}});
        let id = site.server.post("tournaments", Some(OPERATOR), request).expect(201)["id"].clone();
        let people =
            (1..=FIELD).map(|number| (number, Person { address: fresh_address(), account: None })).collect();
        let route = format!("tournaments/{}", id.as_str().unwrap());
        let event = Self { site, route, people, ousted: Vec::new(), random: fastrand::Rng::with_seed(seed) };
        event.send_sheet(
            event
                .people
                .iter()
                .map(|(number, person)| format!("Example {number},{}\n", person.address))
                .collect(),
        );
        event
    }

    fn send_sheet(&self, rows: String) {
        let request =
            self.site.server.request(Method::POST, &format!("{}/entrants", self.route), Some(OPERATOR));
        Answer::to(request.body(format!("Name,Email\n{rows}"))).expect(200);
    }

    fn post(&self, tail: &str, body: Value) -> Answer {
        self.site.server.post(&format!("{}{tail}", self.route), Some(OPERATOR), body)
    }

    fn view(&self) -> Value {
        self.site.server.get(&self.route, Some(OPERATOR)).expect(200)
    }

    /// Each of the entrant's running games, with his seat in it.
    fn seats(&self, number: usize) -> Vec<(String, Value)> {
        let seat = |board: &Value| {
            let place = board["entrants"].as_array()?.iter().position(|entrant| *entrant == number)?;
            let seats = board["game"]["seats"].as_array().filter(|_| board["is_over"] == false)?;
            Some((
                board["game"]["id"].as_str()?.into(),
                seats.iter().find(|seat| seat["side"] == board["sides"][place])?.clone(),
            ))
        };
        self.view()["boards"].as_array().unwrap().iter().filter_map(seat).collect()
    }

    /// By any invitation that his address has been mailed and that still opens something.
    fn join(&mut self, number: usize) {
        if self.people[&number].account.is_some() || self.seats(number).is_empty() {
            return;
        }
        let server = &self.site.server;
        let key = Key::new();
        let accepted = self.site.invitations_to(&self.people[&number].address).into_iter();
        let mut accepted =
            accepted.map(|invitation| server.accept(&json!({"invitation": invitation}), &key, None));
        let token =
            accepted.find(|answer| answer.status == 200).expect("none of his invitations works").expect(200)
                ["token"]
                .as_str()
                .unwrap()
                .to_owned();
        let id = server.get("me", Some(&token)).expect(200)["id"].clone();
        self.people.get_mut(&number).unwrap().account = Some((token, id));
    }

    fn replace(&mut self, number: usize) {
        let address = fresh_address();
        let seats = self.seats(number);
        let mut body = json!({"name": format!("Substitute {address:.8}"), "email": address});
        match seats.last().filter(|_| self.random.bool()) {
            Some((game, seat)) => self.site.server.post(
                &format!("games/{game}/seats/{}/replacement", seat["number"]),
                Some(OPERATOR),
                body,
            ),
            None => {
                body["substitute"] = true.into();
                self.post(&format!("/entrants/{number}"), body)
            }
        }
        .expect(200);
        let old = self.people.insert(number, Person { address, account: None }).unwrap();
        self.ousted
            .extend(old.account.map(|(token, _)| (token, seats.into_iter().map(|(game, _)| game).collect())));
    }

    fn step(&mut self) {
        let number = self.random.usize(1..=FIELD);
        let view = self.view();
        match self.random.u8(..10) {
            0..=2 => self.join(number),
            3 => self.replace(number),
            4 => {
                let address = fresh_address();
                match self.random.bool() {
                    true => self.send_sheet(format!(
                        "{},{address}\n",
                        view["entrants"][number - 1]["name"].as_str().unwrap()
                    )),
                    false => {
                        drop(self.post(&format!("/entrants/{number}"), json!({"email": address})).expect(200))
                    }
                }
                self.people.get_mut(&number).unwrap().address = address;
            }
            5 => {
                let withdrawn = self.random.u8(..3) == 0;
                let changed = self.post(&format!("/entrants/{number}"), json!({"withdrawn": withdrawn}));
                assert!(changed.status == 200 || changed.text.contains("drawn without"), "{}", changed.text);
            }
            6 | 7 => {
                let own = (view["rules"]["format"] == "own").then(|| json!([[number, number % FIELD + 1]]));
                let made = self
                    .post("/rounds", json!({"round": view["rounds"].as_i64().unwrap() + 1, "pairings": own}));
                assert!([201, 409].contains(&made.status), "{}", made.text);
            }
            _ => {
                for (game, seat) in self.seats(number) {
                    let result = json!({"winner": seat["side"], "level": "forfeit", "reason": "His opponent never came"});
                    self.site
                        .server
                        .post(&format!("games/{game}/result"), Some(OPERATOR), result)
                        .expect(200);
                }
            }
        }
    }

    fn check(&self) {
        let server = &self.site.server;
        let view = self.view();
        assert_eq!(view["entrants"].as_array().unwrap().len(), FIELD);
        for (number, person) in &self.people {
            let entrant = &view["entrants"][number - 1];
            let account = person.account.as_ref().map_or(&Value::Null, |(_, id)| id);
            assert_eq!((&entrant["account"], &entrant["email"]), (account, &json!(person.address)));
            for (_, seat) in self.seats(*number) {
                assert_eq!((&seat["accepted"]["account"], &seat["name"]), (account, &entrant["name"]));
            }
        }
        for (token, games) in &self.ousted {
            assert!(games.iter().all(|game| server.get(&format!("games/{game}"), Some(token)).status == 404));
        }
        let boards = view["boards"].as_array().unwrap();
        let games: Vec<_> = boards.iter().filter(|board| board["game"].is_object()).collect();
        let byes = (boards.len() - games.len()) * (1 + usize::from(view["rules"]["mirrored"] == true));
        let points: u64 =
            view["standings"].as_array().unwrap().iter().map(|place| place["points"].as_u64().unwrap()).sum();
        let decided = games.iter().filter(|board| board["result"].is_object()).count();
        // A round robin leaves out byes that are uneven, and the games of one who has dropped out.
        let left_out = view["standings"].to_string().matches("not counted").count() / 2;
        assert!(
            points as usize == 4 * (decided + byes)
                || view["rules"]["format"] == "round_robin" && points as usize == 4 * (decided - left_out)
        );
        let verdicts = server.get(&format!("{}/audit", self.route), Some(OPERATOR)).expect(200);
        assert_eq!(
            verdicts.as_array().unwrap().iter().filter(|verdict| verdict["sound"] == true).count(),
            games.len(),
            "{verdicts}"
        );
    }
}

#[test]
fn every_seat_stays_with_its_entrants_present_player_and_the_audit_counts_every_game() {
    let site = Site::start();
    let seeds = std::env::var("ARBITER_TEST_SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    for (seed, format) in
        (0..seeds).flat_map(|seed| ["swiss", "round_robin", "knockout", "own"].map(|format| (seed, format)))
    {
        println!("{format}, seed {seed}");
        let mut event = Event::start(&site, format, seed + format.len() as u64 * 2);
        for _ in 0..16 {
            event.step();
            event.check();
        }
    }
}
