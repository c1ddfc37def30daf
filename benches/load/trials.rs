//! What a visitor's slow trials do to the club's own heavy work.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use reqwest::blocking::multipart::{Form, Part};

use crate::battles::{self, Battle, VITORIA};
use crate::server::{Server, answer};
use crate::{compare, median_ms};

const SAVES: usize = 20;
const TRIES: usize = 5;

/// The files from which Vitoria is imported.
pub fn vitoria_files() -> Option<Form> {
    let paths = [&format!("Scenarios/{VITORIA}.scn"), "OOBs/Vitoria.oob", "Maps/Vitoria.map"];
    paths.iter().try_fold(Form::new(), |form, path| form.file("file", battles::real_file(path)?).ok())
}

pub fn measure(_: &Server) {
    let Some(scenario) = battles::import(VITORIA, &[]) else { return };
    let saves = Battle::by_saves(scenario.clone(), SAVES).files;
    let mut server = Server::start();
    // A game's first turn reads its scenario, and one with a map so large waits for other bulky reading.
    let mut large = crate::scenario();
    large["map"] = serde_json::json!({"width": 1000, "height": 1000});
    let games: Vec<_> = (0..2 * TRIES)
        .map(|number| {
            large["title"] = format!("Example {number}").into();
            server.seat(&large)
        })
        .collect();
    server.restart();
    let mut games = games.into_iter();
    let import = || {
        let began = Instant::now();
        answer(server.posting("imports").multipart(vitoria_files().unwrap()));
        began.elapsed()
    };
    let mut club = || {
        let turns = games.by_ref().take(TRIES).map(|mut game| crate::pass(&server, &mut game));
        [median_ms(turns), median_ms((0..TRIES).map(|_| import()))]
    };
    let trial = || {
        let save = |(number, save): (usize, &Vec<u8>)| {
            Part::bytes(save.clone()).file_name(format!("{number:02}.bte"))
        };
        let form = saves
            .iter()
            .enumerate()
            .map(save)
            .fold(vitoria_files().unwrap(), |form, save| form.part("file", save));
        let response = server.posting("trials").multipart(form).send().unwrap();
        assert!(response.status().is_success(), "{}", response.text().unwrap());
    };
    let quiet = club();
    let is_done = AtomicBool::new(false);
    let beside = std::thread::scope(|threads| {
        // With several waiting, one is always being judged.
        for _ in 0..3 {
            threads.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    trial();
                }
            });
        }
        std::thread::sleep(Duration::from_millis(200));
        let beside = club();
        is_done.store(true, Ordering::Relaxed);
        beside
    });
    compare("a large game's first turn beside trials, and in quiet, ms", beside[0], quiet[0]);
    compare("an import likewise", beside[1], quiet[1]);
}
