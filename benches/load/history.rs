//! What a long game costs those who look back at it, watch it or audit it.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::battles::{self, Battle, LONG_GAME};
use crate::server::{Game, OPERATOR, Server, answer};
use crate::{compare, fairness, median_ms};

const SHORT_GAME: usize = 20;
const VISITORS: usize = 30;
const REPLAY_STEPS: usize = 10;

pub fn measure(_: &Server) {
    let Some(battle) = battles::vitoria() else { return };
    let mut server = Server::start();
    let mut games = [LONG_GAME, SHORT_GAME].map(|moves| battle.played(&server, moves));
    looking_back(&mut server, &games);
    server.restart();
    visitors(&server, &games[0], "after a restart");
    server.sql("delete from positions");
    server.restart();
    visitors(&server, &games[0], "at the first start after an upgrade");
    undoing(&mut server, &battle, &mut games, Start::Warm);
    undoing(&mut server, &battle, &mut games, Start::Cold);
    let kept = server.sql(&format!(
        "select round(avg(length(packed) + length(figures))) from positions where game_id = '{}'",
        games[0].id
    ));
    println!("a kept position with its figures: {kept} bytes");
}

fn looking_back(server: &mut Server, games: &[Game; 2]) {
    let routes = [
        ("a past position", "/api/v1/games/{id}/position?seq={seq}"),
        ("the story", "/api/v1/games/{id}/story"),
        ("the story's page", "/games/{id}/story"),
        ("the picture", "/games/{id}/picture.svg"),
    ];
    for (what, route) in routes {
        let [long, short] = games.each_ref().map(|game| {
            let path = |back: usize| {
                route.replace("{id}", &game.id).replace("{seq}", &(game.played - back).to_string())
            };
            let cost = |server: &Server, back| server.cost_of(|| answer(server.getting(&path(back)))).0;
            let cold = (1..=3).map(|back| {
                server.restart();
                cost(server, back)
            });
            [median_ms(cold), median_ms((1..=9).map(|back| cost(server, back)))]
        });
        compare(&format!("{what} at move {LONG_GAME} and at {SHORT_GAME}, cold, CPU ms"), long[0], short[0]);
        compare("the same, warm", long[1], short[1]);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Start {
    Warm,
    /// Just after a restart.
    Cold,
}

fn undoing(server: &mut Server, battle: &Battle, games: &mut [Game; 2], start: Start) {
    let [long, short] = games.each_mut().map(|game| {
        let moves = game.played;
        median_ms((0..5).map(|_| {
            let seq = server.sql(&format!("select seq from games where id = '{}'", game.id));
            let body = json!({"seq": seq.parse::<i32>().unwrap(), "reason": "Example"});
            if start == Start::Cold {
                server.restart();
            }
            let (cost, mut undone) =
                server.cost_of(|| server.post(&format!("games/{}/undo", game.id), &body));
            (game.head, game.played) = (undone["head"].take(), moves - 1);
            battle.play_on(server, game, moves);
            cost
        }))
    });
    compare(&format!("an undo at move {LONG_GAME} and at {SHORT_GAME}, {start:?}, CPU ms"), long, short);
}

/// What a browser asks for to show a game, less the scripts and styles that every page shares.
fn game_page(game: &Game) -> [String; 3] {
    ["/games/{id}", "/api/v1/games/{id}/map", "/api/v1/games/{id}/position"]
        .map(|path| path.replace("{id}", &game.id))
}

/// Every unit is released, or each report would be mostly findings on fixed units.
pub fn bytes_sent(_: &Server) {
    let Some(mut scenario) = battles::import(battles::VITORIA, &[]) else { return };
    for unit in scenario["units"].as_array_mut().unwrap() {
        unit["fixed"] = false.into();
    }
    let server = Server::start();
    let game = &Battle::by_saves(scenario, SHORT_GAME).played(&server, SHORT_GAME);
    // As the page asks: for the first position whole, and then for the changes.
    let first = game.played - REPLAY_STEPS;
    let steps = (first..game.played).flat_map(|seq| {
        let position = if seq == first {
            format!("/api/v1/games/{}/position?seq={seq}", game.id)
        } else {
            format!("/games/{}/moves/{seq}/changes?since={}", game.id, seq - 1)
        };
        [format!("/games/{}/moves/{seq}/report", game.id), position]
    });
    let paths: Vec<_> = game_page(game).into_iter().chain(steps).collect();
    for (reader, token) in [("a player", &*game.tokens[0]), ("the umpire", OPERATOR)] {
        let [compressed, plain] = ["gzip", "identity"].map(|coding| {
            let length = |path: &String| {
                let request = server.getting(path).bearer_auth(token).header("accept-encoding", coding);
                request.send().unwrap().error_for_status().unwrap().bytes().unwrap().len()
            };
            paths.iter().map(length).sum::<usize>() as f64 / 1000.0
        });
        compare(
            &format!("{reader}'s page, map and {REPLAY_STEPS} steps, and uncompressed, kB"),
            compressed,
            plain,
        );
    }
}

fn visitors(server: &Server, game: &Game, when: &str) {
    let visit = |visitor: usize| {
        game_page(game).iter().all(|path| {
            let request = server.getting(path).header("x-forwarded-for", format!("192.0.2.{visitor}"));
            request
                .header("accept-encoding", "gzip")
                .send()
                .is_ok_and(|response| response.status().is_success())
        })
    };
    let crowd = || {
        let (cost, failed) = server.cost_of(|| {
            std::thread::scope(|threads| {
                let visits: Vec<_> =
                    (0..VISITORS).map(|visitor| threads.spawn(move || visit(visitor))).collect();
                visits.into_iter().map(|visit| visit.join().unwrap()).filter(|was_served| !was_served).count()
            })
        });
        println!("{VISITORS} visitors {when}: {failed} fail, for {cost:.2?} of CPU");
    };
    fairness::beside(server, "beside them", crowd);
}

/// "Audit every game", in a tournament of four games of Vitoria.
pub fn audits(_: &Server) {
    let Some(scenario) = battles::import(battles::VITORIA, &["--rulebook", "nhwc"]) else { return };
    let (server, battle) = (Server::start(), Battle::by_orders(scenario, SHORT_GAME));
    let (route, mut games) = server.start_tournament(battle.template(), 4);
    games.iter_mut().for_each(|game| battle.play_on(&server, game, SHORT_GAME));
    let audit = || server.time_page(&format!("/{route}/audit"));
    let page = || server.time_page(&format!("/games/{}", games[0].id));
    let quiet = median_ms((0..9).map(|_| page()));
    let (first, beside) = std::thread::scope(|threads| {
        let auditing = threads.spawn(audit);
        let began = Instant::now();
        let times: Vec<Duration> = std::iter::from_fn(|| (!auditing.is_finished()).then(page)).collect();
        (began.elapsed(), times.into_iter().max())
    });
    let verdicts: Value = answer(server.getting(&format!("/api/v1/{route}/audit"))).parse().unwrap();
    assert!(verdicts.as_array().unwrap().iter().all(|verdict| verdict["sound"] == true), "{verdicts}");
    compare(
        "auditing every game again, and the first time, ms",
        median_ms((0..5).map(|_| audit())),
        median_ms([first].into_iter()),
    );
    compare("the organiser's slowest page meanwhile, and in quiet, ms", median_ms(beside.into_iter()), quiet);
}
