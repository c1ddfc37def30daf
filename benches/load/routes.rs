//! Times every route that the router has, on one battle. `routes.txt` says how to call those that need a body.

use std::collections::BTreeMap;
use std::time::Duration;

use pbem_arbiter::bench::{self, SecretKey};
use reqwest::blocking::RequestBuilder;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Value, json};

use crate::battles::{self, Battle};
use crate::script::{Names, lines_of};
use crate::server::{Game, OPERATOR, Server};
use crate::{commands, median_ms, trials};

const SCRIPT: &str = include_str!("routes.txt");
const PAGE_TARGET_MS: f64 = 50.0;
const READINGS: usize = 5;

pub fn on_a_small_game(_: &Server) {
    measure("the example", &Battle::by_orders(crate::scenario(), 7));
}

pub fn on_vitoria(_: &Server) {
    battles::vitoria().inspect(|battle| measure("Vitoria", battle));
}

pub fn on_other_battles(_: &Server) {
    for name in ["105.Nivelle2_10Nov13Alt", "160.Valencia1_26Dec11"] {
        let Some(scenario) = battles::import(name, &["--blank-map"]) else { continue };
        measure(name, &Battle::by_saves(scenario, 61));
    }
    if let Some(mut scenario) = battles::import(battles::VITORIA, &[]) {
        scenario["clock"]["start"] = "1813-06-21T19:00".into();
        measure("Vitoria at night", &Battle::by_saves(scenario, 13));
    }
    measure("a table", &Battle::on_a_table("the-crossroads", 2));
}

/// The service's processor time for a route's dearest caller.
struct Timed {
    ms: f64,
    status: u16,
    caller: String,
    /// Why it was refused.
    detail: String,
}

struct Run<'r> {
    server: &'r Server,
    battle: &'r Battle,
    game: Game,
    names: Names,
    /// By method and route, as in "GET /games/{id}".
    timed: BTreeMap<String, Timed>,
}

/// Every file of the battle but the last is played first.
fn measure(title: &str, battle: &Battle) {
    let mut server = Server::start();
    let (tournament, mut games) = server.start_tournament(battle.template(), 1);
    let mut game = games.remove(0);
    battle.play_on(&server, &mut game, battle.files.len() - 1);
    println!("\n{title}, after {} moves", game.played);
    let names = first_names(&server, battle, &game, &tournament);
    let mut run = Run { server: &server, battle, game, names, timed: BTreeMap::new() };
    lines_of(SCRIPT).for_each(|line| run.follow(&line));
    let Run { timed, names, .. } = run;
    report(&timed);
    commands::measure(&mut server, battle, names);
    let missed: Vec<_> = bench::route_list().into_iter().filter(|route| !timed.contains_key(route)).collect();
    assert!(missed.is_empty(), "add these to benches/load/routes.txt: {missed:#?}");
}

fn first_names(server: &Server, battle: &Battle, game: &Game, tournament: &str) -> Names {
    let (mover, opponent) = (game.played % 2, 1 - game.played % 2);
    let mut request = battle.template();
    let player =
        |place: usize| json!({"side": battle.scenario["sides"][place], "name": format!("Example {place}")});
    request["players"] = json!([player(0), player(1)]);
    let mail_token =
        server.sql(&format!("select mail_token from seats where game_id = '{}' limit 1", game.id));
    let key = |seed| SecretKey::from_seed(&[seed; 32]).public().to_string();
    Names::from([
        ("games", game.id.clone()),
        ("long_game", game.id.clone()),
        ("tournaments", tournament.trim_start_matches("tournaments/").into()),
        ("seq", (game.played - 1).max(1).to_string()),
        ("played", game.played.to_string()),
        ("last", (game.played + 1).to_string()),
        ("files", battle.file_name.into()),
        ("mail", mail_token),
        ("mover", game.tokens[mover].clone()),
        ("opponent", game.tokens[opponent].clone()),
        ("umpire", OPERATOR.into()),
        ("game_request", request.to_string()),
        ("template", battle.template().to_string()),
        ("key", key(1)),
        ("other_key", key(2)),
    ])
}

impl Run<'_> {
    fn follow(&mut self, line: &[&str]) {
        match line {
            ["let", assignments] => self.names.assign(assignments),
            ["read every other route"] => self.read_every_other_route(),
            [caller, route] => self.call(caller, route, "", ""),
            [caller, route, body] => self.call(caller, route, body, ""),
            [caller, route, body, wanted] => self.call(caller, route, body, wanted),
            _ => panic!("routes.txt cannot be read at {line:?}"),
        }
    }

    fn read_every_other_route(&mut self) {
        let mut routes = bench::route_list();
        routes.retain(|route| route.starts_with("GET ") && !self.timed.contains_key(route));
        for route in routes {
            for caller in ["mover", "opponent", "umpire", "visitor"] {
                self.call(caller, &route, "", "");
            }
        }
    }

    /// `wanted` says what to keep of the answer.
    fn call(&mut self, caller: &str, route: &str, body: &str, wanted: &str) {
        let (method, path) = route.split_once(' ').unwrap();
        let is_reading = method == "GET";
        let is_kept = !wanted.is_empty();
        let mut last = (0, Value::Null);
        let costs = (0..if is_reading { READINGS } else { 1 }).map(|_| -> Duration {
            let request = self.server.request(method, &self.names.in_path(path));
            let request = if is_reading { request } else { self.with_body(request, body) };
            // An answer that is to be read here must come as it is.
            let request = request.header("accept-encoding", if is_kept { "identity" } else { "gzip" });
            let request = self.names.get(caller).into_iter().fold(request, RequestBuilder::bearer_auth);
            let (cost, answer) = self.server.cost_of(|| {
                let response = request.send().unwrap();
                let is_endless = path.ends_with("/events");
                (
                    response.status().as_u16(),
                    if is_endless { Value::Null } else { response.json().unwrap_or_default() },
                )
            });
            last = answer;
            cost
        });
        let ms = median_ms(costs);
        let (status, answer) = last;
        let rank = |ms, status: u16| (status < 400, ms);
        let route = route.split('?').next().unwrap();
        if self.timed.get(route).is_none_or(|other| rank(other.ms, other.status) < rank(ms, status)) {
            let detail = answer["detail"].as_str().unwrap_or_default().replace('\n', " ");
            self.timed.insert(route.into(), Timed { ms, status, caller: caller.into(), detail });
        }
        self.names.keep(wanted, &answer);
    }

    fn with_body(&self, request: RequestBuilder, body: &str) -> RequestBuilder {
        let Battle { file_name, files, scenario, .. } = self.battle;
        let next = &files[self.game.played];
        match body {
            "@move" => {
                request.multipart(Form::new().part("file", Part::bytes(next.clone()).file_name(*file_name)))
            }
            "@signed move" => self.game.sign(request, file_name, next),
            "@battle" if scenario["source"].is_object() => {
                request.multipart(trials::vitoria_files().unwrap())
            }
            "@battle" => request.multipart(example_files(&[])),
            "@example save" => request.multipart(example_files(&["Saves/01-french.bte"])),
            "@table" => request.body(Battle::on_a_table("the-crossroads", 0).scenario.to_string()),
            // The server has this game already, which it finds only after auditing the whole record.
            "@record" => request
                .body(self.server.download(&format!("games/{}/record", self.game.id)).reopen().unwrap()),
            // A page's own token, for a browser that has no cookie yet.
            text => {
                request.header("x-csrf-token", crate::server::sha256(b"csrf ")).body(self.names.in_text(text))
            }
        }
    }
}

/// Those from which Nirgendorf is imported, and `more` of its files.
fn example_files(more: &[&str]) -> Form {
    let battle =
        ["Scenarios/Nirgendorf.scn", "OOBs/Nirgendorf.oob", "Maps/Nirgendorf.map", "Data/Nirgendorf.pdt"];
    let path = |path| format!("{}/examples/nirgendorf/{path}", env!("CARGO_MANIFEST_DIR"));
    battle.iter().chain(more).fold(Form::new(), |form, file| form.file("file", path(file)).unwrap())
}

fn report(timed: &BTreeMap<String, Timed>) {
    let mut rows: Vec<_> = timed.iter().collect();
    rows.sort_by(|(_, a), (_, b)| b.ms.total_cmp(&a.ms));
    println!("  CPU ms  status  caller    route");
    for (route, Timed { ms, status, caller, detail }) in rows {
        let is_page = route.starts_with("GET ") && !route.contains("/api/");
        let mark = if is_page && *ms > PAGE_TARGET_MS { "  MISSED" } else { "" };
        println!("{ms:8.1}  {status:6}  {caller:8}  {route}{mark}  {detail:.100}");
    }
    let refused = timed.values().filter(|timed| timed.status >= 400).count();
    println!("{} routes, of which {refused} were timed only as a refusal", timed.len());
}
