//! The memory that long games' records take. Each move is a 300 kB save that does not compress.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::server::{Game, Server, answer, peak_megabytes_of};

const SAVE_BYTES: usize = 300_000;

fn play(server: &Server, game: &mut Game, moves: usize) {
    let mut save = vec![0; SAVE_BYTES];
    while game.played < moves {
        fastrand::fill(&mut save);
        server.submit_named(game, "turn.bte", &save);
    }
}

fn peak_of_verify(record: &Path) -> f64 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arbiter"));
    let mut verify = command.arg("verify").arg(record).stdout(Stdio::null()).spawn().unwrap();
    let mut peak = 0.0;
    while verify.try_wait().unwrap().is_none() {
        peak = peak_megabytes_of(verify.id()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(verify.wait().unwrap().success());
    peak
}

fn download_and_verify(server: &Server, what: &str, route: &str) -> tempfile::NamedTempFile {
    server.forget_peak();
    let record = server.download(route);
    let megabytes = record.as_file().metadata().unwrap().len() / 1_000_000;
    let peak = server.peak_megabytes();
    println!(
        "{what}, {megabytes} MB: the service's peak {peak:.0} MB, verify's {:.0} MB",
        peak_of_verify(record.path())
    );
    record
}

fn long_game() {
    let server = Server::start();
    let sides = json!(["french", "allied"]);
    let mut game = server.start_game(json!({"sides": sides}), &sides);
    for moves in [240, 1000, 2400] {
        play(&server, &mut game, moves);
        let record = download_and_verify(
            &server,
            &format!("a record of {moves} moves"),
            &format!("games/{}/record", game.id),
        );
        if moves == 1000 {
            let other = Server::start();
            let began = Instant::now();
            answer(other.posting("records").body(record.reopen().unwrap()));
            println!(
                "another server loads it in {:.0?}, with a peak of {:.0} MB",
                began.elapsed(),
                other.peak_megabytes()
            );
        }
    }
}

fn tournament(games: usize) {
    let server = Server::start();
    let (route, mut seated) = server.start_tournament(json!({"sides": ["french", "allied"]}), games);
    seated.iter_mut().for_each(|game| play(&server, game, 90));
    download_and_verify(&server, &format!("a tournament of {games} games"), &format!("{route}/record"));
}

pub fn measure(_: &Server) {
    long_game();
    [8, 80].into_iter().for_each(tournament);
}
