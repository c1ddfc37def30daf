use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Arc, Mutex, OnceLock, mpsc};

use reqwest::blocking::multipart::{Form, Part};
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

pub const OPERATOR: &str = "the-operator's-test-token";

pub fn arbiter() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arbiter"));
    for (name, _) in
        std::env::vars().filter(|(name, _)| name.starts_with("ARBITER_") || name == "DATABASE_URL")
    {
        command.env_remove(name);
    }
    // Every test is the same client.
    command.env("ARBITER_RATE_PER_MINUTE", "1000000");
    command
}

/// Standard output, from a command that must succeed.
pub fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

pub fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/the-mill-at-dusk").join(name)
}

pub fn scenario() -> Value {
    std::fs::read_to_string(example("scenario.json")).unwrap().parse().unwrap()
}

/// The example's files, from 1.
pub fn example_move(seq: usize) -> Vec<u8> {
    std::fs::read(example(&format!("turn-{}-{}.json", seq.div_ceil(2), ["prussian", "french"][seq % 2])))
        .unwrap()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// `arbiter serve`, on its private Postgres unless told otherwise.
pub struct Server {
    pub url: String,
    pub data: PathBuf,
    pub process: Mutex<Child>,
    pub log: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn start(data: &Path) -> Self {
        Self::launch(data, arbiter().env("ARBITER_ADMIN_TOKEN", OPERATOR))
    }

    pub fn launch(data: &Path, command: &mut Command) -> Self {
        command.env("ARBITER_DATABASE_CONNECTIONS", "6");
        command
            .args(["serve", "--listen", "127.0.0.1:0", "--data"])
            .arg(data)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let (log, (sender, address)) = (BufReader::new(process.stderr.take().unwrap()), mpsc::channel());
        let lines = Arc::<Mutex<Vec<String>>>::default();
        let kept = lines.clone();
        std::thread::spawn(move || {
            for line in log.lines().map_while(Result::ok) {
                match line.split_once("listening on ") {
                    Some((_, url)) => sender.send(url.split('"').next().unwrap().to_owned()).unwrap(),
                    None if !line.contains("INFO") => eprintln!("{line}"),
                    None => {}
                }
                kept.lock().unwrap().push(line);
            }
        });
        Self {
            url: address.recv().expect("the server stopped while starting"),
            data: data.into(),
            process: process.into(),
            log: lines,
        }
    }

    /// One server for all the tests that leave it running.
    pub fn shared() -> &'static Self {
        static SHARED: OnceLock<(Server, Child)> = OnceLock::new();
        let (server, _) = SHARED.get_or_init(|| {
            let server = Self::start(&TempDir::new().unwrap().keep());
            // A static is never dropped. This shell clears up when its input closes, as this program ends.
            let script = r#"read -r _; kill "$0"; flock "$1/lock" rm -rf "$1""#;
            let mut sweeper = Command::new("sh");
            sweeper.args(["-c", script, &server.pid().to_string()]).arg(&server.data);
            let sweeper =
                sweeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            (server, sweeper)
        });
        server
    }

    /// On a new database in the shared Postgres, so that its workers are the only ones.
    pub fn apart(data: &Path, command: &mut Command) -> (Self, String) {
        let (shared, name) = (Self::shared(), format!("d{}", uuid::Uuid::new_v4().simple()));
        shared.sql(&format!("create database {name}")).unwrap();
        let url = shared.database_url().replace("/postgres?", &format!("/{name}?"));
        (Self::launch(data, command.env("DATABASE_URL", &url).env("ARBITER_ADMIN_TOKEN", OPERATOR)), url)
    }

    pub fn pid(&self) -> u32 {
        self.process.lock().unwrap().id()
    }

    pub fn stop(&self, signal: &str) -> std::process::ExitStatus {
        send_signal(self.pid(), signal);
        self.process.lock().unwrap().wait().unwrap()
    }

    pub fn database_url(&self) -> String {
        format!("postgres://arbiter@localhost/postgres?host={}/postgres", self.data.display())
    }

    /// Every row of one text column.
    pub fn sql(&self, statement: &str) -> Result<Vec<String>, sqlx::Error> {
        Self::sql_at(&self.database_url(), statement)
    }

    pub fn sql_at(url: &str, statement: &str) -> Result<Vec<String>, sqlx::Error> {
        use sqlx::Connection;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let mut db = sqlx::PgConnection::connect(url).await?;
            sqlx::query_scalar(sqlx::AssertSqlSafe(statement)).fetch_all(&mut db).await
        })
    }

    pub fn request(&self, method: reqwest::Method, route: &str, token: Option<&str>) -> RequestBuilder {
        static CLIENT: OnceLock<Client> = OnceLock::new();
        let prefix = if route.starts_with('/') { "" } else { "/api/v1/" };
        let request = CLIENT.get_or_init(Client::new).request(method, format!("{}{prefix}{route}", self.url));
        token.into_iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub fn get(&self, route: &str, token: Option<&str>) -> Answer {
        Answer::to(self.request(reqwest::Method::GET, route, token))
    }

    pub fn post(&self, route: &str, token: Option<&str>, body: Value) -> Answer {
        Answer::to(self.request(reqwest::Method::POST, route, token).json(&body))
    }

    pub fn accept(&self, invitation: &Value, key: &Key, token: Option<&str>) -> Answer {
        self.post(
            "invitations/accept",
            token,
            json!({"invitation": invitation["invitation"], "mail": invitation["mail"], "key": key.public()}),
        )
    }

    /// With one player for each name in `sides`. A field `confirmed` vouches for their addresses.
    pub fn create(&self, token: &str, mut request: Value, sides: &[&str]) -> Value {
        let player = |(n, side)| json!({"side": side, "name": format!("Example player {n}"), "email": format!("player{n}@example.org")});
        request["players"] = sides.iter().enumerate().map(player).collect();
        if request.as_object_mut().unwrap().remove("confirmed").is_some() {
            request["players"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .for_each(|player| player["confirmed"] = true.into());
        }
        self.post("games", Some(token), request).expect(201)
    }

    /// A game by the operator, with every seat taken.
    pub fn seat<const N: usize>(&self, request: Value, sides: [&str; N]) -> [Player; N] {
        let created = self.create(OPERATOR, request, &sides);
        std::array::from_fn(|index| {
            let key = Key::new();
            let token = self.accept(&created["seats"][index], &key, None).expect(200)["token"]
                .as_str()
                .unwrap()
                .into();
            Player { game: created["id"].as_str().unwrap().into(), side: sides[index].into(), token, key }
        })
    }

    /// An organiser's token.
    pub fn account(&self, name: &str) -> String {
        let email = format!("{}@example.org", name.to_lowercase().replace(' ', "-"));
        self.post("accounts", Some(OPERATOR), json!({"name": name, "email": email})).expect(201)["token"]
            .as_str()
            .unwrap()
            .into()
    }

    /// `route` is under the player's game.
    pub fn act(&self, player: &Player, route: &str, body: Value) -> Answer {
        self.post(&format!("games/{}{route}", player.game), Some(&player.token), body)
    }

    /// An invitation as its letter gives it, with the token that shows that it came by mail.
    pub fn as_mailed(invitation: &Value, letter: &str) -> Value {
        let token = letter.split_once("?mail=").unwrap().1.split_whitespace().next();
        json!({"invitation": invitation["invitation"], "mail": token})
    }

    /// Takes a seat with a new key, and with no `token` a new account.
    pub fn join(&self, invitation: &Value, token: Option<&str>) -> Player {
        let key = Key::new();
        let accepted = self.accept(invitation, &key, token).expect(200);
        let [game, side, token] =
            ["game", "side", "token"].map(|name| accepted[name].as_str().unwrap_or_default().to_owned());
        Player { game, side, token, key }
    }

    pub fn download(&self, route: &str, token: &str) -> Vec<u8> {
        self.request(reqwest::Method::GET, route, Some(token))
            .send()
            .unwrap()
            .error_for_status()
            .unwrap()
            .bytes()
            .unwrap()
            .into()
    }

    /// The example's first moves.
    pub fn play_example(&self, players: &[Player], moves: usize) {
        (1..=moves).for_each(|seq| drop(self.play(&players[(seq + 1) % 2], &example_move(seq)).expect(201)));
    }

    pub fn example_game(&self) -> [Player; 2] {
        self.seat(json!({"scenario": scenario()}), ["french", "prussian"])
    }

    /// `route` is under the player's game.
    pub fn read(&self, player: &Player, route: &str) -> Answer {
        self.get(&format!("games/{}{route}", player.game), Some(&player.token))
    }

    /// A signed dispatch for these files at the game's present head. `extra` adds to it or overrides it.
    pub fn envelope(&self, player: &Player, files: &[(&str, &[u8])], extra: Value) -> Envelope {
        let listed: Vec<_> =
            files.iter().map(|(name, bytes)| json!({"name": name, "sha256": sha256(bytes)})).collect();
        let head = &self.read(player, "").expect(200)["head"];
        let mut dispatch =
            json!({"game": player.game, "side": player.side, "previous": head, "files": listed});
        dispatch.as_object_mut().unwrap().extend(extra.as_object().cloned().unwrap_or_default());
        Envelope {
            game: player.game.clone(),
            signature: player.key.sign("pbem-arbiter", &dispatch.to_string()),
            dispatch: dispatch.to_string(),
            files: files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect(),
        }
    }

    pub fn send(&self, envelope: &Envelope) -> Answer {
        Answer::to(self.submission(envelope))
    }

    pub fn submission(&self, envelope: &Envelope) -> RequestBuilder {
        let Envelope { game, dispatch, signature, files } = envelope.clone();
        let form = Form::new().text("dispatch", dispatch).text("signature", signature);
        let form = files
            .into_iter()
            .fold(form, |form, (name, bytes)| form.part("file", Part::bytes(bytes).file_name(name)));
        self.request(reqwest::Method::POST, &format!("games/{game}/turns"), None).multipart(form)
    }

    pub fn write(&self, player: &Player, orders: &str) -> Answer {
        self.send(&self.envelope(player, &[("orders.txt", orders.as_bytes())], json!({})))
    }

    pub fn play(&self, player: &Player, turn: &[u8]) -> Answer {
        self.send(&self.envelope(player, &[("turn.json", turn)], json!({})))
    }

    /// The kinds of a game's entries, once every link of its chain has been checked.
    pub fn chain(&self, game: &str) -> Vec<String> {
        let bodies = self.sql(&format!(
            "select convert_from(body, 'UTF8') from entries where game_id = '{game}' order by number"
        ));
        let (mut previous, mut kinds) = (Value::Null, Vec::new());
        for body in bodies.unwrap() {
            let entry: Value = body.parse().unwrap();
            assert_eq!((&entry["previous"], &entry["number"]), (&previous, &json!(kinds.len() + 1)));
            previous = json!(sha256(&body));
            kinds.push(entry["kind"].as_str().unwrap().to_owned());
        }
        kinds
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.process.lock().is_ok_and(|mut process| matches!(process.try_wait(), Ok(None))) {
            self.stop("TERM");
        }
    }
}

pub fn send_signal(pid: u32, signal: &str) {
    succeed(Command::new("sh").args(["-c", &format!("kill -{signal} {pid}")]));
}

pub struct Player {
    pub game: String,
    pub side: String,
    pub token: String,
    pub key: Key,
}

#[derive(Clone)]
pub struct Envelope {
    pub game: String,
    pub dispatch: String,
    pub signature: String,
    pub files: Vec<(String, Vec<u8>)>,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub content_type: String,
    pub text: String,
}

impl Answer {
    pub fn to(request: RequestBuilder) -> Self {
        let response = request.send().unwrap();
        let content_type = response.headers()["content-type"].to_str().unwrap().to_owned();
        Self { status: response.status().as_u16(), content_type, text: response.text().unwrap() }
    }

    #[track_caller]
    pub fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        assert_eq!(
            self.content_type,
            if status < 400 { "application/json" } else { "application/problem+json" }
        );
        self.text.parse().unwrap()
    }

    #[track_caller]
    pub fn refused(&self, status: u16, reason: &str) {
        let detail = &self.expect(status)["detail"];
        assert!(detail.as_str().unwrap().contains(reason), "{detail}");
    }
}

/// Made and used by `ssh-keygen`.
pub struct Key(TempDir);

impl Key {
    pub fn new() -> Self {
        let key = Self(TempDir::new().unwrap());
        succeed(Command::new("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(key.path()));
        key
    }

    pub fn copy(&self) -> Self {
        let copy = Self(TempDir::new().unwrap());
        for ending in ["", "pub"] {
            std::fs::copy(self.path().with_extension(ending), copy.path().with_extension(ending)).unwrap();
        }
        copy
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().join("key")
    }

    pub fn public(&self) -> String {
        std::fs::read_to_string(self.path().with_extension("pub")).unwrap()
    }

    pub fn sign(&self, namespace: &str, text: &str) -> String {
        let output = piped(
            Command::new("ssh-keygen").args(["-q", "-Y", "sign", "-n", namespace, "-f"]).arg(self.path()),
            text,
        );
        String::from_utf8(output.stdout).unwrap()
    }
}

pub fn piped(command: &mut Command, input: &str) -> Output {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output
}

/// The exit status of `arbiter verify`, and what it printed.
pub fn verify(record: &[u8], flags: &[&str]) -> (i32, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, record).unwrap();
    let output = arbiter().arg("verify").arg(file.path()).args(flags).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

impl Player {
    /// The operator, as the umpire of this player's game.
    pub fn umpire(&self) -> Self {
        Self { game: self.game.clone(), side: String::new(), token: OPERATOR.into(), key: Key::new() }
    }
}

#[track_caller]
pub fn assert_sound(server: &Server, game: &str) {
    let (status, verdict) = verify(&server.download(&format!("games/{game}/record"), OPERATOR), &[]);
    assert_eq!(status, 0, "{verdict}");
}
