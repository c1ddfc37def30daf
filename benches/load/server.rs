//! A service of the benchmark's own, and its players.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use pbem_arbiter::bench::SecretKey;
use reqwest::blocking::multipart::{Form, Part};
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

pub const OPERATOR: &str = "the benchmark's operator";

pub struct Server {
    process: Child,
    url: String,
    client: Client,
    data: tempfile::TempDir,
}

pub struct Game {
    pub id: String,
    pub played: usize,
    head: Value,
    seats: [(Value, SecretKey); 2],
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
        let mut process = Command::new(env!("CARGO_BIN_EXE_arbiter"))
            .args(["serve", "--listen", "127.0.0.1:0", "--data"])
            .arg(data.path())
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
            log.filter(|line| !line.contains(" INFO ")).for_each(|line| eprintln!("{line}"))
        });
        Self { process, url, client: Client::builder().timeout(None).build().unwrap(), data }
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

    /// All the processor time that it has had.
    pub fn processor_time(&self) -> Duration {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.process.id())).unwrap();
        let ticks = stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap());
        Duration::from_millis(10 * ticks.sum::<u64>())
    }

    /// Its token.
    pub fn account(&self) -> String {
        self.post("accounts", json!({"name": "Example"}))["token"].as_str().unwrap().into()
    }

    pub fn posting(&self, route: &str) -> RequestBuilder {
        self.client.post(format!("{}/api/v1/{route}", self.url))
    }

    pub fn download(&self, route: &str) -> NamedTempFile {
        let mut file = NamedTempFile::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let request = self.client.get(format!("{}/api/v1/{route}", self.url)).bearer_auth(OPERATOR);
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
        answer(self.client.get(format!("{}{path}", self.url)));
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

    pub fn take_seats(&self, created: &Value) -> Game {
        let seats = [0, 1].map(|place| {
            let invitation = &created["seats"][place]["invitation"];
            let key = SecretKey::from_seed(&Sha256::digest(invitation.to_string()).into());
            let body = json!({"invitation": invitation, "key": key.public().to_string()});
            self.posting("invitations/accept").json(&body).send().unwrap().error_for_status().unwrap();
            (created["seats"][place]["side"].clone(), key)
        });
        let id = created["id"].as_str().unwrap().to_owned();
        let view: Value = answer(self.client.get(format!("{}/api/v1/games/{id}", self.url))).parse().unwrap();
        Game { id, played: 0, head: view["head"].clone(), seats }
    }

    pub fn submission(&self, game: &Game, name: &'static str, file: &[u8]) -> RequestBuilder {
        let (side, key) = &game.seats[game.played % 2];
        let files = json!([{"name": name, "sha256": hex::encode(Sha256::digest(file))}]);
        let dispatch =
            json!({"game": game.id, "side": side, "previous": game.head, "files": files}).to_string();
        let form = Form::new()
            .text("signature", key.sign("pbem-arbiter", dispatch.as_bytes()).unwrap())
            .text("dispatch", dispatch)
            .part("file", Part::bytes(file.to_vec()).file_name(name));
        self.posting(&format!("games/{}/turns", game.id)).multipart(form)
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
        output(Command::new("sh").args(["-c", &format!("kill {}", self.process.id())]));
        self.process.wait().unwrap();
    }
}
