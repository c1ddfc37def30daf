//! Standings depend only on results, withdrawals and penalties as they finally stand.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::*;
use crate::matters::{PENALTY, RULE, hidden_breach};
use crate::tournaments::Cup;

const FIELD: usize = 4;
/// Each with the points of the French and of the Prussians.
const RESULTS: [(Option<&str>, &str, [i64; 2]); 7] = [
    (Some("french"), "major", [4, 0]),
    (Some("french"), "minor", [3, 1]),
    (None, "draw", [2, 2]),
    (None, "draw", [2, 2]),
    (Some("prussian"), "minor", [1, 3]),
    (Some("prussian"), "forfeit", [0, 4]),
    (None, "unfinished", [2, 2]),
];
/// Each with the points that are sent, which only a penalty takes, and what the French then lose, in points and in levels. The book sets 50 and 1.
const RULINGS: [(&str, u64, [u64; 2]); 4] =
    [("dismiss", 7, [0, 0]), ("warn", 7, [50, 1]), ("penalise", 20, [20, 1]), ("penalise", 120, [120, 1])];

/// How one game finally stands.
#[derive(Clone, Copy)]
struct Outcome {
    result: usize,
    has_breach: bool,
    ruling: Option<usize>,
}

impl Outcome {
    fn random(random: &mut Rng) -> Self {
        let has_breach = random.u8(..3) > 0;
        let ruling = (has_breach && random.bool()).then(|| random.usize(..RULINGS.len()));
        Self { result: random.usize(..RESULTS.len()), has_breach, ruling }
    }

    fn penalty(self) -> [u64; 2] {
        match self.ruling {
            Some(ruling) => RULINGS[ruling].2,
            None if self.has_breach => [50, 1],
            None => [0, 0],
        }
    }
}

struct Game {
    french: Player,
    entrants: [usize; 2],
    outcome: Outcome,
    /// The move with the breach that stands.
    seq: i64,
}

impl Game {
    fn official(&self, route: &str, body: Value) {
        Server::shared()
            .post(&format!("games/{}{route}", self.french.game), Some(OPERATOR), body)
            .expect(200);
    }

    fn give_result(&self, result: usize) {
        let (winner, level, _) = RESULTS[result];
        self.official("/result", json!({"winner": winner, "level": level, "reason": "Example"}));
    }

    fn rule(&self, ruling: usize) {
        let (verb, points, _) = RULINGS[ruling];
        self.official(
            "/findings",
            json!({"seq": self.seq, "rule": RULE, "do": verb, "points": points, "text": "Example"}),
        );
    }

    fn breach(&mut self) {
        self.seq = Server::shared().write(&self.french, "pass").expect(201)["seq"].as_i64().unwrap();
    }

    fn settle(&self) {
        self.give_result(self.outcome.result);
        self.outcome.ruling.into_iter().for_each(|ruling| self.rule(ruling));
    }

    fn settle_wrongly(&self, detours: &mut Rng) {
        self.give_result(detours.usize(..RESULTS.len()));
        if self.outcome.ruling.is_some() {
            self.rule(detours.usize(..RULINGS.len()));
        }
    }
}

/// The outcomes depend only on `seed`. With `detours`, they are reached by way of mistakes and their corrections.
fn play(format: &str, seed: u64, mut detours: Option<Rng>) -> (Value, Vec<Game>) {
    let mut random = Rng::with_seed(seed);
    let mut cup = Cup::start(json!({"format": format, "template": hidden_breach(PENALTY)}), FIELD);
    let withdraw = |cup: &Cup, entrant: usize, withdrawn: bool| {
        cup.post(&format!("/entrants/{entrant}"), json!({"withdrawn": withdrawn})).expect(200);
    };
    let mut games = Vec::new();
    for _ in 0..if format == "round_robin" { 3 } else { 2 } {
        for (entrants, [french, _]) in cup.seat_round(json!(null)) {
            let mut game = Game { french, entrants, outcome: Outcome::random(&mut random), seq: 0 };
            if detours.as_mut().is_some_and(Rng::bool) {
                game.breach();
                game.official("/undo", json!({"seq": game.seq, "reason": "Example"}));
            }
            if game.outcome.has_breach {
                game.breach();
            }
            detours.iter_mut().for_each(|detours| game.settle_wrongly(detours));
            game.settle();
            games.push(game);
        }
        if let Some(detours) = &mut detours {
            let entrant = detours.usize(1..=FIELD);
            withdraw(&cup, entrant, true);
            withdraw(&cup, entrant, false);
        }
    }
    if let Some(detours) = &mut detours {
        detours.shuffle(&mut games);
        games.iter().for_each(|game| game.settle_wrongly(detours));
    }
    if seed % 2 == 1 {
        withdraw(&cup, random.usize(1..=FIELD), true);
    }
    if detours.is_some() {
        games.iter().rev().for_each(Game::settle);
    }
    (cup.view(), games)
}

#[test]
fn standings_depend_only_on_how_things_finally_stand() {
    let seeds = std::env::var("ARBITER_TEST_SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    for (seed, format) in
        (0..seeds).flat_map(|seed| ["round_robin", "swiss", "knockout"].map(|format| (seed, format)))
    {
        let seed = seed + format.len() as u64 * 2;
        let (direct, games) = play(format, seed, None);
        let (winding, _) = play(format, seed, Some(Rng::with_seed(seed + 1000)));
        for part in ["standings", "bracket", "winners", "is_over", "warnings"] {
            assert_eq!(direct[part], winding[part], "{format}, seed {seed}: {part}");
        }
        if format == "round_robin" && seed % 2 == 1 {
            continue;
        }
        let mut expected: BTreeMap<usize, (i64, u64, u64)> = BTreeMap::new();
        for Game { entrants: [french, prussian], outcome, .. } in games {
            let (points, penalty) = (RESULTS[outcome.result].2, outcome.penalty());
            expected.entry(prussian).or_default().0 += points[1];
            let sums = expected.entry(french).or_default();
            *sums = (sums.0 + points[0], sums.1 + penalty[0], sums.2 + penalty[1]);
        }
        for place in direct["standings"].as_array().unwrap() {
            assert_eq!(
                json!([place["points"], place["penalties"], place["penalty_levels"]]),
                json!(expected[&(place["entrant"].as_u64().unwrap() as usize)]),
                "{format}, seed {seed}: {place}"
            );
        }
    }
}
