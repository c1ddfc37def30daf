//! Crashes and races in the midst of submissions.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, RwLock};
use std::thread::{scope, sleep};
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::*;
use crate::peers::eventually;

const CLIENTS: usize = 6;

fn instance_on(first: &Server) -> Server {
    let mut command = arbiter();
    command.env("DATABASE_URL", first.database_url()).env("ARBITER_ADMIN_TOKEN", OPERATOR);
    Server::launch(&first.data, &mut command)
}

fn long_game(server: &Server) -> [Player; 2] {
    let mut battle = scenario();
    battle["clock"]["turns"] = json!(10_000);
    server.seat(json!({"scenario": battle}), ["french", "prussian"])
}

fn pass(players: &[Player; 2], played: usize, head: &Value) -> Envelope {
    let player = &players[played % 2];
    let orders = format!("Turn {}, {}\npass", played / 2 + 1, player.side);
    let files = json!([{"name": "orders.txt", "sha256": sha256(&orders)}]);
    let dispatch =
        json!({"game": player.game, "side": player.side, "previous": head, "files": files}).to_string();
    let signature = player.key.sign("pbem-arbiter", &dispatch);
    Envelope {
        game: player.game.clone(),
        signature,
        dispatch,
        files: vec![("orders.txt".into(), orders.into())],
    }
}

/// What the clients have been answered.
#[derive(Default)]
struct Tally {
    receipts: AtomicUsize,
    /// Turns that were stored, though a kill cut off the first answer.
    found_stored: AtomicUsize,
    outages: AtomicUsize,
}

impl Tally {
    /// Waits until turns are flowing, so that the next kill lands among them.
    fn await_receipts(&self) {
        let before = self.receipts.load(Ordering::Relaxed);
        eventually(|| (self.receipts.load(Ordering::Relaxed) >= before + CLIENTS).then_some(()));
    }
}

/// Sends the same request until it is answered, as a client should.
fn insist(server: &RwLock<Arc<Server>>, envelope: &Envelope, tally: &Tally) -> Value {
    for _ in 0..6000 {
        let sent = server.read().unwrap().submission(envelope);
        match sent.send().and_then(|answer| Ok((answer.status().as_u16(), answer.text()?))) {
            Ok((status @ (200 | 201), receipt)) => {
                tally.receipts.fetch_add(1, Ordering::Relaxed);
                tally.found_stored.fetch_add((status == 200).into(), Ordering::Relaxed);
                return receipt.parse().unwrap();
            }
            Ok((503, _)) => _ = tally.outages.fetch_add(1, Ordering::Relaxed),
            Ok(other) => panic!("{other:?}"),
            Err(_) => {}
        }
        sleep(Duration::from_millis(20));
    }
    panic!("the service never came back");
}

fn kill_postgres(keeper: &Server) {
    let postmaster = || {
        let text = std::fs::read_to_string(keeper.data.join("postgres/data/postmaster.pid")).ok()?;
        text.lines().next()?.parse::<u32>().ok()
    };
    let (old, others) =
        (postmaster().unwrap(), keeper.sql("select pid::text from pg_stat_activity").unwrap());
    // Its children too, or they would finish their work. Some will have gone already.
    let script = format!("kill -KILL {old} {} 2>/dev/null; true", others.join(" "));
    succeed(std::process::Command::new("sh").args(["-c", &script]));
    let is_back = (0..1200).any(|_| {
        sleep(Duration::from_millis(100));
        postmaster().is_some_and(|new| new != old) && keeper.sql("select 'up'").is_ok()
    });
    assert!(is_back, "Postgres was not started again");
}

/// `ARBITER_TEST_KILLS` kills of the service, and a tenth as many of Postgres.
#[test]
fn no_receipt_is_lost_and_no_turn_doubled_whatever_is_killed() {
    let kills = std::env::var("ARBITER_TEST_KILLS").map_or(10, |count| count.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let keeper = Server::start(folder.path());
    let (victim, is_over) = (RwLock::new(Arc::new(instance_on(&keeper))), AtomicBool::new(false));
    let tally = Tally::default();
    let play = |players: &[Player; 2], mut head: Value| {
        let mut receipts = Vec::new();
        while !is_over.load(Ordering::Relaxed) {
            receipts.push(insist(&victim, &pass(players, receipts.len(), &head), &tally));
            head = receipts[receipts.len() - 1]["head"].clone();
        }
        receipts
    };
    let games = [(); CLIENTS].map(|()| long_game(&keeper));
    let receipts = scope(|threads| {
        let clients = games.each_ref().map(|players| {
            let head = keeper.read(&players[0], "").expect(200)["head"].take();
            threads.spawn(move || play(players, head))
        });
        let crashes = threads.spawn(|| {
            let mut random = fastrand::Rng::with_seed(1);
            for kill in 1..=kills {
                tally.await_receipts();
                if kill % 10 == 5 {
                    kill_postgres(&keeper);
                    // The same instance must find its database again.
                    tally.await_receipts();
                }
                sleep(Duration::from_millis(random.u64(..50)));
                victim.read().unwrap().stop("KILL");
                let successor = instance_on(&keeper);
                *victim.write().unwrap() = successor.into();
            }
        });
        let crashed = crashes.join();
        is_over.store(true, Ordering::Relaxed);
        crashed.unwrap();
        clients.map(|client| client.join().unwrap())
    });
    for ([player, _], receipts) in games.iter().zip(receipts) {
        let sql = format!(
            "select (convert_from(body, 'UTF8')::json -> 'receipt')::text from entries
             where game_id = '{}' and kind = 'turn' order by number",
            player.game
        );
        let stored: Vec<Value> = keeper.sql(&sql).unwrap().iter().map(|text| text.parse().unwrap()).collect();
        assert!(!receipts.is_empty() && stored == receipts, "{} stored of {}", stored.len(), receipts.len());
        assert_sound(&keeper, &player.game);
    }
    let Tally { receipts, found_stored, outages } = tally;
    println!(
        "{receipts:?} receipts kept, {found_stored:?} of them given on a retry; {outages:?} answers of 503"
    );
}

#[test]
fn clients_racing_on_two_instances_make_one_history() {
    let (first, start) = (Server::shared(), Barrier::new(6));
    let (second, players) = (instance_on(first), long_game(first));
    for played in 0..6 {
        let statuses = scope(|threads| {
            let racers = [0, 1, 2, 3, 4, 5].map(|racer| {
                let (server, start) = ([first, &second][racer % 2], &start);
                let envelope = server.envelope(
                    &players[played % 2],
                    &[("orders.txt", format!("pass # {played} {racer}").as_bytes())],
                    json!({}),
                );
                threads.spawn(move || (start.wait(), server.send(&envelope).status).1)
            });
            let mut statuses = racers.map(|racer| racer.join().unwrap());
            statuses.sort_unstable();
            statuses
        });
        assert_eq!(statuses, [201, 409, 409, 409, 409, 409]);
    }
    assert_eq!(first.chain(&players[0].game).iter().filter(|kind| *kind == "turn").count(), 6);
    assert_sound(&second, &players[0].game);
}
