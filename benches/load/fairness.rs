//! What one busy account does to another's turns.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{scope, sleep};
use std::time::Duration;

use serde_json::{Value, json};

use crate::server::{Game, Server};
use crate::{compare, median_ms, pass, scenario};

const RULES: usize = 200;
const ACTIONS: usize = 20_000;

/// Rules that look at every action and never apply. `padding` makes each longer.
fn book(title: usize, padding: usize) -> String {
    let rule = |number| {
        format!(
            "[rules.rule-{number}]\non = \"action\"\nmessage = \"{{unit}} is at fault.\"\nwhen = \"friends(30).exists(friend, friend.strength > 99999 + {number}){}\"\n",
            " || unit.strength == 99999".repeat(padding)
        )
    };
    format!("title = \"Book {title}\"\nextends = [\"nhwc\"]\n{}", (0..RULES).map(rule).collect::<String>())
}

fn slow_game(server: &Server) -> Game {
    let battle = scenario();
    server.start_game(json!({"scenario": battle, "rulebook": book(0, 0)}), &battle["sides"])
}

/// Each is a different file, which has to be judged afresh.
fn slow_turn(number: usize) -> Vec<u8> {
    let face = |index: usize| json!({"do": "face", "unit": "f1", "facing": (["e", "se"][index % 2])});
    let actions: Vec<_> = (0..ACTIONS - number).map(face).collect();
    json!({"turn": 1, "side": "french", "phases": {"movement": actions}}).to_string().into()
}

/// Another game's turns while `work` goes on, against the same in quiet.
pub fn beside(server: &Server, what: &str, work: impl FnOnce() + Send) {
    let mut battle = scenario();
    battle["clock"]["turns"] = json!(5000);
    let mut game = server.seat(&battle);
    let mut turn = || {
        sleep(Duration::from_millis(20));
        pass(server, &mut game)
    };
    turn();
    let is_done = AtomicBool::new(false);
    let times: Vec<_> = scope(|threads| {
        threads.spawn(|| (work(), is_done.store(true, Ordering::Relaxed)));
        std::iter::from_fn(|| (!is_done.load(Ordering::Relaxed)).then(&mut turn)).collect()
    });
    let quiet = median_ms((0..50).map(|_| turn()));
    compare(&format!("{what}, and in quiet: the median turn, ms"), median_ms(times.iter().copied()), quiet);
    compare(
        &format!("{what}: the slowest of {}", times.len()),
        median_ms(times.iter().max().copied().into_iter()),
        quiet,
    );
}

fn send_four(server: &Server, game: &Game, patience: Duration) {
    let requests =
        (0..4).map(|number| server.submission(game, "turn.json", &slow_turn(number)).timeout(patience));
    let requests: Vec<_> = requests.collect();
    scope(|threads| requests.into_iter().for_each(|request| drop(threads.spawn(|| request.send()))));
}

pub fn measure(server: &Server) {
    let mut game = slow_game(server);
    let slow = server.submit(&mut game, &slow_turn(0));
    let report: Value =
        serde_json::from_reader(server.download(&format!("games/{}/reports/1", game.id)).reopen().unwrap())
            .unwrap();
    let unchecked = report["not_checked"].as_array().unwrap().len();
    println!(
        "{RULES} rules over {ACTIONS} actions: accepted in {slow:.2?}, with {unchecked} rules not checked"
    );

    let game = slow_game(server);
    beside(server, "beside four slow turns", || send_four(server, &game, Duration::from_secs(600)));

    send_four(server, &slow_game(server), slow / 4);
    println!("work done after their sender has hung up: {:.0?}", server.cost_of(|| sleep(slow)).0);

    let token = server.account();
    let players = json!([{"side": "french", "name": "Example 1"}, {"side": "prussian", "name": "Example 2"}]);
    let request =
        |title| json!({"scenario": scenario(), "players": players, "rulebook": book(title, 41)}).to_string();
    let requests: Vec<_> = (0..60).map(request).collect();
    beside(server, &format!("beside 60 new games with a book of {} kB", book(0, 41).len() / 1000), || {
        scope(|threads| {
            for body in requests {
                threads.spawn(|| assert_eq!(server.status("games", body, 1, Some(&token)), Some(201)));
            }
        })
    });
}
