//! A service of the benchmark's own, and its players.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use pbem_arbiter::bench::SecretKey;
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

pub const OPERATOR: &str = "the benchmark's operator";

pub struct Server {
    process: Child,
    pub url: String,
    client: Client,
    data: tempfile::TempDir,
}

pub struct Game {
    pub id: String,
    pub played: usize,
    pub head: Value,
    pub tokens: [String; 2],
    seats: [(Value, SecretKey); 2],
}

impl Game {
    /// Adds the file as the next move. The body is in one piece, as a browser sends it.
    pub fn sign(&self, request: RequestBuilder, name: &str, file: &[u8]) -> RequestBuilder {
        let (side, key) = &self.seats[self.played % 2];
        let boundary = sha256(file);
        let files = json!([{"name": name, "sha256": boundary}]);
        let dispatch =
            json!({"game": self.id, "side": side, "previous": self.head, "files": files}).to_string();
        let signature = key.sign("pbem-arbiter", dispatch.as_bytes()).unwrap();
        let part =
            |field: &str| format!("--{boundary}\r\nContent-Disposition: form-data; name={field}\r\n\r\n");
        let parts = [part("signature"), part("dispatch"), part(&format!("file; filename=\"{name}\""))];
        let start = format!("{}{signature}\r\n{}{dispatch}\r\n{}", parts[0], parts[1], parts[2]);
        let body = [start.as_bytes(), file, format!("\r\n--{boundary}--\r\n").as_bytes()].concat();
        request.header("content-type", format!("multipart/form-data; boundary={boundary}")).body(body)
    }
}

pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// `None` once the process has ended.
pub fn peak_megabytes_of(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"))?;
    Some(peak.parse::<f64>().ok()? * 1.024 / 1000.0)
}

pub fn answer(request: RequestBuilder) -> String {
    let response = request.bearer_auth(OPERATOR).send().unwrap();
    let (status, text) = (response.status(), response.text().unwrap());
    assert!(status.is_success(), "{text}");
    text
}

impl Server {
    pub fn start() -> Self {
        // The usual temporary folder may be in memory, where fsync costs nothing.
        let data = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let (process, url) = Self::launch(data.path());
        Self { process, url, client: Client::builder().timeout(None).build().unwrap(), data }
    }

    /// Returns how long it took to start again.
    pub fn restart(&mut self) -> Duration {
        self.stop();
        let began = Instant::now();
        (self.process, self.url) = Self::launch(self.data.path());
        began.elapsed()
    }

    fn stop(&mut self) {
        output(Command::new("sh").args(["-c", &format!("kill {}", self.process.id())]));
        self.process.wait().unwrap();
    }

    /// The process and its address.
    fn launch(data: &Path) -> (Child, String) {
        let mut process = Command::new(env!("CARGO_BIN_EXE_arbiter"))
            .args(["serve", "--listen", "127.0.0.1:0", "--data"])
            .arg(data)
            .env_remove("DATABASE_URL")
            .env_remove("ARBITER_DATABASE_URL")
            .envs([("ARBITER_ADMIN_TOKEN", OPERATOR), ("ARBITER_RATE_PER_MINUTE", "1000000")])
            .env("ARBITER_PROXIES", "1")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let url = log.find_map(|line| Some(line.split_once("listening on ")?.1.to_owned())).unwrap();
        std::thread::spawn(|| {
            log.filter(|line| [" WARN ", " ERROR ", "panicked"].iter().any(|word| line.contains(word)))
                .for_each(|line| eprintln!("{line}"))
        });
        (process, url)
    }

    pub fn data(&self) -> &Path {
        self.data.path()
    }

    /// `psql` or `pgbench`, on this service's Postgres.
    pub fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        // A socket's path must be short.
        command.current_dir(self.data.path()).env("PGHOST", "/proc/self/cwd/postgres");
        command.envs([("PGUSER", "arbiter"), ("PGDATABASE", "postgres")]);
        command
    }

    pub fn sql(&self, statement: &str) -> String {
        output(self.tool("psql").args(["-XAtc", statement])).trim().into()
    }

    pub fn peak_megabytes(&self) -> f64 {
        peak_megabytes_of(self.process.id()).unwrap()
    }

    /// From now on, the peak is counted from what the service holds now.
    pub fn forget_peak(&self) {
        std::fs::write(format!("/proc/{}/clear_refs", self.process.id()), "5").unwrap();
    }

    /// The processor time that the service takes while `work` is done, and what that returns.
    pub fn cost_of<T>(&self, work: impl FnOnce() -> T) -> (Duration, T) {
        let before = self.nanoseconds_by_thread();
        let outcome = work();
        let spent = |(thread, total): (&String, &u64)| total - before.get(thread).unwrap_or(&0);
        (Duration::from_nanos(self.nanoseconds_by_thread().iter().map(spent).sum()), outcome)
    }

    /// The process's own total is only in hundredths of a second.
    fn nanoseconds_by_thread(&self) -> HashMap<String, u64> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.process.id())).unwrap().flatten();
        let times = threads.filter_map(|thread| {
            let times = std::fs::read_to_string(thread.path().join("schedstat")).ok()?;
            Some((thread.file_name().into_string().ok()?, times.split(' ').next()?.parse().ok()?))
        });
        times.collect()
    }

    /// Its token.
    pub fn account(&self) -> String {
        self.post("accounts", json!({"name": "Example"}))["token"].as_str().unwrap().into()
    }

    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        self.client.request(method.parse().unwrap(), format!("{}{path}", self.url))
    }

    pub fn getting(&self, path: &str) -> RequestBuilder {
        self.request("GET", path)
    }

    pub fn posting(&self, route: &str) -> RequestBuilder {
        self.request("POST", &format!("/api/v1/{route}"))
    }

    pub fn download(&self, route: &str) -> NamedTempFile {
        let mut file = NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let request = self.getting(&format!("/api/v1/{route}")).bearer_auth(OPERATOR);
        request.send().unwrap().error_for_status().unwrap().copy_to(&mut file).unwrap();
        file
    }

    pub fn post(&self, route: &str, body: impl ToString) -> Value {
        answer(self.posting(route).body(body.to_string())).parse().unwrap()
    }

    /// `None` if the service hung up before the body was all sent.
    pub fn status(&self, route: &str, body: String, client: usize, token: Option<&str>) -> Option<u16> {
        let request = self.posting(route).header("x-forwarded-for", format!("192.0.2.{client}"));
        let request = token.into_iter().fold(request, RequestBuilder::bearer_auth);
        Some(request.body(body).send().ok()?.status().as_u16())
    }

    pub fn time_page(&self, path: &str) -> Duration {
        let began = Instant::now();
        answer(self.getting(path));
        began.elapsed()
    }

    pub fn seat(&self, scenario: &Value) -> Game {
        self.start_game(json!({"scenario": scenario, "terms": {"played_by": "orders"}}), &scenario["sides"])
    }

    pub fn start_game(&self, mut request: Value, sides: &Value) -> Game {
        let players = [0, 1].map(|place| json!({"side": sides[place], "name": format!("Example {place}")}));
        request["players"] = json!(players);
        self.take_seats(&self.post("games", request))
    }

    /// Its route, and the games of its first round with their seats taken.
    pub fn start_tournament(&self, template: Value, games: usize) -> (String, Vec<Game>) {
        let request = json!({"title": "Example", "format": "swiss", "template": template});
        let route = format!("tournaments/{}", self.post("tournaments", request)["id"].as_str().unwrap());
        let roster: String = (0..2 * games).map(|number| format!("Example {number}\n")).collect();
        self.post(&format!("{route}/entrants"), roster);
        let round = self.post(&format!("{route}/rounds"), json!({"round": 1}));
        (route, round["games"].as_array().unwrap().iter().map(|game| self.take_seats(game)).collect())
    }

    fn take_seats(&self, created: &Value) -> Game {
        let mut tokens = [String::new(), String::new()];
        let seats = [0, 1].map(|place| {
            let invitation = &created["seats"][place]["invitation"];
            let key = SecretKey::from_seed(&Sha256::digest(invitation.to_string()).into());
            let body = json!({"invitation": invitation, "key": key.public().to_string()});
            let accepted: Value =
                self.posting("invitations/accept").json(&body).send().unwrap().json().unwrap();
            tokens[place] = accepted["token"].as_str().unwrap().into();
            (created["seats"][place]["side"].clone(), key)
        });
        let id = created["id"].as_str().unwrap().to_owned();
        let view: Value = answer(self.getting(&format!("/api/v1/games/{id}"))).parse().unwrap();
        Game { id, played: 0, head: view["head"].clone(), tokens, seats }
    }

    pub fn submission(&self, game: &Game, name: &'static str, file: &[u8]) -> RequestBuilder {
        game.sign(self.posting(&format!("games/{}/turns", game.id)), name, file)
    }

    pub fn submit(&self, game: &mut Game, file: &[u8]) -> Duration {
        self.submit_named(game, "turn.json", file)
    }

    pub fn submit_named(&self, game: &mut Game, name: &'static str, file: &[u8]) -> Duration {
        let request = self.submission(game, name, file);
        let began = Instant::now();
        let receipt = answer(request);
        (game.head, game.played) = (receipt.parse::<Value>().unwrap()["head"].take(), game.played + 1);
        began.elapsed()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}
