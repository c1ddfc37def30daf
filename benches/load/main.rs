//! The service under load. `docs/performance.md` has the figures.

mod battles;
mod commands;
mod fairness;
mod floods;
mod history;
mod records;
mod routes;
mod script;
mod server;
mod trials;

use std::time::{Duration, Instant};

use pbem_arbiter::bench::Workload;
use serde_json::{Value, json};

use self::server::{Game, Server, output, sha256};

const CLIENTS: usize = 16;
const TURNS_STORED: u32 = 6;

fn example(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/examples/the-mill-at-dusk/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn scenario() -> Value {
    serde_json::from_slice(&example("scenario")).unwrap()
}

fn median_ms(times: impl Iterator<Item = Duration>) -> f64 {
    let mut times: Vec<_> = times.collect();
    times.sort_unstable();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

fn compare(what: &str, value: f64, yardstick: f64) {
    println!("{what}: {value:.2} against {yardstick:.2}, ratio {:.2}", value / yardstick);
}

/// Shares the items among the clients.
fn at_once<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync) {
    std::thread::scope(|threads| {
        for share in items.chunks_mut(items.len().div_ceil(CLIENTS)) {
            threads.spawn(|| share.iter_mut().for_each(&work));
        }
    });
}

fn play_example(server: &Server, game: &mut Game) {
    for turn in 1..=3 {
        for side in ["french", "prussian"] {
            server.submit(game, &example(&format!("turn-{turn}-{side}")));
        }
    }
}

fn pass(server: &Server, game: &mut Game) -> Duration {
    let turn =
        json!({"turn": game.played / 2 + 1, "side": (["french", "prussian"][game.played % 2]), "phases": {}});
    server.submit(game, turn.to_string().as_bytes())
}

fn long_games(server: &Server) {
    let mut battle = scenario();
    battle["clock"]["turns"] = json!(300);
    let pass = |game: &mut Game| pass(server, game);
    let mut pairs = [(); 8].map(|()| [server.seat(&battle), server.seat(&battle)]);
    at_once(&mut pairs, |[old, young]| {
        (0..497).for_each(|_| _ = pass(old));
        (0..2).for_each(|_| _ = pass(young));
    });
    let times: Vec<_> = (0..40).map(|n| pairs[n % 8].each_mut().map(pass)).collect();
    let [old, young] = [0, 1].map(|age| median_ms(times.iter().map(|pair| pair[age])));
    compare("the 500th submission and the 5th, ms", old, young);
}

fn pages(server: &Server) {
    let (battle, mut game) = (scenario(), server.seat(&scenario()));
    play_example(server, &mut game);
    let (route, _) = server.start_tournament(json!({"scenario": battle}), 12);
    let [few, many] = [100, 10_000].map(|games| {
        let stored: usize = server.sql("select count(*) from games").parse().unwrap();
        at_once(&mut vec![(); games - stored], |()| drop(server.seat(&battle)));
        server.sql("checkpoint");
        [format!("/games/{}", game.id), format!("/{route}")]
            .map(|path| median_ms((0..200).map(|_| server.time_page(&path))))
    });
    compare("a game's page with 10,000 games and with 100, ms", many[0], few[0]);
    compare("the organiser's table with 10,000 games and with 100, ms", many[1], few[1]);
}

fn throughput(server: &Server) {
    let (battle, mut games) = (scenario(), Vec::from_iter((0..50 * CLIENTS).map(|_| None)));
    at_once(&mut games, |game| *game = Some(server.seat(&battle)));
    let (mut games, began) = (Vec::from_iter(games.into_iter().flatten()), Instant::now());
    at_once(&mut games, |game| play_example(server, game));
    let rate = 6.0 * games.len() as f64 / began.elapsed().as_secs_f64();

    // pgbench writes the rows of the example's second move, which is of middling size, again and again.
    let entry = format!(
        "(select body from entries join turns using (game_id) where game_id = '{}' and seq = 2 and number = entry)",
        games[0].id
    );
    let turn: Value = server.sql(&format!("select convert_from({entry}, 'UTF8')")).parse().unwrap();
    let hashes = turn["reports"]
        .as_object()
        .unwrap()
        .values()
        .chain([&turn["files"][0]["sha256"], &turn["receipt"]["dispatch_sha256"]]);
    let stored = |column: &str, rows: String| {
        server.sql(&format!("select convert_from({column}, 'UTF8') from {rows} limit 1"))
    };
    let mut pgbench = server.tool("pgbench");
    for (number, hash) in hashes.enumerate() {
        pgbench.arg(format!(
            "-Dblob{number}={}",
            stored("bytes", format!("blobs where sha256 = '{}'", hash.as_str().unwrap()))
        ));
    }
    pgbench.args([
        format!("-Dentry={turn}"),
        format!("-Dentry_sha256={}", sha256(turn.to_string().as_bytes())),
        format!("-Dstate={}", stored("state", format!("games where id = '{}'", games[0].id))),
    ]);
    for (name, column) in [("engine", "engine"), ("packed", "encode(packed, 'hex')"), ("figures", "figures")]
    {
        let row = format!("positions where game_id = '{}' and seq = 2", games[0].id);
        pgbench.arg(format!("-D{name}={}", server.sql(&format!("select {column} from {row}"))));
    }
    pgbench.args(["-n", "-Mprepared", "-Dstep=0", &format!("-c{CLIENTS}"), "-j2", "-T8", "-f"]);
    let printed = output(pgbench.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/load/turn.sql")));
    let tps = printed.lines().find_map(|line| line.strip_prefix("tps = ")?.split(' ').next()?.parse().ok());
    compare("turns a second, and pgbench's", rate, tps.unwrap());
}

fn stored_turn(server: &Server) {
    let import = |book| battles::import(battles::VITORIA, &["--rulebook", book]);
    let Some(scenario) = import("nhwc") else { return };
    let stored = store_turns(server, &scenario);
    compare("a turn of Vitoria in rows, and its file with its reports, kB", stored.in_rows, stored.sent);
    compare("the same on disk, kB", stored.on_disk, stored.sent);

    let mut scenario = import("battleground").unwrap();
    let by_day = store_turns(server, &scenario);
    scenario["clock"]["start"] = "1813-06-21T23:00".into();
    let at_night = store_turns(server, &scenario);
    compare("a night turn of Vitoria in rows, and a day turn, kB", at_night.in_rows, by_day.in_rows);
    compare("the time to store them, ms", at_night.ms, by_day.ms);
}

/// What each turn comes to. The sizes are in kB.
struct Stored {
    in_rows: f64,
    on_disk: f64,
    /// Its file and its reports.
    sent: f64,
    ms: f64,
}

fn store_turns(server: &Server, scenario: &Value) -> Stored {
    let request = json!({"scenario": scenario, "terms": {"played_by": "orders"}});
    let mut game = server.start_game(request, &scenario["sides"]);
    let mut battle = Workload::new(scenario.to_string().as_bytes()).unwrap();
    let (id, number) = (game.id.clone(), |sql: &str| server.sql(sql).parse::<f64>().unwrap());
    let rows = format!(
        "select (select sum(length(bytes)) from blobs where game_id = id)
            + (select sum(length(packed) + length(figures)) from positions where game_id = id)
            + (select sum(length(body)) from entries where game_id = id) + length(state) from games where id = '{id}'"
    );
    // Nothing is vacuumed, so the disk also holds each position that the cache has replaced.
    let stored = || [number(&rows), number("select pg_database_size(current_database())")];
    let (before, mut files, mut times) = (stored(), 0, Vec::new());
    for _ in 0..TURNS_STORED {
        let file = battle.general_advance();
        battle.judge(&file).unwrap();
        times.push(server.submit(&mut game, &file));
        files += file.len();
    }
    let reports = number(&format!(
        "select sum(length(bytes)) from entries join blobs using (game_id) where game_id = '{id}' and kind = 'turn'
            and blobs.sha256 in (select value from json_each_text(convert_from(body, 'UTF8')::json -> 'reports'))"
    ));
    let each = |bytes: f64| bytes / 1000.0 / f64::from(TURNS_STORED);
    let after = stored();
    Stored {
        in_rows: each(after[0] - before[0]),
        on_disk: each(after[1] - before[1]),
        sent: each(files as f64 + reports),
        ms: median_ms(times.into_iter()),
    }
}

fn main() {
    let parts: [(&str, fn(&Server)); _] = [
        ("long-games", long_games),
        ("pages", pages),
        ("stored-turn", stored_turn),
        ("throughput", throughput),
        ("history", history::measure),
        ("bytes", history::bytes_sent),
        ("audits", history::audits),
        ("trials", trials::measure),
        ("routes-small", routes::on_a_small_game),
        ("routes-vitoria", routes::on_vitoria),
        ("routes-others", routes::on_other_battles),
        ("fairness", fairness::measure),
        ("floods", floods::measure),
        ("records", records::measure),
    ];
    let named: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let Some(unknown) = named.iter().find(|word| parts.iter().all(|(name, _)| name != word)) {
        panic!("there is no part {unknown}; the parts are {:?}", parts.map(|(name, _)| name));
    }
    let server = Server::start();
    for (_, part) in
        parts.iter().filter(|(name, _)| named.is_empty() || named.iter().any(|word| word == name))
    {
        part(&server);
    }
    println!("the service's peak memory: {:.0} MB", server.peak_megabytes());
}
